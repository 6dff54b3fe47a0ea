/**
 * Words by language; `code` holds those of markup, addresses and APIs. Entries are parted by a comma and a space, and
 * may be patterns: `{ en: 'log ?out, delete', de: 'abmelden' }`.
 */
export type WordList = Readonly<Record<string, string>>;

/** The only reader of a list, so a test empties the whole lexicon by mocking this module. */
export function entriesOf(...lists: WordList[]): string[] {
  return lists.flatMap((list) => Object.values(list)).flatMap((entries) => entries.trim().split(/,\s+/));
}
