import { path, Routes } from '../connection.js';
import type { OAuthAnswer, OAuthRequest, Rights, Session } from '../types/index.js';

export class OAuthRequestRoutes extends Routes {
  get(id: string): Promise<OAuthRequest> {
    return this.api.get(path`/v1/oauth-requests/${id}`);
  }

  /** The app becomes the caller's. */
  approve(id: string, rights: Partial<Rights> = {}): Promise<OAuthAnswer> {
    return this.api.post(path`/v1/oauth-requests/${id}`, { ...rights, decision: 'approve' });
  }

  deny(id: string): Promise<OAuthAnswer> {
    return this.api.post(path`/v1/oauth-requests/${id}`, { decision: 'deny' });
  }
}

/** Signing in through an OpenID Connect provider. */
export class OidcRoutes extends Routes {
  /** It has no `host` unless there is one. */
  provider(): Promise<{ host?: string }> {
    return this.api.get('/v1/oidc');
  }

  /** The browser goes to `url`, and keeps `secret` until it is back. */
  begin(): Promise<{ url: string; secret: string }> {
    return this.api.post('/v1/oidc/sign-ins');
  }

  finish(answer: string, secret: string): Promise<Session> {
    return this.api.post('/v1/oidc/sessions', { answer, secret });
  }
}
