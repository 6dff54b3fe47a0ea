import type { Page, Reader } from '#recipes';
import { htmlReaders } from '../html/readers.js';
import { jsonOf } from '../json/documents.js';
import { envelopeOf, lastName, pathOf } from '../json/leaves.js';
import { cheapest, unique } from '../values/text.js';
import { readAll } from './choose-reader.js';
import type { Hypothesis } from './types.js';

/** A list's first page, and how many rows were read from all of its pages that were seen. */
export interface Count {
  page: Page;
  rows: number;
  isComplete: boolean;
}

const TOTAL_NAME = /total|count|found|hits|matches|results?$/i;
const TOTAL_WORD = /total|count|found|result|match|record|row|item|entr(y|ies)|\bof\b/i;
const READERS_TRIED = 60;

function proposals({ page, rows }: Count): Hypothesis[] {
  const headers = Object.keys(page.headers).filter((header) => TOTAL_NAME.test(header));
  const inHeaders = headers.map((header): Hypothesis => ({
    reader: { header, transforms: [{ op: 'number' }] },
    cost: 1,
  }));
  const json = jsonOf(page);
  if (json === undefined)
    return [...inHeaders, ...htmlReaders({ page }, 'total count', rows).filter(({ reader }) => !reader.attribute)];
  const named = envelopeOf(json).filter(
    ({ keys, value }) => typeof value === 'number' && TOTAL_NAME.test(lastName(keys)),
  );
  return [
    ...inHeaders,
    ...named.map(({ keys }) => ({ reader: { path: pathOf(keys) }, cost: /total/i.test(lastName(keys)) ? 0 : 1 })),
  ];
}

/** The total that the site states, if one number agrees with the rows of every list that was read. */
export function statedTotal(counts: Count[]): Reader | undefined {
  const filled = counts.filter(({ rows }) => rows > 0);
  const most = Math.max(...filled.map(({ rows }) => rows));
  const complete = filled.filter(({ isComplete }) => isComplete).sort((a, b) => b.rows - a.rows);
  const teachers = unique(complete, ({ rows }) => rows).slice(0, 2);
  const hypotheses = unique(
    teachers.flatMap((count) => cheapest(proposals(count), READERS_TRIED)),
    ({ reader }) => JSON.stringify(reader),
  );
  return cheapest(hypotheses).find(({ reader }) => {
    const stated = readAll(
      reader,
      counts.map(({ page }) => ({ page })),
    );
    const agreeing = new Set<number>();
    for (const [at, { rows, isComplete }] of counts.entries()) {
      const total = stated[at];
      // Sites word "1 result" and "no results" differently.
      if (typeof total !== 'number' && rows <= 1 && typeof total !== 'symbol') continue;
      // The longest lists may be cut off by the site itself, which is what this check is for.
      const mayHaveMore = !isComplete || (rows === most && rows >= 10);
      if (typeof total !== 'number' || total < rows || (total > rows && !mayHaveMore)) return false;
      if (total === rows && rows > 0) agreeing.add(rows);
    }
    const isNamed = reader.path !== undefined || reader.header !== undefined || TOTAL_WORD.test(JSON.stringify(reader));
    const isPerPage = counts.some(({ isComplete, rows }, at) => !isComplete && stated[at] === rows);
    return !isPerPage && agreeing.size >= (isNamed ? Math.min(2, teachers.length) : 3) && agreeing.size > 0;
  })?.reader;
}
