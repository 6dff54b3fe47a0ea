/** Where one sign-in goes, and who may be given its password. */
export class SignInRoute {
  /** The other origins whose pages it has asked for, in order. */
  readonly visited: string[] = [];
  /** Another origin that it was kept from. */
  departure?: string;
  private given?: { origin: string; password: string };

  /** `provider` is the origin that takes the password, which may be the site's own. Without it, the way shows which. */
  constructor(
    readonly site: string,
    readonly provider?: string,
  ) {}

  /** The origin at which the password was typed. */
  get keeper(): string | undefined {
    return this.given?.origin;
  }

  takesPassword(origin: string): boolean {
    const fixed = this.keeper ?? this.provider;
    if (fixed) return origin === fixed;
    return origin.startsWith('https:') || this.site.startsWith('http:');
  }

  noteTyped(password: string, origin: string): void {
    this.given = { origin, password };
  }

  /** The tab's guard. A form's page may post to its own API by script, but a provider's never to the site. */
  allows({ url, body, isPage }: { url: string; body?: string; isPage: boolean }): boolean {
    const { origin, search } = new URL(url);
    const { given, site } = this;
    const isAway = isPage && origin !== site;
    const isStray = !!given && origin !== given.origin && (isPage || origin === site);
    if ((isAway && (this.keeper ?? this.provider) === site) || (isStray && holds([search, body], given.password))) {
      if (isPage) this.departure = origin;
      return false;
    }
    if (isAway && !this.visited.includes(origin)) this.visited.push(origin);
    return true;
  }
}

/** As a whole value of a query, a form or JSON: a short password is a part of many a text. */
function holds(texts: (string | undefined)[], password: string): boolean {
  return texts.some(
    (text = '') =>
      [...new URLSearchParams(text).values()].includes(password) ||
      text.includes(`:${JSON.stringify(password)}`) ||
      text.includes(`\r\n\r\n${password}\r\n`),
  );
}
