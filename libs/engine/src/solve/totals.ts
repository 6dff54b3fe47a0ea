import { isText } from 'domhandler';
import { compileField, escapePattern, textOf, type Json, type Page, type Reader } from '#recipes';
import { containing } from '../lexicon/match.js';
import { TOTAL_HINTS, TOTAL_MEMBERS, TOTAL_WORDS } from '../lexicon/paging.js';
import { namedAs } from '../lexicon/parameters.js';
import { bodyOf, lineage, shownElements } from '../page/dom.js';
import { envelopeOf, lastName, pathOf } from '../page/json-leaves.js';
import { selectorsFor } from '../page/selectors.js';
import type { RowsShape } from '../probe/types.js';
import { dataOf } from '../runtime/json-of.js';
import { elementsOfRows } from '../runtime/onward/row-elements.js';
import { placesIn } from './locate.js';
import { cheapest, unique } from '../values/text.js';

/** A list's first page, and how many rows were read from all of its pages that were seen. */
export interface Count {
  page: Page;
  rows: number;
  isComplete: boolean;
  /** An earlier recipe failed on this list, perhaps by its total. */
  isDisputed?: boolean;
}

/** A number outside the rows. */
interface Claim {
  reader: Reader;
  cost: number;
  /** How much it must agree with lists of different sizes, so that it is no coincidence. */
  proof: number;
}

/** A word for "total" makes a coincidence less likely, and so needs fewer lists. */
const PROOF = { wordless: 3, worded: 1.5, hinted: 1, named: 0 };
/** A list of this size counts for more: small numbers are everywhere. */
const TELLING = 5;
const HINTS_AT_TOTAL = containing(TOTAL_HINTS);
const SPEAKS_OF_TOTAL = containing(TOTAL_WORDS);
const isNamedTotal = namedAs(TOTAL_MEMBERS);
const MOST_RIVALS = 4;
const SELECTORS_TRIED = 4;
const STATEMENTS_TRIED = 12;
const LONGEST_STATEMENT = 200;
const NUMBER = '(\\d(?:[\\d,]*\\d)?)';

/** Patterns for the number between two texts, by the words next to it. */
function patternsBetween(before: string, after: string): string[] {
  const loosely = (text: string): string => escapePattern(text).replace(/\s+/g, '\\s*');
  const [word] = /\p{L}+[^\p{L}\d]*$/u.exec(before) ?? [];
  const [next] = /^[^\p{L}\d]*\p{L}+/u.exec(after) ?? [];
  const start = word ? loosely(word) : /\d/.test(before) ? undefined : '^\\D*';
  const end = next ? loosely(next) : /\d/.test(after) ? undefined : '\\D*$';
  const both = start !== undefined && end !== undefined ? [start + NUMBER + end] : [];
  return [...both, ...(word ? [start + NUMBER] : []), ...(next ? [NUMBER + end] : [])];
}

function claimsInMarkup({ page, rows }: Count, shape: RowsShape): Claim[] {
  const places = placesIn(shape, [page]);
  const inRows = new Set(elementsOfRows(places));
  const figure = new RegExp(`(?<![\\d,.])(${rows}|${rows.toLocaleString('en')})(?![,.]?\\d)`, 'g');
  const statements = shownElements(bodyOf(places[0]?.page ?? page)).filter(
    (element) =>
      element.children.some((child) => isText(child) && child.data.match(figure)) &&
      !lineage(element).some((at) => inRows.has(at)),
  );
  // A number in an element of its own has its words in the parent.
  const holders = unique(statements.slice(0, STATEMENTS_TRIED).flatMap((element) => lineage(element).slice(0, 2)));
  return holders.flatMap((element) => {
    const text = textOf(element);
    if (text.length > LONGEST_STATEMENT || shownElements([element]).some((inner) => inRows.has(inner))) return [];
    const proof = SPEAKS_OF_TOTAL.test(text) ? PROOF.worded : PROOF.wordless;
    // In "1 to 7 of 7" the total comes last.
    const found = [...text.matchAll(figure)].at(-1);
    const patterns = found
      ? patternsBetween(text.slice(0, found.index), text.slice(found.index + found[0].length))
      : [];
    return cheapest(selectorsFor(element, undefined), SELECTORS_TRIED).flatMap(({ css, cost }) =>
      patterns.map((pattern, rank): Claim => ({
        reader: { css, transforms: [{ op: 'pattern', pattern }, { op: 'number' }] },
        cost: cost + rank + proof * 3 + (/\p{L}/u.test(text) ? 0 : 2),
        proof,
      })),
    );
  });
}

function claimsOf(count: Count, shape: RowsShape): Claim[] {
  const claim = (reader: Reader, name: string): Claim => {
    const proof =
      isNamedTotal(name) && !reader.header ? PROOF.named : HINTS_AT_TOTAL.test(name) ? PROOF.hinted : PROOF.wordless;
    return { reader, cost: proof, proof };
  };
  const inHeaders = Object.entries(count.page.headers).flatMap(([header, value]) =>
    value === String(count.rows) ? claim({ header, transforms: [{ op: 'number' }] }, header) : [],
  );
  const json = dataOf(count.page);
  if (json === undefined) return [...inHeaders, ...claimsInMarkup(count, shape)];
  const numbers = envelopeOf(json).filter(({ value }) => typeof value === 'number');
  return [...inHeaders, ...numbers.map(({ keys }) => claim({ path: pathOf(keys) }, lastName(keys)))];
}

function holds({ reader, proof }: Claim, counts: Count[], shape: RowsShape): boolean {
  const most = Math.max(...counts.map(({ rows }) => rows));
  const read = compileField(reader);
  const agreeing = new Set<number>();
  for (const { page, rows, isComplete, isDisputed } of counts) {
    let total: Json | undefined;
    try {
      total = read({ page: placesIn(shape, [page])[0]?.page ?? page });
    } catch {
      return false;
    }
    // Sites word "1 result" and "no results" differently.
    if (rows <= 1 && typeof total !== 'number') continue;
    // The list on which a total tripped cannot be the reason to give that total up.
    if (isDisputed && typeof total === 'number' && total < rows && counts.length > 2) continue;
    // The longest lists may be cut off by the site itself, which is what this check is for.
    const mayHaveMore = !isComplete || (rows === most && rows >= 10);
    if (typeof total !== 'number' || total < rows || (total > rows && !mayHaveMore)) return false;
    if (total === rows && rows > 0 && isComplete) agreeing.add(rows);
  }
  return [...agreeing].reduce((sum, rows) => sum + (rows >= TELLING ? 1.5 : 1), 0) >= proof;
}

/** The total that the site states: a number that moves with the size of every list that was read. */
export function statedTotal(counts: Count[], shape: RowsShape): Reader | undefined {
  const complete = counts.filter(({ rows, isComplete }) => isComplete && rows > 0).sort((a, b) => b.rows - a.rows);
  const claims = unique(complete, ({ rows }) => rows)
    .slice(0, 2)
    .flatMap((count) => claimsOf(count, shape));
  const ranked = cheapest(unique(claims, ({ reader }) => JSON.stringify(reader)));
  const best = ranked.find((claim) => holds(claim, counts, shape));
  if (!best || best.reader.css) return best?.reader;
  // One of these may count only the page's rows, which no list of one page can show.
  const rivals = ranked.filter((claim) => claim !== best && !claim.reader.css && holds(claim, counts, shape));
  const readers = rivals.slice(0, MOST_RIVALS).map(({ reader }) => reader);
  return readers.length > 0 ? { ...best.reader, rivals: readers } : best.reader;
}
