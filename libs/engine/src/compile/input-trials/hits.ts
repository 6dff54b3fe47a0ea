import { isDeepStrictEqual } from 'node:util';
import type { Page, Place, Reader, Step } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import type { Exchange } from '../../net/types.js';
import { pageByControl } from '../../paging/by-control.js';
import { pageByParameter } from '../../paging/by-request.js';
import type { HttpRoute, Trial } from '../../probe/prober.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import { place } from '../../request/placing.js';
import { isSameEndpoint, shapeOf, shapeOfAddress } from '../../request/shape.js';
import { texts } from '../../solve/narrowing.js';
import type { RowsStep } from '../../solve/reading.js';
import { asText, sameText, unique } from '../../values/text.js';
import { httpRoutes } from '../routes/http-routes.js';
import { readChoices } from '../inputs/choices.js';
import { choicesOfData } from '../inputs/data-choices.js';
import { formCharsetOf } from '../inputs/form-charset.js';
import { linksOf } from '../inputs/links.js';
import { identifyingPart, linkedRows } from '../inputs/row-choices.js';
import { lookupOf, rowOf, type Telling, tellingOf, untoldHits } from './telling-hits.js';
import { holds } from '../inputs/written-forms.js';
import { shortened } from '../inputs/sought.js';
import { unmatchedInputs } from '../../values/unmatched.js';
import { variedInput } from '../../spec/inputs.js';
import { isPagingName } from '../../lexicon/parameters.js';

/** A search that has been made again outside the browser: for the example, and then for ever less of it. */
interface Search {
  route: HttpRoute;
  trials: Trial[];
}

/** The last request before the click that has the example, by the least that gives an answer which `fits`. */
async function searchAgain(
  typed: Binding,
  sent: Exchange[],
  fits: (page: Page) => boolean,
  study: Study,
): Promise<Search | undefined> {
  const { prober, task, approach } = study;
  const asked = sent.findLast((exchange) => isAnswered(exchange) && fits(pageOf(exchange)));
  // Made from a later page, the search would miss the hits before it.
  const positionOf = (exchange: Exchange): string =>
    JSON.stringify(shapeOf(exchange)?.parts.filter(({ name }) => isPagingName(name)));
  if (asked && sent.some((other) => isSameEndpoint(other, asked) && positionOf(other) !== positionOf(asked)))
    return undefined;
  const bindings = [typed, ...study.bindings.filter(({ input }) => input !== typed.input)];
  const routes = asked && shapeOf(asked, formCharsetOf(approach)) ? httpRoutes(asked, { ...study, bindings }, []) : [];
  for (const route of routes.filter(({ carries }) => carries.includes(typed.input))) {
    const example = await prober.observe(route, task.inputs);
    if (!example.pages[0] || !fits(example.pages[0])) continue;
    const isNumber = typeof task.inputs[typed.input] === 'number';
    const wider = shortened(typed.sent).map((text) => ({
      ...task.inputs,
      [typed.input]: isNumber ? Number(text) : text,
    }));
    const trials = await prober.observeAll(route, wider);
    return {
      route,
      trials: [example, ...trials.filter(({ pages: [page] }) => page && isAtPathOf(page, example.pages[0]!))],
    };
  }
  return undefined;
}

function isAtPathOf(page: Page, model: Page): boolean {
  const hasMoved = ({ url, requestedUrl }: Page): boolean => new URL(url).pathname !== new URL(requestedUrl).pathname;
  return hasMoved(page) === hasMoved(model);
}

