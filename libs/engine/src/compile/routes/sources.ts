import { isAnswered, pageOf } from '../../capture/pages.js';
import type { Exchange } from '../../net/types.js';
import { place } from '../../request/placing.js';
import { shapeOf } from '../../request/shape.js';
import { locate } from '../../solve/locate.js';
import { coverage, type Layout } from '../../solve/types.js';
import type { Study } from '../../probe/study.js';
import { cheapest, unique } from '../../values/text.js';

/** A response that holds the sample. */
export interface Source {
  exchange: Exchange;
  layouts: Layout[];
  /** The site documents it as an API. */
  isOfficial?: boolean;
  /** The page asks it only for the rows after the first ones. */
  isFollowUp?: boolean;
}

const SOURCES_TRIED = 3;

/** The responses to build on: those that were asked with the inputs and hold most of the sample, JSON before markup. */
export function findSources({ approach, task, returns, bindings }: Study, atLeast: number): Source[] {
  const answered = (approach.at(-1)!.isExport ? approach.slice(-1) : approach)
    .flatMap(({ exchanges }) => exchanges)
    .filter(isAnswered)
    .reverse();
  const found = unique(answered, ({ method, url, requestBody }) => `${method} ${url} ${requestBody}`).flatMap(
    (exchange) => {
      const all = locate(pageOf(exchange), task, returns).filter((layout) => coverage(layout) >= atLeast);
      const shape = all.length > 0 && shapeOf(exchange, approach.at(-1)!.charset);
      if (!shape) return [];
      return (['map', 'select'] as const).flatMap((op) => {
        const layouts = all.filter((layout) => layout.shape.op === op && coverage(layout) === coverage(all[0]!));
        const carried = place(bindings, shape).placed.size;
        const cost = -coverage(all[0]!) + (op === 'map' ? 0 : 0.5);
        return layouts.length > 0 ? { exchange, layouts, carried, cost } : [];
      });
    },
  );
  // The unfiltered list often has the sample too, but only the site knows what its filter means.
  const most = Math.max(...found.map(({ carried }) => carried));
  return cheapest(
    found.filter(({ carried }) => carried === most),
    SOURCES_TRIED,
  );
}
