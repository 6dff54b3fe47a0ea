import type { Json, Page, Row } from '#recipes';
import { pageOf, responsesOf } from '../capture/pages.js';
import type { Capture } from '../capture/types.js';
import { contains } from '../page/dom.js';
import type { Returns } from '../spec/task.js';
import { sameValue } from '../values/compare.js';
import { asText, isBlank } from '../values/text.js';
import { Screen } from '../page/screen.js';
import { listingsOn } from '../infer/listings/listings.js';
import type { Column, Listing } from '../infer/listings/types.js';
import { NONE, type Asker } from '../questions/types.js';
import { digest } from '../runtime/checks/values.js';
import { ENOUGH, type Fingerprint } from './fingerprints.js';
import type { Survivors } from './survivors.js';

interface Fit {
  column: Column;
  values: Json[];
  evidence: number;
}

/** The columns that a field could be, likeliest first. */
interface Match {
  field: string;
  fits: Fit[];
  isSure: boolean;
}

export interface MatchedListing {
  listing: Listing;
  matches: Match[];
}

const OPTIONS_OFFERED = 6;
const CLEAR_LEAD = 2;

/** "By Ada" beside "Ada" is no rival: the page has one value in two wrappings. */
function isWrapping(outer: Fit, inner: Fit): boolean {
  return outer.values.every((value, at) => asText(value).includes(asText(inner.values[at])));
}

function matchListing(
  listing: Listing,
  prints: Fingerprint[],
  page: Page,
  isTaken?: (values: Json[]) => boolean,
): MatchedListing {
  const size = ({ values }: Fit): number => values.map(asText).join('').length;
  const ranked = prints.map((print) =>
    listing.columns
      .flatMap((column): Fit[] => {
        const values = print.valuesOf(column, page);
        return values && !values.every(isBlank) && !isTaken?.(values)
          ? [{ column, values, evidence: print.evidenceFor(column, values) }]
          : [];
      })
      .sort((a, b) => b.evidence - a.evidence || size(a) - size(b)),
  );
  const matches = prints.map(({ field }, at): Match => {
    const isAnothers = ({ column, evidence }: Fit): boolean =>
      ranked.some(
        ([best], other) => other !== at && best?.column === column && best.evidence >= Math.max(ENOUGH, evidence),
      );
    const fits = ranked[at]!.filter((fit) => !isAnothers(fit));
    const [best, ...rest] = fits;
    const hasRival = rest.some((other) => other.evidence > best!.evidence - CLEAR_LEAD && !isWrapping(other, best!));
    return { field, fits, isSure: best !== undefined && best.evidence >= ENOUGH && !hasRival };
  });
  return { listing, matches };
}

function listingsAt(page: Page, { moments }: Capture, returns: Returns): Listing[] {
  return listingsOn(new Screen(page), returns, { responses: responsesOf(moments).slice(-5) });
}

export function isSettled({ matches }: MatchedListing): boolean {
  return matches.every(({ isSure }) => isSure);
}

/** The terms of one card have all of the names too, but as a list whose rows have one field each. */
function hasWholeRow({ listing, matches }: MatchedListing): boolean {
  const columns = matches.flatMap(({ fits, isSure }) => (isSure ? [fits[0]!.values] : []));
  return listing.rows.some((_, at) => columns.filter((values) => !isBlank(values[at])).length * 2 > columns.length);
}

/** The list or record at the end of a capture that is most like the old results, none of whose rows it has. */
export function likeliestListing(
  capture: Capture,
  returns: Returns,
  prints: Fingerprint[],
): MatchedListing | undefined {
  const page = pageOf(capture.moments.at(-1)!);
  const score = ({ matches }: MatchedListing): number =>
    matches.reduce((sum, { fits, isSure }) => sum + (isSure ? fits[0]!.evidence : 0), 0);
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
  if (places[0]!.json !== undefined) return undefined;
  const found = Object.keys(rows[0]!).filter((field) => !unfound.includes(field));
  const isTaken = (values: Json[]): boolean =>
    found.some((field) => rows.every((row, at) => sameValue(row[field], values[at])));
  for (const listing of listingsAt(page, capture, returns)) {
    const indexes = places.map(({ nodes }) =>
      returns === 'record' ? 0 : listing.rows.findIndex(([row]) => row === nodes![0]),
    );
    if (indexes.includes(-1)) continue;
    const columns = listing.columns.map((column) => ({ ...column, texts: indexes.map((at) => column.texts[at]!) }));
    return matchListing(
      { ...listing, columns },
      prints.filter(({ field }) => unfound.includes(field)),
      page,
      isTaken,
    );
  }
  return undefined;
}

async function chosenFit({ field, fits }: Match, old: Json[], asker: Asker): Promise<Fit | undefined> {
  const offered = fits.slice(0, OPTIONS_OFFERED);
  if (offered.length === 0) return undefined;
  const examples = (values: Json[]): string =>
    values
      .filter((value) => !isBlank(value))
      .slice(0, 3)
      .map((value) => JSON.stringify(value).slice(0, 60))
      .join(', ');
  const options = offered.map(({ column, values }) => ({
    id: `column-${digest(column.id)}`,
    label: `${column.names[0]?.text.slice(0, 40) ?? 'A column without a name'}: ${examples(values)}`,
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

/** The values of each field that is settled, by evidence or by `asker`. */
export async function settledValues(
  { matches }: MatchedListing,
  oldValuesOf: (field: string) => Json[],
  asker?: Asker,
): Promise<Map<string, Json[]>> {
  const settled = new Map<string, Json[]>();
  // With a field that nothing could be, no answer would help.
  const mayAsk = asker && matches.every(({ fits }) => fits.length > 0);
  for (const match of matches) {
    const fit = match.isSure
      ? match.fits[0]
      : mayAsk
        ? await chosenFit(match, oldValuesOf(match.field), asker)
        : undefined;
    if (fit) settled.set(match.field, fit.values);
  }
  return settled;
}

export function withValues(rows: Row[], values: Map<string, Json[]>): Row[] {
  return rows.map((row, at) => ({
    ...row,
    ...Object.fromEntries([...values].map(([field, all]) => [field, all[at] ?? null])),
  }));
}
