import type { Json, Page } from '#recipes';
import { pageOf, responsesOf } from '../capture/pages.js';
import type { Capture } from '../capture/types.js';
import { listingsOn } from '../infer/choice/listings.js';
import { matchColumns, scoreOf, type FieldMatch } from '../infer/choice/match.js';
import type { Column } from '../page/columns.js';
import { contains } from '../page/dom.js';
import type { Listing } from '../page/listings.js';
import { NONE, type Asker } from '../questions/types.js';
import { digest } from '../runtime/checks/values.js';
import type { Returns } from '../spec/task.js';
import { sameValue } from '../values/compare.js';
import { isBlank } from '../values/text.js';
import type { Fingerprint } from './fingerprints.js';
import type { Survivors } from './survivors.js';

export interface MatchedListing {
  listing: Listing;
  page: Page;
  matches: FieldMatch<Fingerprint>[];
}

const OPTIONS_OFFERED = 6;

function matchListing(
  listing: Listing,
  prints: Fingerprint[],
  page: Page,
  isTaken?: (values: Json[]) => boolean,
): MatchedListing {
  const matches = matchColumns(prints, (print) =>
    listing.columns.flatMap((column) => {
      const values = print.valuesOf(column, page);
      const isOpen = values && !values.every(isBlank) && !isTaken?.(values);
      return isOpen ? { column, score: print.evidenceFor(column, values) } : [];
    }),
  );
  return { listing, page, matches };
}

function listingsAt(page: Page, { moments }: Capture, returns: Returns): Listing[] {
  return listingsOn(page, returns, responsesOf(moments).slice(-5));
}

export function sureOf({ matches }: MatchedListing): FieldMatch<Fingerprint>[] {
  return matches.filter(({ verdict }) => verdict === 'sure');
}

/** The terms of one card have all of the names too, but as a list whose rows have one field each. */
function hasWholeRow(matched: MatchedListing): boolean {
  const columns = sureOf(matched).map(({ candidates }) => candidates[0]!.column);
  return matched.listing.rows.some((_, at) => columns.filter(({ texts }) => texts[at]).length * 2 > columns.length);
}

/** The list or record at the end of a capture that is most like the old results, none of whose rows it has. */
export function likeliestListing(
  capture: Capture,
  returns: Returns,
  prints: Fingerprint[],
): MatchedListing | undefined {
  const page = pageOf(capture.moments.at(-1)!);
  const score = (matched: MatchedListing): number => scoreOf(sureOf(matched));
  const [best, second] = listingsAt(page, capture, returns)
    .filter(({ isAside }) => !isAside)
    .map((listing) => matchListing(listing, prints, page))
    .filter(hasWholeRow)
    .sort((a, b) => score(b) - score(a) || b.listing.rows.length - a.listing.rows.length);
  // Two lists alike, such as results and recommendations, can be told apart only by their rows.
  const isTwin =
    second &&
    score(second) === score(best!) &&
    !best!.listing.rows.some(([row]) => contains(row!, second.listing.rows[0]![0]!));
  return isTwin ? undefined : best;
}

/** The columns for those fields of the surviving rows whose values have all changed. Values are by survivor. */
export function columnsBeside(
  survivors: Survivors,
  capture: Capture,
  returns: Returns,
  prints: Fingerprint[],
): MatchedListing | undefined {
  const { page, places, rows, unfound } = survivors;
  if (places[0]!.json !== undefined || prints.length === 0) return undefined;
  const found = Object.keys(rows[0]!).filter((field) => !unfound.includes(field));
  const isTaken = (values: Json[]): boolean =>
    found.some((field) => rows.every((row, at) => sameValue(row[field], values[at])));
  for (const listing of listingsAt(page, capture, returns)) {
    const indexes = places.map(({ nodes }) =>
      returns === 'record' ? 0 : listing.rows.findIndex(([row]) => row === nodes![0]),
    );
    if (indexes.includes(-1)) continue;
    const columns = listing.columns.map((column) => ({
      ...column,
      texts: indexes.map((at) => column.texts[at]!),
      cells: indexes.map((at) => column.cells[at]),
    }));
    return matchListing({ ...listing, columns }, prints, page, isTaken);
  }
  return undefined;
}

async function chosenColumn(
  { wanted, candidates }: FieldMatch<Fingerprint>,
  page: Page,
  asker: Asker,
): Promise<Column | undefined> {
  const { field, old } = wanted;
  const offered = candidates.slice(0, OPTIONS_OFFERED).map(({ column }) => column);
  const examples = (values: Json[]): string =>
    values
      .filter((value) => !isBlank(value))
      .slice(0, 3)
      .map((value) => JSON.stringify(value).slice(0, 60))
      .join(', ');
  const options = offered.map((column) => ({
    id: `column-${digest(column.id)}`,
    label: `${column.names[0]?.text.slice(0, 40) ?? 'A column without a name'}: ${examples(wanted.valuesOf(column, page)!)}`,
  }));
  const answer = await asker.ask({
    key: `heal/field/${field}`,
    kind: 'field',
    text: `The site has changed, and none of the old values of "${field}" is left. Which column is it now? Answer "${NONE}" if the site no longer shows it.`,
    evidence: `It had values such as ${examples(old) || 'none that are known'}.`,
    options,
    // A lookalike in the place of a field that is gone would pass every later check.
    isForCaller: true,
  });
  return offered[options.findIndex(({ id }) => id === answer)];
}

/** Each field whose column is settled, by evidence or by `asker`. */
export async function settledColumns(
  { matches, page }: MatchedListing,
  asker?: Asker,
): Promise<{ field: string; column: Column; values: Json[] }[]> {
  const settled = [];
  // With a field that nothing could be, no answer would help.
  const mayAsk = asker && matches.every(({ candidates }) => candidates.length > 0);
  for (const match of matches) {
    const { wanted, verdict, candidates } = match;
    const column = verdict === 'sure' ? candidates[0]!.column : mayAsk && (await chosenColumn(match, page, asker));
    if (column) settled.push({ field: wanted.field, column, values: wanted.valuesOf(column, page)! });
  }
  return settled;
}
