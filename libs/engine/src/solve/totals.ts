import { findElements, textOf, type Page, type Reader } from '#recipes';
import { contains } from '../page/dom.js';
import { htmlReaders } from './html/readers.js';
import { jsonOf } from '../page/json-documents.js';
import { envelopeOf, lastName, pathOf } from '../page/json-leaves.js';
import { cheapest, unique } from '../values/text.js';
import { readAll } from './choose-reader.js';
import { placesIn } from './locate.js';
import type { Hypothesis, RowsShape } from './types.js';

/** A list's first page, and how many rows were read from all of its pages that were seen. */
export interface Count {
  page: Page;
  rows: number;
  isComplete: boolean;
}

/** `proofs` is how many different counts must agree with it, so that it is no coincidence. */
type Claim = Hypothesis & { proofs: number };

const TOTAL_NAME = /total|count|found|hits|matches|results?$/i;
/** Believed even if every list that was read falls short of it. */
const PLAINLY_TOTAL = /^total(_?(count|results|items|hits|elements))?$/i;
const TOTAL_WORD = /total|found|result|match|record|\brows?\b|\bitems?\b|entr(y|ies)|\d of \d/i;
const READERS_TRIED = 60;
const LONGEST_STATEMENT = 200;

function claimsInMarkup({ page, rows }: Count, shape: RowsShape): Claim[] {
  const rowNodes = placesIn(shape, [page]).flatMap(({ nodes }) => nodes ?? []);
  return cheapest(htmlReaders({ page }, 'total count', rows), READERS_TRIED * 3).flatMap(({ reader, cost }) => {
    const elements = reader.attribute ? [] : findElements(reader, { page });
    const [element] = elements;
    if (!element || rowNodes.some((row) => contains(row, element) || contains(element, row))) return [];
    const isWorded = TOTAL_WORD.test(textOf(element)) && textOf(element).length <= LONGEST_STATEMENT;
    if (isWorded) return { reader, cost: cost + (elements.length > 1 ? 2 : 0), proofs: rows >= 5 ? 1 : 2 };
    return unique(elements, (each) => textOf(each)).length === 1 ? { reader, cost: cost + 10, proofs: 3 } : [];
  });
}

function claimsOf(count: Count, shape: RowsShape): Claim[] {
  const headers = Object.keys(count.page.headers).filter((header) => TOTAL_NAME.test(header));
  const inHeaders = headers.map((header): Claim => ({
    reader: { header, transforms: [{ op: 'number' }] },
    cost: 1,
    proofs: 1,
  }));
  const json = jsonOf(count.page);
  if (json === undefined) return [...inHeaders, ...claimsInMarkup(count, shape)];
  const named = envelopeOf(json).filter(
    ({ keys, value }) => typeof value === 'number' && TOTAL_NAME.test(lastName(keys)),
  );
  return [
    ...inHeaders,
    ...named.map(({ keys }) => ({
      reader: { path: pathOf(keys) },
      cost: /total/i.test(lastName(keys)) ? 0 : 1,
      proofs: PLAINLY_TOTAL.test(lastName(keys)) ? 0 : 1,
    })),
  ];
}

function holds({ reader, proofs }: Claim, counts: Count[]): boolean {
  const most = Math.max(...counts.map(({ rows }) => rows));
  const stated = readAll(
    reader,
    counts.map(({ page }) => ({ page })),
  );
  const agreeing = new Set<number>();
  for (const [at, { rows, isComplete }] of counts.entries()) {
    const total = stated[at];
    // Sites word "1 result" and "no results" differently.
    if (rows <= 1 && typeof total !== 'number' && typeof total !== 'symbol') continue;
    // The longest lists may be cut off by the site itself, which is what this check is for.
    const mayHaveMore = !isComplete || (rows === most && rows >= 10);
    if (typeof total !== 'number' || total < rows || (total > rows && !mayHaveMore)) return false;
    if (total === rows && rows > 0 && isComplete) agreeing.add(rows);
  }
  return agreeing.size >= proofs;
}

/** The total that the site states, if one number agrees with the rows of every list that was read. */
export function statedTotal(counts: Count[], shape: RowsShape): Reader | undefined {
  const complete = counts.filter(({ rows, isComplete }) => isComplete && rows > 0).sort((a, b) => b.rows - a.rows);
  const teachers = unique(complete, ({ rows }) => rows).slice(0, 2);
  const claims = teachers.flatMap((count) => cheapest(claimsOf(count, shape), READERS_TRIED));
  return cheapest(unique(claims, ({ reader }) => JSON.stringify(reader))).find((claim) => holds(claim, counts))?.reader;
}
