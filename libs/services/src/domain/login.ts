import type { Session } from '#engine/net/types';
import type { Account } from '#engine/session/attempt';

/** A `failing` login is tried again at the next call. A `stopped` one waits for a person, and a `paused` one is from a restore. */
export const LOGIN_STATUSES = ['untested', 'working', 'failing', 'stopped', 'paused'] as const;
export type LoginStatus = (typeof LOGIN_STATUSES)[number];

export interface LoginProblem {
  at: string;
  detail: string;
}

/** What may be shown of a login. */
export interface Login {
  id: string;
  name?: string;
  /** Whose it is, if it is personal. */
  userId?: string;
  /** The user name that it signs in with. */
  account?: string;
  url: string;
  /** The one origin that it is used for. */
  site: string;
  /** The one origin that it signs in at, once that is known. It is `site` for a site with a form of its own. */
  provider?: string;
  /** Only one with a password can sign in again. */
  kind: 'password' | 'session';
  status: LoginStatus;
  problem?: LoginProblem;
  /** The job that waits for a code. */
  job?: string;
  signedInAt?: Date;
  createdAt: Date;
}

/** What the policy needs to know of a login. */
export interface LoginHolder extends Pick<Login, 'id' | 'site'> {
  /** Null for a shared one. */
  userId: string | null;
}

export type Credentials = Account;

export interface LoginContents {
  name?: string;
  url: string;
  provider?: string;
  credentials?: Credentials;
  session?: Session;
}

export interface OpenedLogin extends Login, LoginContents {
  revision: number;
}
