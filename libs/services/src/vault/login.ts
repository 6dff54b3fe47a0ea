import type { Session } from '#engine/net/types';
import type { PasswordLogin } from '#engine/session/sign-in';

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
  /** The user name that it signs in with. */
  account?: string;
  url: string;
  /** The one origin that it is used for. */
  site: string;
  /** Only one with a password can sign in again. */
  kind: 'password' | 'session';
  status: LoginStatus;
  problem?: LoginProblem;
  /** The job that waits for a code. */
  job?: string;
  signedInAt?: Date;
  createdAt: Date;
}

export type Credentials = Omit<PasswordLogin, 'url'>;

export interface LoginContents {
  name?: string;
  url: string;
  credentials?: Credentials;
  session?: Session;
}

export interface OpenedLogin extends Login, LoginContents {
  revision: number;
}
