import type { Grant } from './access.js';
import type { Time } from './common.js';

/** What an app asks for by OAuth. */
export interface OAuthRequest {
  id: string;
  /** The app's own word. */
  name: string;
  /** The host of its metadata document, if it has one. */
  publisher?: string;
  grants: Grant[];
  /** Who gets the access: a host, or the scheme of a program. */
  recipient: string;
  /** Whether that is a program on the person's own computer. */
  isLocal: boolean;
  expiresAt: Time;
}

export interface OAuthAnswer {
  /** Where the browser goes next. */
  redirectUrl: string;
}
