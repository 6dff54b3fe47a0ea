import type { HttpStep, JsonObject, Step } from '#recipes';
import { Prober, type HttpRoute } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import type { Asker } from '../../questions/types.js';
import { httpStepOf, partId, shapeOfAddress } from '../../request/shape.js';
import { startEngine, startSite } from '../../runtime/testing/site.js';
import type { RowsShape } from '../../solve/types.js';
import { pageByControl } from '../by-control.js';

export const SIZE = 4;
export const SHELVES: Record<string, number> = { short: 2, middle: 7, long: 23, exact: 8 };
const ROWS: RowsShape = { op: 'select', rows: 'li' };

export const itemsOf = (shelf = '') => Array.from({ length: SHELVES[shelf] ?? 0 }, (_, at) => `${shelf[0]}${101 + at}`);
export const listOf = (items: string[]) => `<ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;

/** A site, with what the paging experiments need to study it. `address` asks for the shelf "middle". */
export async function startStudy(routes: Parameters<typeof startSite>[0], address = '/?s=middle', asker?: Asker) {
  const site = await startSite(routes);
  const engine = startEngine();
  const prober = new Prober({ engine, ...site.access, report: () => undefined }, site.access, undefined);
  const study = {
    task: { inputs: { shelf: 'middle' } },
    bindings: [],
    approach: [],
    prober,
    asker,
  } as unknown as Study;

  const shape = shapeOfAddress(site.origin + address);
  const rewritten: HttpRoute['rewritten'] = (changes) => {
    const set = new Map([...changes].map(([part, template]) => [partId(part), template]));
    const added = [...changes.keys()].filter((part) => !shape.parts.some((own) => partId(own) === partId(part)));
    return httpStepOf({ ...shape, parts: [...shape.parts, ...added] }, site.origin, (part) =>
      part.value === 'middle' ? '{{input.shelf}}' : set.get(partId(part)),
    );
  };
  const fetch = rewritten(new Map());
  const route: HttpRoute = {
    strategy: 'html_fetch',
    lead: [],
    fetch,
    carries: ['shelf'],
    tokens: new Map(),
    rewritten,
  };
  const firstPages = await prober.observeAll(route, [{ shelf: 'middle' }, { shelf: 'short' }, { shelf: 'long' }]);
  const lists = { route, firstPages, unmatched: await prober.observeAll(route, [{ shelf: 'none' }]) };

  const read = async (step: HttpStep, input: JsonObject, rows = ROWS) => {
    const reading: Step = { ...rows, fields: { item: rows.op === 'map' ? '$' : {} } };
    const result = await engine.run({ strategy: 'html_fetch', steps: [step, reading] }, { ...site.access, input });
    return result.rows.map(({ item }) => item);
  };
  const learn = async () => (await pageByControl(lists, ROWS, study)).fetch;
  return { site, study, lists, read, learn };
}
