import type { Entry } from '../entry.js';
import { addressFields, bodyFields, nestedFields, type Field } from './fields.js';
import { Finder } from './finder.js';
import { credentialOdds, isPassword } from './names.js';

export function requestFields({ url, requestBody }: Entry): Field[] {
  const fields = [...addressFields(url), ...bodyFields(requestBody)];
  return [...fields, ...nestedFields(fields)];
}

export function passwordsOf(entry: Entry): Field[] {
  return requestFields(entry).filter(({ name, value }) => isPassword(name, value));
}

function doubtfulValues(entry: Entry): string[] {
  const headers = Object.entries(entry.requestHeaders).map(([name, value]) => ({ name, value }));
  return [...headers, ...requestFields(entry)]
    .filter(({ name, value }) => value.length >= 8 && credentialOdds(name) === 'possible')
    .map(({ value }) => value);
}

/**
 * The values under names like `token` or `key` that an answer handed out before any request used them: a page's token,
 * a cursor or a record's id, which a recipe can get again in the same way.
 */
export function handedOutValues(entries: readonly Entry[]): Set<string> {
  const sent = entries.map(doubtfulValues);
  const finder = new Finder([...new Set(sent.flat())]);
  const used = new Set<string>();
  const handedOut = new Set<string>();
  entries.forEach(({ body }, index) => {
    for (const value of sent[index]!) used.add(value);
    for (const { start, end } of finder.matchesIn(body)) {
      const value = body.slice(start, end);
      if (!used.has(value)) handedOut.add(value);
    }
  });
  return handedOut;
}