/** Every hit is read, since the one that is meant may be on a later page, and so may its twin. */
async function stepsOf({ route, trials }: Search, hits: RowsStep, study: Study): Promise<Step[]> {
  const lists = { route, firstPages: trials, unmatched: [] };
  const unasked = { ...study, approach: [], asker: undefined };
  const paged = await (hits.op === 'select' ? pageByControl : pageByParameter)(lists, hits, unasked).catch(
    (error: unknown) => {
      if (!(error instanceof DeadEnd)) throw error;
      return route;
    },
  );
  const [{ url, requestedUrl }] = trials[0]!.pages as [Page];
  const what = 'all hits of the search';
  const isAtSearch: Step[] = url === requestedUrl ? [{ op: 'expect', samePath: true, what }] : [];
  // Where no paging was learned, none has broken: the key is too wide, and no heal would mend that.
  const isWhole: Step = isDeepStrictEqual(paged.fetch, route.fetch)
    ? {
        op: 'expect',
        complete: true,
        otherwise: 'invalid_input',
        what: 'one page of hits (an input with more does not name one record)',
      }
    : { op: 'expect', complete: true, what };
  return [...paged.lead, paged.fetch, ...isAtSearch, isWhole, hits];
}

/** The hit's whole address, and its id for a page that fetches its record by script. */
async function bindLinkedHit(
  typed: Binding,
  at: number,
  href: string,
  sent: Exchange[],
  study: Study,
): Promise<Binding[] | undefined> {
  const hasLink = (page: Page): boolean => linksOf(page).some(({ url }) => url.href === href);
  const search = await searchAgain(typed, sent, hasLink, study);
  if (!search) return undefined;
  const found = search.trials.map(({ pages }) => pages[0]!);
  const nonsense = unmatchedInputs(study.task.inputs).filter(
    (input) => variedInput(input, study.task.inputs) === typed.input,
  );
  const strays = (await study.prober.observeAll(search.route, nonsense)).flatMap((trial) => trial.pages);
  const pages = [...found, ...strays, ...study.approach.slice(0, at - 1).map(pageOf)];
  const row = rowOf(href, found[0]!, pages, typed.sent);
  const rows = row && linkedRows(row, href, pages);
  if (!rows) return undefined;
  const path = (address: string): string => address.replace(/[?#].*/, '');
  const id = identifyingPart(href, texts(rows.link, rows.places));
  // A link may carry the search's words along, to have them marked.
  const isHit = (address = ''): boolean => address === href || (id?.place === 'path' && path(address) === path(href));
  const linking = rows.places.filter((each) => isHit(texts(rows.link, [each])[0]));
  const own = linking.filter(({ page }) => found.includes(page));
  // What a search for nonsense has too is a tab or a menu, and no hit.
  const isFurniture = linking.some(({ page }) => strays.includes(page));
  const isSpelled = id ? id.value === typed.sent : shapeOfAddress(href).parts.some(({ value }) => value === typed.sent);
  if (own.length === 0 || isFurniture || isSpelled) return undefined;
  const rowsOn = (page: Page): Place[] => rows.places.filter((each) => each.page === page);
  const findsSeveral = found.some((page) => unique(texts(rows.link, rowsOn(page))).length > 1);
  // Where nothing shows the input, its only hit is the one meant only if the search takes no part for the whole.
  const isExact = found.length > 1 && own.length === 1 && !findsSeveral;
  const telling: Telling | undefined =
    (await tellingOf(typed, own, rows.places, rows.link, pageOf(study.approach[at]!), study)) ??
    (isExact ? { search: 'only', label: rows.link, alternatives: [] } : undefined);
  // The click alone would open whichever hit stands in that place.
  if (!telling && findsSeveral) throw untoldHits(typed);
  if (!telling) return undefined;

  const { input } = typed;
  const { label, opening, alternatives } = telling;
  const hits = (value: Reader): RowsStep => ({
    ...rows.choicesBy(label ?? value, value),
    ...(opening && { fields: { value }, locals: { address: rows.link } }),
  });
  const leading = (await stepsOf(search, hits(rows.link), study)).slice(0, -1);
  const binding = (as: string, value: Reader, sentAs: string): Binding => ({
    input,
    placeholder: `vars.${as}`,
    sent: sentAs,
    isWholeOnly: true,
    alternatives: unique(alternatives).filter((each) => !sameText(each, typed.sent)),
    lookup: lookupOf(input, as, telling, [...leading, hits(value), ...(opening ? [opening] : [])]),
  });
  const byAddress = { ...binding(input, rows.link, href), isAddress: true };
  return id ? [byAddress, { ...binding(`${input}_id`, rows.partOf(id), id.value), parameter: id.name }] : [byAddress];
}

/** The hits came as data, and a script opened one by its id. */
async function bindHitInData(typed: Binding, at: number, study: Study): Promise<Binding[] | undefined> {
  const data = choicesOfData(typed.sent, study.approach, at);
  const fits = (page: Page): boolean => readChoices(data!.step, page)[typed.sent] === data!.sent;
  const search = data && (await searchAgain(typed, [data.exchange], fits, study));
  if (!search) return undefined;
  const labels = search.trials.flatMap(({ pages }) => Object.keys(readChoices(data.step, pages[0]!)));
  const { input } = typed;
  const lookup = lookupOf(input, input, { search: 'equal' }, await stepsOf(search, data.step, study));
  const alternatives = unique(labels).filter((label) => label !== typed.sent);
  return [{ input, placeholder: `vars.${input}`, sent: data.sent, isWholeOnly: true, alternatives, lookup }];
}

async function bindHit(input: string, study: Study): Promise<Binding[] | undefined> {
  const { approach, task } = study;
  const typed: Binding = { input, placeholder: `input.${input}`, sent: asText(task.inputs[input]), alternatives: [] };
  const isAskedBy = (exchange: Exchange): boolean =>
    (shapeOf(exchange, formCharsetOf(approach))?.parts ?? []).some(
      (part) => !['path', 'header'].includes(part.place) && holds(part.value, typed.sent),
    );
  const searched = approach.findIndex(({ exchanges }) => exchanges.some(isAskedBy));
  const pathAt = (at: number): string => approach[at]!.url.replace(/\?[^#]*/, '');
  const opens = (at: number): boolean => {
    const { action, control, exchanges } = approach[at]!;
    const leadsAway = control?.href !== undefined && pathAt(at) !== pathAt(at - 1);
    return action.op === 'click' && (leadsAway || (exchanges.length > 0 && !exchanges.some(isAskedBy)));
  };
  const at = approach.findIndex((_, index) => searched >= 0 && index > searched && opens(index));
  if (at < 0) return undefined;
  const href = approach[at]!.control?.href;
  const address = href && URL.canParse(href) ? shapeOfAddress(href) : undefined;
  const path = address && { ...address, parts: address.parts.filter((part) => part.place === 'path') };
  // An address that spells the input needs no search.
  const direct = study.bindings.filter((binding) => binding.input === input && !binding.lookup);
  if (path && place(direct, path).placed.size > 0) return undefined;
  const sent = approach.slice(searched, at).flatMap(({ exchanges }) => exchanges);
  return (address && (await bindLinkedHit(typed, at, href!, sent, study))) ?? bindHitInData(typed, at, study);
}

/** The bindings, where an input that was searched for and whose hit was then opened stands for that hit. */
export async function withHitsOpened(study: Study): Promise<Binding[]> {
  const { task, approach, bindings } = study;
  const isTyped = (example: string): boolean =>
    approach.some(({ action }) => action.op === 'fill' && holds(action.value, example));
  for (const [input, example] of Object.entries(task.inputs)) {
    const own = bindings.filter((binding) => binding.input === input);
    const isKey = (typeof example === 'string' || typeof example === 'number') && !task.optional?.includes(input);
    const startsWithSearch = shapeOfAddress(approach[0]!.url).parts.some(
      ({ place: where, value }) => where === 'query' && value === asText(example),
    );
    const hit = isKey && (isTyped(asText(example)) || startsWithSearch) ? await bindHit(input, study) : undefined;
    if (!hit) continue;
    hit[0]!.alternatives = unique([
      ...hit[0]!.alternatives,
      ...own.flatMap((each) => (each.lookup ? each.alternatives : [])),
    ]);
    return [...bindings.filter((binding) => !own.includes(binding)), ...hit];
  }
  return bindings;
}
