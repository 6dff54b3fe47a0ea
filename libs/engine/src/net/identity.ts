/** Plain requests and the browser present themselves alike, so that a site gives both the same content. */
export class Identity {
  /** `version` is Chromium's, in full. A browser that has started has the last word on it. */
  constructor(public version: string) {}

  get major(): string {
    return this.version.split('.', 1)[0]!;
  }

  /** Chrome itself gives only its major version here. */
  get userAgent(): string {
    return `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${this.major}.0.0.0 Safari/537.36`;
  }
}

export const LOCALE = 'en-US';
/** Not the machine's: a build, a call and a recording may each run on another. */
export const TIME_ZONE = 'UTC';
export const ACCEPT_DOCUMENT = 'text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8';
export const ACCEPT_DATA = '*/*';
