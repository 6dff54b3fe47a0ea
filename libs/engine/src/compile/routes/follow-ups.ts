import { isAnswered, pageOf } from '../../capture/pages.js';
import { withLookups } from '../inputs/bind.js';
import { jsonOf } from '../../page/json-documents.js';
import type { Trial } from '../../probe/prober.js';
import { place } from '../../request/placing.js';
import { httpStepOf, shapeOf, type Part } from '../../request/shape.js';
import { locate } from '../../solve/locate.js';
import { coverage } from '../../solve/types.js';
import type { Study } from '../../probe/study.js';
import { asText } from '../../values/text.js';
import type { Source } from './sources.js';

const PARTS_TRIED = 4;

/** What might turn a request for a later page into one for the first. */
function rewinds(part: Part): (string | null)[] {
  return /^\d{1,4}$/.test(part.value) ? [part.value === '2' ? '1' : '0'] : [null];
}

/** A page that comes with its first rows and fetches the rest has an API, which usually gives the first rows too. */
export async function followUpSource(proof: Trial, atLeast: number, study: Study): Promise<Source | undefined> {
  const { bindings, task, prober, returns } = study;
  const later = proof.exchanges.findLast(
    (exchange) => exchange.kind === 'data' && isAnswered(exchange) && jsonOf(pageOf(exchange)) !== undefined,
  );
  const shape = later && shapeOf(later);
  if (!shape) return undefined;
  const variables = bindings.map((binding) => {
    const given = asText(proof.input[binding.input]);
    return { ...binding, sent: binding.lookup?.choices[given] ?? given };
  });
  const { templates, placed } = place(variables, shape);
  if (placed.size < variables.length) return undefined;

  const free = shape.parts.filter((part) => !templates.has(part) && ['query', 'form', 'json'].includes(part.place));
  for (const [part, first] of free
    .slice(-PARTS_TRIED)
    .reverse()
    .flatMap((each) => rewinds(each).map((value) => [each, value] as const))) {
    const fetch = httpStepOf(shape, task.site, (each) =>
      each === part ? first : each.place === 'header' ? null : templates.get(each),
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
