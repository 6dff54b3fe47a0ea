/** Plain requests and the browser present themselves alike, so that a site gives both the same content. */
export const USER_AGENT =
  'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36';
export const LOCALE = 'en-US';
/** Not the machine's: a build, a call and a recording may each run on another. */
export const TIME_ZONE = 'UTC';
export const ACCEPT_DOCUMENT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
export const ACCEPT_DATA = '*/*';
