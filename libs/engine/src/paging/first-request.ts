import type { Page } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Exchange } from '../net/types.js';
import type { HttpRoute } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { shapeOf } from '../request/shape.js';
import { beforeTurns, leadsOn } from './captured-turns.js';
import { namesPosition, type Reset, resetsOf } from './resets.js';
import { heldValues, rowTexts } from './rows.js';

const ROWS_COMPARED = 4;
const SAME_LIKENESS = 0.9;
const CLEARLY_MORE_ALIKE = 0.15;

/** From 0 to 1: how well the first rows that are shown are each matched by one row of an answer, in any form. */
function likeness(shown: string[], answered: string[]): number {
  const piecesOf = (row: string): Set<string> => new Set(row.toLowerCase().match(/\p{L}+|\d+/gu));
  const [ours, theirs] = [shown.slice(0, ROWS_COMPARED).map(piecesOf), answered.map(piecesOf)];
  const isLabel = (piece: string): boolean => ours.length > 1 && ours.every((row) => row.has(piece));
  const shares = ours.map((row) => {
    const own = [...row].filter((piece) => !isLabel(piece));
    const most = theirs.reduce((best, other) => Math.max(best, own.filter((piece) => other.has(piece)).length), 0);
    return most / Math.max(1, own.length);
  });
  return shares.reduce((sum, share) => sum + share, 0) / Math.max(1, shares.length);
}

function withReset(route: HttpRoute, reset: Reset): HttpRoute {
  const rewritten: HttpRoute['rewritten'] = (changes) => route.rewritten(new Map([...reset, ...changes]));
  return { ...route, rewritten, fetch: rewritten(new Map()) };
}

const inputsUsedBy = ({ fetch }: HttpRoute): number => JSON.stringify(fetch).split('{{input.').length - 1;

/** The request for the list's first page. `shown` are the rows that a browser shows first, if one was there. */
export async function firstPageByRequest(
  route: HttpRoute,
  source: Exchange,
  shape: RowsShape,
  shown: string[] | undefined,
  study: Study,
): Promise<HttpRoute> {
  const { approach, prober, task } = study;
  const held = heldValues(task.inputs, study).flat();
  const resets = resetsOf(shapeOf(source)?.parts ?? [], held);
  const answerOf = async (of: HttpRoute): Promise<Page | undefined> => (await prober.observe(of, task.inputs)).pages[0];
  const own = (await answerOf(route))!;
  const rewound = async (tried: Reset[], isFirst: (rows: string[]) => boolean): Promise<HttpRoute | undefined> => {
    for (const earlier of tried.map((reset) => withReset(route, reset))) {
      const page = inputsUsedBy(earlier) === inputsUsedBy(route) ? await answerOf(earlier) : undefined;
      if (page && leadsOn(shape, page, own) && isFirst(rowTexts(shape, page))) return earlier;
    }
    return undefined;
  };

  if (shown) {
    const fit = likeness(shown, rowTexts(shape, own));
    if (fit > SAME_LIKENESS) return route;
    return (await rewound(resets, (rows) => likeness(shown, rows) > fit + CLEARLY_MORE_ALIKE)) ?? route;
  }
  // No other page was seen, so only a parameter's name speaks for an earlier one.
  if (beforeTurns(approach, shape, held) === approach.length - 1) {
    return (await rewound(resets.filter(namesPosition), () => true)) ?? route;
  }
  const captured = new Set(approach.map((moment) => rowTexts(shape, pageOf(moment)).join()));
  const first = await rewound(resets, (rows) => captured.has(rows.join()));
  if (!first) throw new DeadEnd("the sample is on a later page, and no request gives the list's first page");
  return first;
}
