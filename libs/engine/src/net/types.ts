import type { Row } from '#recipes';
import type { AnswerLog } from './answer-log.js';
import type { Manners } from './manners.js';
import type { Upload } from './bodies/uploads.js';

/** Public addresses can always be reached; private and loopback ones only at the origins that the operator named. */
export interface NetworkPolicy {
  privateOrigins: readonly string[];
  /** While a read tool is built: the requests that its capture made. Others that may write are then held back in tabs. */
  knownReads?: readonly string[];
  precedence?: Precedence;
  /** The app that the requests are made for. Queues serve callers in turn. */
  caller?: string;
  /** While a build or a heal studies a site. Its requests then wait for as long as the site says "too quickly". */
  answers?: AnswerLog;
  /** For a watch. */
  revalidation?: Revalidation;
  /** The origins of third parties that are known to bring no rows, and to leave requests open. */
  unawaited?: readonly string[];
  /** Hears of each private `host:port` that a page was kept from. */
  onRefusal?: (endpoint: string) => void;
  /** Hears of each redirect or navigation that was stopped for leaving the origins. */
  onDeparture?: (departure: Departure) => void;
}

/** An address that led outside the origins. */
export interface Departure {
  asked: URL;
  to: URL;
  /** Of the answer that led there. */
  status: number;
}

/** Goes ahead of calls in every queue, however long that is. For writes, sign-ins and jobs, which are few. */
export interface Precedence {
  /** By `performance.now()`. */
  waitUntil: number;
}

export interface SessionCookie {
  name: string;
  value: string;
  /** With a leading dot it covers subdomains. */
  domain: string;
  path: string;
  /** Seconds since 1970, or -1 for a cookie without an end. */
  expires: number;
  httpOnly: boolean;
  secure: boolean;
  sameSite: 'Strict' | 'Lax' | 'None';
}

/** What being signed in consists of. */
export interface Session {
  cookies: SessionCookie[];
  /** The site's storage; also what `{{session.*}}` reads. */
  values: Record<string, string>;
  /** Sent with every request to the site's own origin. */
  headers: Record<string, string>;
  /** The names of the values that belong in session storage. */
  tabKeys?: string[];
  /** Answers the Digest challenges of the site's own origin. */
  digest?: DigestLogin;
  provider?: ProviderSession;
  /** When the site last replaced a cookie or token of it, in milliseconds since 1970. */
  renewedAt?: number;
}

/** What signs in to the site again without a form, for as long as it lasts. */
export interface ProviderSession {
  /** The provider's own, and then those that the way to it leads through. */
  origins: string[];
  cookies: SessionCookie[];
  /** The site's pages hold their token in memory alone, and fetch a new one from the provider each time they open. */
  isNeededByPages?: boolean;
}

/** One request and its answer. Header names are in lower case. */
export interface Exchange {
  /** A page that was opened, a frame's document, or a request by a script. */
  kind: 'document' | 'frame' | 'data';
  method: string;
  url: string;
  requestHeaders: Record<string, string>;
  requestBody?: string;
  /** The address of the request whose redirect led here. */
  redirectedFrom?: string;
  /** It came of answering a request for consent. */
  answersNotice?: boolean;
  /** Milliseconds since 1970. */
  sentAt: number;
  /** 0 for a request of the browser that has no answer. */
  status: number;
  responseHeaders: Record<string, string>;
  /** The browser stopped waiting for it. */
  wasLeftOpen?: true;
  /** Decoded; empty for a redirect or for what is not text. */
  body: string;
}

/** Where a run may go, as whom, and until when. */
export interface Access {
  site: string;
  origins: readonly string[];
  network: NetworkPolicy;
  session?: Session;
  signal: AbortSignal;
  /** Runs that give the same object here may use one another's tabs, emptied of cookies and storage. */
  series?: object;
  /** For a sign-in, whose way nobody knows ahead: decides in place of `origins` what a tab may open and send. */
  allows?(request: { url: string; body?: string; isPage: boolean }): boolean;
  /** The files that a file field is given, by being filled with their names. */
  uploads?: readonly Upload[];
  /** A tab then tells of the files that its actions lead to, and opens none. */
  takesFiles?: boolean;
  /** While a tab picks its own way. */
  manners?: Manners;
  /** Is given pictures of what is captured. */
  show?(jpeg: Buffer): void;
  /** Is given the rows of each page that has the sample better than those before. */
  showRows?(rows: Row[]): void;
  /** Is given what each action of a capture led to. */
  saw?(seen: Seen): void;
}

/** The session of one login. */
export interface SessionSource {
  current(): Promise<Session>;
  /** Signs in again, unless someone has since `stale` was handed out. Throws `signed_out` if a person is needed. */
  renew(stale: Session): Promise<Session>;
  /** Takes in what the site has just renewed for another process. False if none has done so `since` that `renewedAt`. */
  catchUp?(since: number): Promise<boolean>;
}

/** A page as the browser drew it, and the traffic that led to it. */
export interface Seen {
  url: string;
  html: string;
  exchanges: Exchange[];
}

export interface DigestLogin {
  username: string;
  password: string;
}

/** One call's leave to ask whether pages have changed. */
export interface Revalidation {
  /** Whose call it is. Nobody is given a page that was kept for another. */
  owner: string;
  /** A page that the call asks for again is in doubt, and is then fetched whole. */
  asked: Set<string>;
}
