import type { Session } from './access.js';
import type { Time } from './common.js';

export type Role = 'member' | 'builder' | 'approver' | 'admin';

/** What a person or an app is held to. */
export interface Reach {
  /** The logins that it may name in a build or a call. */
  logins: string[];
  droplets: string[] | 'all';
  /** Full names, within its droplets. */
  tools: string[] | 'all';
}

export interface UserName {
  id: string;
  name: string;
}

export interface UserDetails extends Partial<Reach> {
  name: string;
  email: string;
  /** Each implies `member`. */
  roles: Role[];
}

export interface User extends Required<UserDetails> {
  id: string;
  /** The first admin, who holds the operator's key. */
  isOperator: boolean;
  /** From a restore until an admin confirms them. */
  isPaused: boolean;
  /** They have yet to accept their invitation, or to sign in through the provider. */
  isInvited: boolean;
  /** Their provider's groups set their roles at each sign-in. */
  hasGroupRoles: boolean;
  createdAt: Time;
}

export interface Me extends User {
  /** Whether there is nobody but the operator. */
  isAlone: boolean;
}

export interface UserWithKey extends User {
  /** Shown this once. */
  key: string;
}

export interface Invitation {
  user: User;
  /** Works once. Shown this once. */
  url: string;
  expiresAt: Time;
}

export interface JoinedUser extends UserWithKey {
  session: Session;
}

/** Whose a run, job or watch is. */
export interface Owned {
  /** The person's id. */
  user: string;
  /** Their app that began it. */
  client?: string;
  /** It ran with a personal login, so others see only its outline. */
  isPrivate: boolean;
}

export interface DropletRules {
  /** With `caller`, a call uses its caller's personal login. */
  actsAs: 'tool' | 'caller';
  /** With `other`, nobody decides their own call. */
  approver: 'caller' | 'other';
}

/** A site on which tools act with the caller's own account. */
export interface SiteConnection {
  site: string;
  /** Where the tools' own login signs in, or else the site. */
  url: string;
  droplets: string[];
  /** The personal login that the caller's calls use. */
  login?: string;
}
