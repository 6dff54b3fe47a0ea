import { collapse, type Page } from '#recipes';
import { ENVELOPE_KEYS, NAME_KEYS } from '../../lexicon/markup.js';
import { exactly } from '../../lexicon/match.js';
import { documentsOf } from '../../page/json-documents.js';
import { leavesOf, type Keys } from '../../page/json-leaves.js';
import { filledOf } from './columns.js';
import type { Column, Listing } from './types.js';

const LARGEST_DOCUMENT = 2_000_000;

function nameOf(keys: Keys): string | undefined {
  const [parent, key] = [keys.at(-2), keys.at(-1)];
  if (typeof key !== 'string') return undefined;
  const isOwned =
    exactly(NAME_KEYS).test(key) &&
    typeof parent === 'string' &&
    /^[a-z_]+$/i.test(parent) &&
    !exactly(ENVELOPE_KEYS).test(parent);
  return isOwned ? `${parent} ${key}` : key;
}

/** A version is shown with a "v" that the data lacks. */
const plain = (text: string): string => collapse(text).replace(/^v(?=\d)/, '');

/** The keys under which the page's data has each value. What a page draws from data has no other names. */
export class DataKeys {
  private readonly keys = new Map<string, Set<string>>();

  constructor(responses: Page[]) {
    const documents = responses.filter(({ text }) => text.length <= LARGEST_DOCUMENT).flatMap(documentsOf);
    for (const { keys, value } of documents.flatMap(({ json }) => leavesOf(json))) {
      const name = nameOf(keys);
      const text = typeof value === 'string' || typeof value === 'number' ? plain(String(value)) : '';
      if (name && text && !this.keys.get(text)?.add(name)) this.keys.set(text, new Set([name]));
    }
  }

  /** Names the listing's columns, and adds one for the value in each text such as "Latest v2.0". */
  lend(listing: Listing): Listing {
    if (this.keys.size === 0) return listing;
    const columns = listing.columns.flatMap((column) => {
      const whole = this.named(column);
      if (whole !== column || !filledOf(column).every((text) => /^\p{L}+:? \S*\d\S*$/u.test(text))) return whole;
      const value = {
        ...column,
        id: `${column.id} value`,
        names: [],
        texts: column.texts.map((text) => text.replace(/^\S+ /, '')),
      };
      const part = this.named(value);
      return part === value ? column : [column, part];
    });
    return { ...listing, columns };
  }

  private named(column: Column): Column {
    const filled = filledOf(column);
    const found = filled.map((text) => this.keys.get(plain(text)) ?? new Set<string>());
    // One small number is under many a key.
    if (new Set(filled).size < 3 && filled.every((text) => text.length < 3)) return column;
    const shared = [...new Set(found.flatMap((names) => [...names]))].filter(
      (name) => found.filter((names) => names.has(name)).length >= found.length * 0.8,
    );
    return shared.length === 0
      ? column
      : { ...column, names: [...column.names, ...shared.map((text) => ({ text, source: 'key' as const }))] };
  }
}
