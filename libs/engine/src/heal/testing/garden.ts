import type { Json, JsonObject, Step, ToolDefinition } from '#recipes';
import { plants, type Plant } from '../../stages/testing/nursery.js';
import type { BuildContext } from '../../spec/types.js';
import { withChecks } from '../../verify/learn-checks.js';
import type { Engine } from '../../runtime/engine.js';
import { startSite, toolAt, type Visit } from '../../runtime/testing/site.js';

export type Draw = (visit: Visit, stock: Plant[]) => unknown;

export const EXAMPLES = [{ bed: 'Border' }, { bed: 'Pond' }, { bed: 'Shade' }];

/** Like many sites, it lists everything when it is not told a bed. */
export const ofBed = (stock: Plant[], bed?: string) => stock.filter((plant) => !bed || plant.bed === bed);

/** A site whose look and stock a test may change, and a hand-written tool on it with its checks learned. */
export async function startGarden(engine: Engine, draw: Draw, steps: Step[], changes: Partial<ToolDefinition> = {}) {
  const state = { draw, stock: plants.map((plant) => ({ ...plant })) };
  const site = await startSite({ '*': (visit) => state.draw(visit, state.stock) });
  const { network, signal } = site.access;
  const context: BuildContext = { engine, network, signal, report: () => undefined };
  const reading = steps.findLast((step) => step.op === 'map' || step.op === 'select')!;
  const typeOf = (name: string): Json => ({ type: [name === 'price' ? 'number' : 'string', 'null'] });
  const properties = Object.fromEntries(Object.keys(reading.fields).map((name) => [name, typeOf(name)]));
  const written = toolAt(
    site,
    { strategy: reading.op === 'map' ? 'http_replay' : 'html_fetch', steps },
    {
      summary: 'List the plants in a given bed.',
      inputSchema: { type: 'object', properties: { bed: { type: 'string' } }, required: ['bed'] },
      outputSchema: { type: 'array', items: { type: 'object', properties } },
      examples: EXAMPLES,
      ...changes,
    },
  );
  const tool = await withChecks(written, [], context);
  const loaded = engine.load(tool);
  const call = (input: JsonObject, limit?: number) => loaded.call(input, { network, signal, limit });
  return { state, site, context, tool, call };
}
