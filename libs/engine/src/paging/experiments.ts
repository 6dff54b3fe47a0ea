import { escapeTemplate, type JsonObject, type Page } from '#recipes';
import { endpointOf } from '../browser/requests/write-rules.js';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Route, Trial } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { onlyReadsQuestion, type HeldRequest } from '../questions/only-reads.js';
import { NOBODY, ONLY_READS, type HeldControl } from '../questions/types.js';
import { standsLikePager } from '../runtime/onward/controls.js';
import { isCount, type Change } from '../runtime/onward/positions.js';
import { rangeStatementOn } from '../runtime/onward/range.js';
import { cheapest, unique } from '../values/text.js';
import { findersOf, type Finder } from './control-readers.js';
import { FULL, heldValues, rowTexts, SMALLEST_CUT } from './rows.js';
import { hasLetters, isPagerForm, namesNoPosition, turnsOn, type Turn } from './turns.js';

/** A list's first page, and the way to it. */
interface Start {
  page: Page;
  input: JsonObject;
  route: Route;
}

/** One experiment: a control, a way to find it, and the list on which to try it. */
export interface Experiment extends Turn, Finder, Start {
  rows: number;
  /** A clearly shorter list that has the same control. There a pager brings nothing, and a filter or an order does. */
  shorter?: JsonObject;
  /** No list has a longer first page, so a page size may have cut this one. */
  isLongest?: boolean;
  /** No list is longer, and another one that has the control is exactly as long. */
  isCutAlike?: boolean;
  /** No list is longer, and a clearly shorter one lacks the control. */
  isOnlyOnLong?: boolean;
  /** Lists of several lengths have the form, and it sends no number that they share, as a second page's would be. */
  isOfEachRecord?: boolean;
}

const SECOND_CHANCES = 2;
/** Two full pages may differ in length, by a heading. */
const SEVERAL_LENGTHS = 3;

/** Every probe may fit on one page while the unfiltered list, seen on the way, does not. */
function startsOnTheWay(route: Route, { approach, task }: Study): Start[] {
  return approach.slice(0, -1).flatMap((moment) => {
    const served = moment.exchanges.findLast(
      (exchange) => exchange.kind !== 'data' && exchange.method === 'GET' && isAnswered(exchange),
    );
    if (!served) return [];
    const url = escapeTemplate(served.url);
    const there: Route =
      route.fetch.op === 'read'
        ? { ...route, lead: [{ op: 'goto', url }] }
        : { ...route, lead: [], fetch: { op: 'http', url } };
    return { page: pageOf(route.fetch.op === 'read' ? moment : served), input: { ...task.inputs }, route: there };
  });
}

function experimentsAt(start: Start, shape: RowsShape, study: Study): Experiment[] {
  const rows = rowTexts(shape, start.page).length;
  const turns = rows > 0 ? turnsOn(start.page, shape, heldValues(start.input, study)) : [];
  return turns.flatMap((turn) => findersOf(turn).map((finder) => ({ ...start, ...turn, ...finder, rows })));
}

function keyOf({ kind, reader, numbered }: Experiment): string {
  return JSON.stringify([kind, reader, numbered]);
}

/** A clearly shorter list was seen, and none of those has the control. */
function isAbsentFromShorter({ rows, shorter }: Pick<Experiment, 'rows' | 'shorter'>, lengths: number[]): boolean {
  return !shorter && lengths.some((length) => length > 0 && length < rows * FULL);
}

/** A form's values may differ from list to list, such as a record's id, and so may the way to find its button. */
function isSameControl(one: Experiment, other: Experiment): boolean {
  const makeOf = ({ caption, request }: Experiment): string =>
    JSON.stringify([caption, request!.fields.map(([name]) => name)]);
  const arePosted = [one, other].every(({ request }) => request?.method === 'POST');
  return keyOf(one) === keyOf(other) || (arePosted && makeOf(one) === makeOf(other));
}

/** What the other first pages tell of a control. `own` has the experiments on all of them. */
function compared(experiment: Experiment, own: Experiment[], lengths: number[], shape: RowsShape): Experiment {
  const { rows } = experiment;
  const alike = own.filter((other) => isSameControl(other, experiment));
  const shorter = alike.find((other) => other.rows < rows * FULL)?.input;
  const isOfThisList = ({ name, value }: Change): boolean =>
    isCount(value) && alike.some(({ changes }) => changes.some((each) => each.name === name && each.value !== value));
  const isOfEachRecord =
    experiment.kind === 'form' &&
    unique(alike.map((other) => other.rows)).length >= SEVERAL_LENGTHS &&
    experiment.positions.every(
      (position) => position.name !== experiment.element.attribs.name && isOfThisList(position),
    );
  if (!own.includes(experiment) || rows < Math.max(SMALLEST_CUT, ...lengths))
    return { ...experiment, shorter, isOfEachRecord };
  const asLong = alike.filter((other) => other.rows === rows);
  return {
    ...experiment,
    shorter,
    isOfEachRecord,
    isLongest: true,
    isCutAlike: unique(asLong, ({ page }) => rowTexts(shape, page).join()).length > 1,
    isOnlyOnLong: isAbsentFromShorter({ rows, shorter }, lengths),
  };
}

