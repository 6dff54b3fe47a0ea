import { selectAll, textOf } from '#recipes';
import { NO_CHOICE } from '../lexicon/fields.js';
import { containing } from '../lexicon/match.js';
import { wordsOf } from '../values/text.js';
import { contentWords, shareIn } from '../explore/clues.js';
import type { Screen } from '../page/screen.js';
import { filledOf, isAddress, type Column } from '../page/columns.js';
import { listsOn, type Listing } from '../page/listings.js';
import type { NamedInput } from './sentence/input-names.js';

function commonest(texts: string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  // A value that every row has would narrow nothing.
  return [...counts].filter(([, count]) => count < texts.length || count === 1).sort((a, b) => b[1] - a[1])[0]?.[0];
}

function fromSelect(words: string[], screen: Screen): string | undefined {
  const select = screen.visible('select').find((each) => shareIn(words, wordsOf(screen.hintsOf(each))) === 1);
  const options = select ? selectAll('option:not([disabled]):not([value=""])', select) : [];
  return options.map((option) => textOf(option)).find((text) => !containing(NO_CHOICE).test(text));
}

function fromLinks(words: string[], lists: Listing[]): string | undefined {
  const menu = lists.find(
    ({ headings, rows }) =>
      rows.length > 1 &&
      contentWords(headings[0] ?? '').length <= 2 &&
      shareIn(words, wordsOf(headings[0] ?? '')) === 1,
  );
  const links = menu?.rows.flatMap((row) => selectAll('a[href]', row[0]!).slice(0, 1)) ?? [];
  return links
    .map((link) => textOf(link).replace(/\s*\(\d[^)]*\)$/, ''))
    .find((text) => !containing(NO_CHOICE).test(text));
}

function searchWord(column: Column | undefined): string | undefined {
  const words = filledOf(column ?? { texts: [] }).flatMap((text) =>
    [...new Set(text.match(/\p{L}{4,}/gu))].filter((word) => contentWords(word).length > 0),
  );
  const counts = (word: string): number => words.filter((each) => each === word).length;
  return commonest(words.filter((word) => counts(word) < column!.texts.length));
}

/** A value for the input that this page itself offers or shows. */
export function exampleOn(screen: Screen, { name, isQuery }: NamedInput): string | undefined {
  const words = wordsOf(name);
  const lists = listsOn(screen.page);
  const columns = lists
    .filter(({ isAside }) => !isAside)
    .sort((a, b) => b.rows.length - a.rows.length)
    .flatMap((list) => list.columns);
  const named = columns.find(
    ({ names, isItem }) =>
      !isItem && names.some(({ text }) => wordsOf(text).length <= 2 && shareIn(words, wordsOf(text)) === 1),
  );
  if (isQuery)
    return searchWord(
      named ??
        columns.find((column) => column.isHeading && searchWord(column)) ??
        columns.find((column) => !isAddress(column) && searchWord(column)),
    );
  return (
    fromSelect(words, screen) ??
    fromLinks(words, lists) ??
    commonest(named ? filledOf(named) : [])?.replace(/^#(?=\d+$)/, '')
  );
}
