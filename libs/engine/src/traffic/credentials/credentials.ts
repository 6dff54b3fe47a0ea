import { ISSUED_TOKENS } from '../../lexicon/credentials.js';
import { exactly } from '../../lexicon/match.js';
import type { Exchange, Session } from '../../net/types.js';
import type { Entry } from '../entry.js';
import type { Site } from '../site.js';
import { SiteCookies } from './cookies.js';
import { addressFields, bodyFields, jsonFields, type Field } from './fields.js';
import { credentialOdds, isPassword, looksGenerated } from './names.js';
import { handedOutValues, passwordsOf, requestFields } from './request-fields.js';
import { Secrets, type Slot } from './secrets.js';

const SCHEME = /^[a-z][\w-]* +/i;
const ADDRESS_HEADERS = new Set(['referer', 'location', 'content-location']);

type NamedValue = Pick<Field, 'name' | 'value'>;

/** Gathers the credentials of a file into a session, and then takes them out of its requests. */
export class Credentials {
  private readonly secrets = new Secrets();
  private readonly headers = new Map<string, string>();
  private readonly cookies: SiteCookies;
  private readonly handedOut: Set<string>;
  /** The site's, and those of its APIs. */
  private readonly origins: Set<string>;

  /** `entries` is the whole file, since a picture's answer can renew a cookie too; `kept` is what will be cleaned. */
  constructor(
    private readonly site: Site,
    entries: readonly Entry[],
    kept: readonly Entry[],
  ) {
    this.origins = new Set([site.origin, ...kept.map(({ url }) => new URL(url).origin)]);
    this.cookies = new SiteCookies(site, [...this.origins], this.secrets);
    this.handedOut = handedOutValues(kept);
    for (const entry of entries) {
      const passwords = passwordsOf(entry);
      for (const { value, written } of passwords) this.secrets.add(value, undefined, written);
      if (!site.covers(new URL(entry.url).hostname)) continue;
      this.cookies.read(entry);
      this.readRequest(entry);
      this.readAnswer(entry, passwords.length > 0);
    }
  }

  clean(given: Entry & Pick<Exchange, 'kind'>): Exchange {
    const entry = { ...given };
    delete entry.sentCookies;
    const { url, requestBody, redirectedFrom, responseHeaders, body } = entry;
    const received = Object.entries(responseHeaders)
      .filter(([name, value]) => name !== 'set-cookie' && !this.isCredentialHeader({ name, value }))
      .map(([name, value]): [string, string] => [name, this.secrets.blank(value, this.fieldsOfHeader(name, value))]);
    return {
      ...entry,
      url: this.cleanAddress(url),
      requestHeaders: this.cleanRequestHeaders(entry),
      ...(requestBody && {
        requestBody: this.secrets.mark(requestBody, this.credentialsAmong(bodyFields(requestBody))),
      }),
      ...(redirectedFrom && { redirectedFrom: this.cleanAddress(redirectedFrom) }),
      responseHeaders: Object.fromEntries(received),
      body: this.secrets.blank(body),
    };
  }

  /** Complete once every request has been cleaned. */
  session(): Session | undefined {
    const cookies = this.cookies.all();
    const values = this.secrets.values();
    if (cookies.length + this.headers.size + Object.keys(values).length === 0) return undefined;
    return { cookies, values, headers: Object.fromEntries(this.headers) };
  }

  private isCredentialHeader({ name, value }: NamedValue): boolean {
    const odds = credentialOdds(name);
    return odds === 'certain' || (odds === 'possible' && !this.handedOut.has(value));
  }

  private credentialsAmong(fields: Field[]): Field[] {
    return fields.filter(({ name, value }) => {
      const odds = credentialOdds(name);
      if (odds === 'possible') return looksGenerated(value) && !this.handedOut.has(value);
      return (odds === 'certain' && !/^(|null|undefined|true|false)$/.test(value)) || isPassword(name, value);
    });
  }

  private fieldsOfHeader(name: string, value: string): Field[] {
    return ADDRESS_HEADERS.has(name) ? this.credentialsAmong(addressFields(value)) : [];
  }

  private slotFor({ url }: Entry, place: Slot['place'], name: string): Slot | undefined {
    const { origin } = new URL(url);
    return this.origins.has(origin) ? { place, name, scope: origin } : undefined;
  }

  private readRequest(entry: Entry): void {
    for (const [name, value] of Object.entries(entry.requestHeaders)) {
      if (this.isCredentialHeader({ name, value })) this.readHeader(entry, name, value);
      for (const field of this.fieldsOfHeader(name, value)) this.secrets.add(field.value, undefined, field.written);
    }
    for (const { name, value, written } of this.credentialsAmong(requestFields(entry))) {
      if (!isPassword(name, value)) this.secrets.add(value, this.slotFor(entry, 'field', name), written);
    }
  }

  private readHeader(entry: Entry, name: string, value: string): void {
    const bare = value.replace(SCHEME, '');
    // What a script sends while it has no token.
    if (/^(|null|undefined|bearer)$/i.test(bare)) return;
    const slot = this.slotFor(entry, 'header', name);
    if (this.site.isOriginOf(entry.url)) this.headers.set(name, value);
    this.secrets.add(bare, slot);
    if (!/^basic /i.test(value)) return;
    const [user = '', ...password] = Buffer.from(bare, 'base64').toString().split(':');
    this.secrets.add(password.join(':'));
    // Some APIs take their key as the user's name.
    if (looksGenerated(user)) this.secrets.add(user);
  }

  private readAnswer(entry: Entry, isSignIn: boolean): void {
    for (const [name, value] of Object.entries(entry.responseHeaders)) {
      if (!this.isCredentialHeader({ name, value })) continue;
      // Some sites renew a header's token in each answer.
      if (this.headers.has(name) && name !== 'authorization') this.readHeader(entry, name, value);
      else if (looksGenerated(value.replace(SCHEME, ''))) this.secrets.add(value.replace(SCHEME, ''));
    }
    const fields = jsonFields(entry.body);
    const issued = isSignIn
      ? this.credentialsAmong(fields)
      : fields.filter(({ name }) => exactly(ISSUED_TOKENS).test(name));
    for (const { name, value, written } of issued) {
      this.secrets.add(value, isPassword(name, value) ? undefined : this.slotFor(entry, 'field', name), written);
    }
  }

  /** The origin stays whole, whatever a cookie happens to hold. */
  private cleanAddress(url: string): string {
    const { origin } = new URL(url);
    const rest = url.slice(origin.length);
    return origin + this.secrets.mark(rest, this.credentialsAmong(addressFields(rest)));
  }

  private cleanRequestHeaders({ url, requestHeaders }: Entry): Record<string, string> {
    const headers = Object.entries(requestHeaders).flatMap(([name, value]): [string, string][] => {
      if (name === 'cookie') return [];
      if (this.isCredentialHeader({ name, value })) {
        // A session's headers go to the site's origin alone, so a request to another of its hosts needs a marker.
        const needsMarker = !this.site.isOriginOf(url) && this.secrets.isKept(value.replace(SCHEME, ''));
        if (!needsMarker) return [];
        const written = value.replace(SCHEME, '');
        return [
          [name, this.secrets.mark(value, [{ name, value: written, written, start: value.length - written.length }])],
        ];
      }
      return [[name, this.secrets.mark(value, this.fieldsOfHeader(name, value))]];
    });
    return Object.fromEntries(headers);
  }
}