/** The experiments worth making on these first pages, likeliest first. */
export function experimentsFor(route: Route, firstPages: Trial[], shape: RowsShape, study: Study): Experiment[] {
  const own = firstPages.flatMap(({ input, pages: [page] }) =>
    page ? experimentsAt({ page, input, route }, shape, study) : [],
  );
  const lengths = firstPages.map(({ pages }) => rowTexts(shape, pages[0]).length);
  const most = Math.max(...lengths);
  const isFull = ({ rows }: Experiment): boolean => rows >= most * FULL;
  const promising = own.filter((experiment) => experiment.isPlain || isFull(experiment));
  const onTheWay = own.some(({ isPlain }) => isPlain)
    ? []
    : startsOnTheWay(route, study)
        .flatMap((start) => experimentsAt(start, shape, study))
        .filter(({ isPlain, numbered, kind }) => isPlain || (numbered && kind === 'link'))
        .map((experiment) => ({ ...experiment, cost: experiment.cost + 3 }));
  const all = cheapest([
    ...promising.filter(isFull),
    ...promising.filter((experiment) => !isFull(experiment)),
    ...onTheWay,
  ]);
  const firstTries = unique(all, keyOf);
  // A control gets a second chance on another input: the first list may end with its first page.
  const again = unique(all, (experiment) => JSON.stringify([keyOf(experiment), experiment.input])).filter(
    (experiment) => !firstTries.includes(experiment) && firstTries[0] && keyOf(experiment) === keyOf(firstTries[0]),
  );
  return [...firstTries.slice(0, 1), ...again.slice(0, SECOND_CHANCES), ...firstTries.slice(1)].map((experiment) =>
    compared(experiment, own, lengths, shape),
  );
}

/** A POST is sent as a read if it plainly turns a page, or is the pager of a search that went to the same address. */
export function needsLeave(experiment: Experiment, { approach }: Study): boolean {
  const { request, isPlain } = experiment;
  if (request?.method !== 'POST' || isPlain) return false;
  const passed = approach
    .flatMap(({ exchanges }) => exchanges)
    .filter(({ method, status }) => method === 'POST' && status > 0);
  return !isPagerForm(experiment) || !passed.some(({ url }) => endpointOf(url) === endpointOf(request.url.href));
}

/**
 * A control that short lists have too is seldom their pager, unless it is made like one and the long lists end alike.
 * A button that names no position, and stands apart from pagers or acts on picked rows, is a command, unless the list
 * shows that it is cut.
 */
export function isWorthAsking(experiment: Experiment): boolean {
  const { shorter, isCutAlike = false, kind, page, rows } = experiment;
  const saysItIsCut = (): boolean => rangeStatementOn(page, [], rows) !== undefined;
  if (experiment.isOfEachRecord) return saysItIsCut();
  if (shorter) return isCutAlike && kind === 'form' && standsLikePager(experiment) && isPagerForm(experiment);
  const isUnlikePager = !standsLikePager(experiment) || (experiment.picksRows && hasLetters(experiment));
  const isCommand = kind === 'form' && isUnlikePager && namesNoPosition(experiment);
  return !isCommand || isCutAlike || saysItIsCut();
}

/** Set if the form's button names the position itself, and the rest of the form only repeats the list's address and inputs. */
export function asPager(experiment: Experiment, lengths: number[], study: Study): HeldControl | undefined {
  const { kind, element, keepsPath, changes, positions, distance, input, rows } = experiment;
  const inputs = heldValues(input, study).flat();
  const [own, ...others] = changes.filter(
    ({ name, value }) => name === element.attribs.name || !inputs.includes(value),
  );
  const isBare = own !== undefined && others.length === 0 && own.name === element.attribs.name;
  if (kind !== 'form' || !keepsPath || distance === undefined || !isBare || !positions.includes(own)) return undefined;
  const isPageSize = lengths.filter((length) => length === rows).length > 1;
  return { role: 'pager', input, rows, marksFullPages: isAbsentFromShorter(experiment, lengths) || isPageSize };
}

/** Asks whether the request of a control only reads. If it is made like a pager, the list cannot be read without it. */
export async function hasLeave(
  experiment: Experiment,
  held: HeldRequest,
  { asker = NOBODY }: Study,
  control?: HeldControl,
): Promise<boolean> {
  const isPager = experiment.kind !== 'form' || isPagerForm(experiment);
  const shown = `The control "${experiment.caption.slice(0, 60)}" beside the list`;
  const question = onlyReadsQuestion(
    held,
    "may bring the list's next page",
    shown,
    isPager ? '' : experiment.caption.slice(0, 40),
  );
  if ((await asker.ask({ ...question, control })) === ONLY_READS) return true;
  if (isPager) throw new DeadEnd(`the list may go on behind a ${held.method} request, which may not be sent`);
  return false;
}

export function requestOf({ request }: Experiment): HeldRequest {
  const { method, url, fields } = request!;
  return { method, url: url.href, fields: fields.map(([name]) => name) };
}
