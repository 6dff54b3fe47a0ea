import { isAnswered, pageOf } from '../../capture/pages.js';
import { withLookups } from '../inputs/bind.js';
import { jsonOf } from '../../runtime/json-of.js';
import { resetsOf } from '../../paging/resets.js';
import type { Trial } from '../../probe/prober.js';
import { place } from '../../request/placing.js';
import { httpStepOf, shapeOf } from '../../request/shape.js';
import { locate } from '../../solve/locate.js';
import { coverage } from '../../solve/types.js';
import type { Study } from '../../probe/study.js';
import { sentFor } from '../../request/binding.js';
import type { Source } from './sources.js';

/** A page that comes with its first rows and fetches the rest has an API, which usually gives the first rows too. */
export async function followUpSource(proof: Trial, atLeast: number, study: Study): Promise<Source | undefined> {
  const { bindings, task, prober, returns } = study;
  const later = proof.exchanges.findLast(
    (exchange) => exchange.kind === 'data' && isAnswered(exchange) && jsonOf(pageOf(exchange)) !== undefined,
  );
  const shape = later && shapeOf(later);
  if (!shape) return undefined;
  const variables = bindings.map((binding) => ({ ...binding, sent: sentFor(binding, proof.input) ?? binding.sent }));
  const { templates, placed } = place(variables, shape);
  const carried = variables.filter((each) => placed.has(each)).map(({ input }) => input);
  if (variables.some(({ input }) => !carried.includes(input))) return undefined;

  const free = shape.parts.filter((part) => !templates.has(part));
  for (const reset of resetsOf(free, [])) {
    const fetch = httpStepOf(shape, task.site, (part) =>
      reset.has(part) ? reset.get(part) : part.place === 'header' ? null : templates.get(part),
    );
    const lead = withLookups([fetch], bindings).slice(0, -1);
    const { pages, exchanges } = await prober.observe(
      { strategy: 'http_replay', lead, fetch, carries: [] },
      task.inputs,
    );
    const layouts = pages[0] ? locate(pages[0], task, returns).filter((layout) => coverage(layout) >= atLeast) : [];
    if (layouts.length > 0) return { exchange: { ...exchanges.at(-1)!, kind: 'data' }, layouts, isFollowUp: true };
  }
  return undefined;
}
