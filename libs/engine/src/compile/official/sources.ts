import { pageOf } from '../../capture/pages.js';
import { shownAddress } from '../../net/addresses.js';
import { jsonOf } from '../../runtime/json-of.js';
import { place } from '../../request/placing.js';
import { shapeOfAddress } from '../../request/shape.js';
import type { Source } from '../routes/sources.js';
import { locate, placesIn } from '../../solve/locate.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { unique } from '../../values/text.js';
import { advertisedOperations, alternatesOf, variantsOf } from './advertised.js';
import { planCalls, type Call } from './calls.js';
import { exchangeOf, type ApiClient } from './client.js';
import type { Operation } from './operation.js';

export interface OfficialSource extends Source {
  call: Call;
  /** A shorter form of the source that comes next. */
  isLean?: boolean;
}

const SOURCES_TRIED = 2;
const MISSES_NAMED = 3;
/** A form of an answer that is not this much shorter saves nothing. */
const LEAN_SHARE = 0.75;

function withoutLastSlash(address: string): string {
  return address.replace(/^([^?]*)\/(?=\?|$)/, '$1');
}

/** The call as a source if its answer has the whole sample, or else what it lacks. */
export async function sourceOf(asked: Call, study: Study, client: ApiClient): Promise<OfficialSource | string> {
  const { task, returns } = study;
  const page = await client.get(asked.url);
  if (!page) return 'gave no answer';
  if (page.status !== 200) return `answered ${page.status}`;
  // A redirect that only adds or drops a last slash would cost every call a request.
  const call = withoutLastSlash(page.url) === withoutLastSlash(asked.url) ? { ...asked, url: page.url } : asked;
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

/** The shortest form that the page offers of a list's JSON. What a site leaves out, such as facets, it need not work out. */
async function leanFormOf(full: OfficialSource, study: Study, client: ApiClient): Promise<OfficialSource | undefined> {
  if (full.call.operation || study.returns === 'record') return undefined;
  const lengthOf = ({ exchange }: Source): number => pageOf(exchange).text.length;
  const rowCount = ({ exchange, layouts }: Source): number => placesIn(layouts[0]!.shape, [pageOf(exchange)]).length;
  const forms: OfficialSource[] = [];
  for (const url of variantsOf(full.call.url, study.approach, study.task.site)) {
    const form = await sourceOf({ ...full.call, url }, study, client);
    if (typeof form === 'object' && rowCount(form) === rowCount(full)) forms.push(form);
  }
  const [shortest] = forms.sort((a, b) => lengthOf(a) - lengthOf(b));
  return shortest && lengthOf(shortest) <= lengthOf(full) * LEAN_SHARE ? { ...shortest, isLean: true } : undefined;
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
    const lean = await leanFormOf(source, study, client);
    if (lean) yield lean;
    yield source;
    if (used.push(call.operation ?? call.url) === SOURCES_TRIED) return;
  }
  if (used.length === 0 && misses.length > 0) throw new DeadEnd(unique(misses).slice(0, MISSES_NAMED).join('; '));
}
