import { LIMITS, refusal } from '../entry.js';
import type { Field } from './fields.js';
import { Finder } from './finder.js';

/** A shorter value would be found in ordinary text, so it is only replaced where its name gives it away. */
const SHORTEST_SEARCHED = 8;

/** What stands in a request for `session.values[name]`. It needs no escaping in an address, a form or JSON. */
export function sessionMarker(name: string): string {
  return `SESSION_VALUE_${name}_`;
}

/** Where the site keeps a credential. Its value may change in the course of a file. */
export interface Slot {
  place: 'cookie' | 'header' | 'field';
  name: string;
  /** Whom it is for. Two hosts may each have their own under one name. */
  scope: string;
}

interface Held {
  name: string;
  latest: string;
  /** Its name in the session, once a request needs it. */
  sessionName?: string;
}

function spellingsOf(value: string): string[] {
  const inForm = new URLSearchParams([['', value]]).toString().slice(1);
  const inAddress = inForm.replaceAll('+', '%20');
  const encoded = [inForm, inAddress, inAddress.replace(/%(21|27|28|29|7E)/g, (escape) => decodeURIComponent(escape))];
  const inJson = JSON.stringify(value).slice(1, -1);
  return [
    value,
    ...encoded,
    // An address is often the value of another's parameter.
    ...encoded.map((once) => encodeURIComponent(once)),
    inAddress.replaceAll('%2F', '/'),
    inAddress.replace(/%../g, (escape) => escape.toLowerCase()),
    inJson,
    inJson.replaceAll('/', '\\/'),
    value.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
  ];
}

/** Every credential seen in a file. All are added first, and then taken out of its texts. */
export class Secrets {
  private readonly slots = new Map<string, Held>();
  /** By spelling. One without a slot is not the site's own, or is a password, and is not kept. */
  private readonly known = new Map<string, Held | undefined>();
  private readonly inSession = new Map<string, Held>();
  private characters = 0;
  private finder?: Finder;

  add(value: string, slot?: Slot, written = value): void {
    if (value === '') return;
    const held = slot && this.hold(slot, value);
    if (this.known.has(value) && this.known.has(written) && (this.known.get(value) || !held)) return;
    for (const spelling of [written, ...spellingsOf(value)]) {
      if (!this.known.has(spelling)) this.characters += spelling.length;
      this.known.set(spelling, this.known.get(spelling) ?? held);
    }
    if (this.characters > LIMITS.credentialCharacters) {
      throw refusal(
        'the file',
        `its credentials come to more than ${LIMITS.credentialCharacters / 1024 / 1024} MiB; save fewer requests`,
      );
    }
  }

  isKept(value: string): boolean {
    return this.known.get(value) !== undefined;
  }

  /** For a request: a marker takes the place of each credential that is kept. `fields` are known to be credentials. */
  mark(text: string, fields: Field[] = []): string {
    return this.replace(text, fields, (held) => (held ? sessionMarker(this.sessionNameOf(held)) : ''));
  }

  blank(text: string, fields: Field[] = []): string {
    return this.replace(text, fields, () => '');
  }

  /** The latest value behind each marker. */
  values(): Record<string, string> {
    return Object.fromEntries([...this.inSession].map(([name, { latest }]) => [name, latest]));
  }

  private hold({ place, name, scope }: Slot, latest: string): Held {
    const key = `${place} ${name} ${scope}`;
    const held = this.slots.get(key) ?? { name, latest };
    this.slots.set(key, held);
    held.latest = latest;
    return held;
  }

  private sessionNameOf(held: Held): string {
    if (held.sessionName) return held.sessionName;
    const plain =
      held.name
        .slice(0, 60)
        .toLowerCase()
        .replace(/[^a-z\d]+/g, '_')
        .replace(/^[\d_]+|_$/g, '') || 'token';
    let name = plain;
    for (let number = this.inSession.size + 1; this.inSession.has(name); number++) name = `${plain}${number}`;
    this.inSession.set(name, held);
    return (held.sessionName = name);
  }

  private replace(text: string, fields: Field[], substitute: (held: Held | undefined) => string): string {
    this.finder ??= new Finder([...this.known.keys()].filter(({ length }) => length >= SHORTEST_SEARCHED));
    const named = fields.map(({ start, written }) => ({ start, end: start + written.length }));
    const matches = [...named, ...this.finder.matchesIn(text)].sort((a, b) => a.start - b.start || b.end - a.end);
    let result = '';
    let copied = 0;
    for (const { start, end } of matches) {
      if (start >= copied) result += text.slice(copied, start) + substitute(this.known.get(text.slice(start, end)));
      copied = Math.max(copied, end);
    }
    return result + text.slice(copied);
  }
}
