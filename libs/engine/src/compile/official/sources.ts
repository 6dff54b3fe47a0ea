import { pageOf } from '../../capture/pages.js';
import { shownAddress } from '../../net/addresses.js';
import { jsonOf } from '../json/documents.js';
import { place } from '../request/placing.js';
import { shapeOfAddress } from '../request/shape.js';
import type { Source } from '../routes/sources.js';
import { locate } from '../rows/locate.js';
import { DeadEnd, type Study } from '../study.js';
import { unique } from '../values/text.js';
import { advertisedOperations, alternatesOf } from './advertised.js';
import { planCalls, type Call } from './calls.js';
import { exchangeOf, type ApiClient } from './client.js';
import type { Operation } from './operation.js';

export interface OfficialSource extends Source {
  call: Call;
}

const SOURCES_TRIED = 2;
const MISSES_NAMED = 3;

/** The call as a source if its answer has the whole sample, or else what it lacks. */
export async function sourceOf(call: Call, study: Study, client: ApiClient): Promise<OfficialSource | string> {
  const { task, returns } = study;
  const page = await client.get(call.url);
  if (!page) return 'gave no answer';
  if (page.status !== 200) return `answered ${page.status}`;
  const exchange = exchangeOf(call.url, page);
  if (jsonOf(pageOf(exchange)) === undefined) return 'gave no JSON';
  const found = locate(pageOf(exchange), task, returns).filter(
    ({ sightings }) => sightings.length === task.sample.length,
  );
  const layouts = found.filter(({ fields }) => fields.length === task.fields.length);
  if (layouts.length > 0) return { exchange, layouts, isOfficial: true, call };
  const lacking = task.fields.filter((field) => !found[0]?.fields.includes(field));
  return found[0] ? `lacks the sample's ${lacking.map((field) => `"${field}"`).join(', ')}` : 'lacks the sample';
}

async function* callsToTry(study: Study, client: ApiClient, given?: Operation[]): AsyncGenerator<Call> {
  const { approach, task, bindings } = study;
  const planned = (operations: Operation[]): Call[] => {
    const calls = planCalls(operations, study, approach.at(-1)!.url);
    if (operations.length > 0 && calls.length === 0)
      throw new DeadEnd(`none of its ${operations.length} GET operations has parameters that fit the inputs`);
    return calls;
  };
  if (given) return yield* planned(given);
  for (const url of alternatesOf(approach, task.site))
    if (place(bindings, shapeOfAddress(url)).placed.size === bindings.length) yield { url, bindings };
  yield* planned(await advertisedOperations(approach, task.site, client));
}

/**
 * The calls of the site's API that give the sample: of the description that the user gave, or else of what the site
 * advertises. The next one is looked for only when it is asked for.
 */
export async function* officialSources(
  study: Study,
  client: ApiClient,
  given?: Operation[],
): AsyncGenerator<OfficialSource> {
  const used: (Operation | string)[] = [];
  const misses: string[] = [];
  for await (const call of callsToTry(study, client, given)) {
    if (used.includes(call.operation ?? call.url)) continue;
    const source = await sourceOf(call, study, client);
    if (typeof source === 'string') {
      misses.push(`${shownAddress(call.url)} ${source}`);
      continue;
    }
    yield source;
    if (used.push(call.operation ?? call.url) === SOURCES_TRIED) return;
  }
  if (used.length === 0 && misses.length > 0) throw new DeadEnd(unique(misses).slice(0, MISSES_NAMED).join('; '));
}
