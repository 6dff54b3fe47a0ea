import { path, Routes } from '../connection.js';
import type { Invitation, JoinedUser, Listing, Me, User, UserDetails, UserWithKey } from '../types/index.js';

export class UserRoutes extends Routes {
  /** Whose key this is. */
  me(): Promise<Me> {
    return this.api.get('/v1/me');
  }

  /** Also ends the caller's other sessions. */
  replaceOwnKey(): Promise<UserWithKey> {
    return this.api.post('/v1/me/key');
  }

  add(user: UserDetails): Promise<UserWithKey> {
    return this.api.post('/v1/users', user);
  }

  /** Adds a person, who gets their key by the link. */
  invite(user: UserDetails): Promise<Invitation> {
    return this.api.post('/v1/invitations', user);
  }

  /** Replaces the link of somebody who has not joined yet. */
  inviteAgain(id: string): Promise<Invitation> {
    return this.api.post(path`/v1/users/${id}/invitation`);
  }

  acceptInvitation(token: string): Promise<JoinedUser> {
    const headers = { authorization: `Bearer ${token}` };
    return this.api.request('POST', '/v1/invitations/accept', undefined, { headers });
  }

  list(): Promise<Listing<User>> {
    return this.api.get('/v1/users');
  }

  get(id: string): Promise<User> {
    return this.api.get(path`/v1/users/${id}`);
  }

  change(id: string, changes: Partial<UserDetails>): Promise<User> {
    return this.api.request('PATCH', path`/v1/users/${id}`, changes);
  }

  /** Ends the pause that a restore began. */
  confirm(id: string): Promise<User> {
    return this.api.post(path`/v1/users/${id}/confirm`);
  }

  /** With their key, apps, watches and personal logins. */
  remove(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/users/${id}`);
  }
}
