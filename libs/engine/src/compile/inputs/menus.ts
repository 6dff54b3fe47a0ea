import { escapePattern, percentDecoded, selectAll, textOf, type Page, type Reader, type SelectStep } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import { mayChangeSomething } from '../../net/safety.js';
import { contains, lineage } from '../../page/dom.js';
import { templateOfText } from '../../request/placing.js';
import { partId, shapeOf, shapeOfAddress, type Part } from '../../request/shape.js';
import { formsOf } from '../../request/spellings.js';
import { bestReader } from '../../solve/fields.js';
import type { Task } from '../../spec/task.js';
import { isIsoDay } from '../../values/days.js';
import { asText, cheapest, unique } from '../../values/text.js';
import { readChoices, selectorOfMenu, type Choices } from './choices.js';
import { linksOf, onlyDifference, partReader, type Link } from './links.js';
import { servingOf, type Offer } from './offers.js';

/** What tells the addresses of a menu's entries apart. */
interface Key {
  reader: Reader;
  /** As the example's address has it. */
  sent: string;
  parameter: string;
}

const MENUS_TRIED = 4;
const LEVELS_OF_AN_ENTRY = 3;

const segmentsOf = ({ pathname }: URL): string[] => pathname.replace(/\/$/, '').split('/').slice(1);

function sharedLength(ours: string[], theirs: string[]): number {
  const at = ours.findIndex((segment, index) => segment !== theirs[index]);
  return at < 0 ? ours.length : at;
}

/** The most that more than half of them reach. */
function reachedByMost(lengths: number[]): number {
  return lengths.toSorted((a, b) => b - a)[Math.floor(lengths.length / 2)]!;
}

/** The segments between the start and the end that most entries share. Entries without those lead to other kinds of pages. */
function keyInPath(own: URL, others: URL[]): Key | undefined {
  const ours = segmentsOf(own);
  // A trail to the page lists what lies above it.
  const theirs = others.map(segmentsOf).filter((each) => sharedLength(each, ours) < each.length);
  if (theirs.length === 0 || ours.length === 0) return undefined;
  const start = Math.min(reachedByMost(theirs.map((each) => sharedLength(ours, each))), ours.length - 1);
  const rest = ours.slice(start + 1).reverse();
  const end = ours.length - reachedByMost(theirs.map((each) => sharedLength(rest, each.toReversed())));
  const written = (segments: string[]): string => escapePattern(segments.map((each) => `/${each}`).join(''));
  const pattern = `^[^/]+//[^/]+${written(ours.slice(0, start))}/([^?#]+?)${written(ours.slice(end))}/?(?:[?#]|$)`;
  return {
    reader: { attribute: 'href', transforms: [{ op: 'url' }, { op: 'pattern', pattern }, { op: 'decode' }] },
    sent: percentDecoded(ours.slice(start, end).join('/')),
    parameter: String(start),
  };
}

function keyOf(own: URL, others: URL[]): Key | undefined {
  const differences = others.flatMap((other) => onlyDifference(own, other) ?? []);
  const part = shapeOfAddress(own.href).parts.find(
    (each) =>
      each.place !== 'path' && differences.filter((other) => partId(other) === partId(each)).length * 2 > others.length,
  );
  return part ? { reader: partReader(part), sent: part.value, parameter: part.name } : keyInPath(own, others);
}

/** The address may have more parameters than the link, such as an order. */
function leadsTo({ url, element }: Link, address: URL): boolean {
  const { parts } = shapeOfAddress(address.href);
  const isThere = (part: Part): boolean =>
    parts.some((each) => partId(each) === partId(part) && each.value === part.value);
  const isSamePage = url.origin === address.origin && url.pathname === address.pathname;
  return isSamePage && !/^#?$/.test(element.attribs.href!) && shapeOfAddress(url.href).parts.every(isThere);
}

/** The address tells the example by a spelling of it alone, so it can be made for names that no menu lists. */
function isSpelledOut(example: string, own: URL, others: URL[]): boolean {
  const forms = formsOf(example);
  const spelled = shapeOfAddress(own.href).parts.filter(({ value }) => forms.has(value));
  const differences = others.flatMap((other) => onlyDifference(own, other) ?? []);
  return spelled.some((part) => differences.some((other) => partId(other) === partId(part)));
}

function choicesBeside(own: Link, example: string, page: Page): Choices | undefined {
  const rows = selectorOfMenu(own.element, page);
  const entries = new Set(selectAll(rows, page.html));
  const others = linksOf(page)
    .filter(({ element, url }) => entries.has(element) && url.origin === own.url.origin && url.href !== own.url.href)
    .map(({ url }) => url);
  const key = isSpelledOut(example, own.url, others) ? undefined : keyOf(own.url, others);
  if (!key || formsOf(example).has(key.sent)) return undefined;
  const places = [...entries].map((element) => ({ page, nodes: [element] }));
  const label = bestReader('label', [{ place: { page, nodes: [own.element] }, value: example }], places)?.reader;
  if (!label) return undefined;
  const where: SelectStep['where'] = [{ field: 'value', is: 'filled' }];
  const step: SelectStep = { op: 'select', rows, fields: { label, value: key.reader }, where };
  const values = readChoices(step, page);
  const isChoice = values[example] === key.sent && unique(Object.values(values)).length > 1;
  const mayWrite = Object.entries(values).some(([text, value]) =>
    mayChangeSomething(new URL(`/${encodeURI(value)}`, own.url.origin), text),
  );
  return isChoice && !mayWrite ? { values, sent: key.sent, parameter: key.parameter, step } : undefined;
}

/** Whether the value was entered, or sent to the site. */
export function wasSent(example: string, moments: Moment[]): boolean {
  const texts = moments.flatMap(({ action, url, exchanges }) => [
    ...(action.op === 'fill' || action.op === 'choose' ? [action.value] : []),
    ...[...(URL.canParse(url) ? [shapeOfAddress(url)] : []), ...exchanges.map((each) => shapeOf(each))]
      .filter((shape) => shape?.origin === new URL(moments[0]!.url).origin)
      .flatMap((shape) => shape!.parts.flatMap(({ place, value }) => (place === 'header' ? [] : value))),
  ]);
  return texts.some((text) => templateOfText(text, [{ placeholder: '', sent: example }]).placed.length > 0);
}

/** The input's example, if it is a name that was neither entered nor sent. */
function unsentName(input: string, { inputs }: Task, moments: Moment[]): string | undefined {
  const example = inputs[input];
  if (typeof example !== 'string' || isIsoDay(example) || !URL.canParse(moments[0]?.url ?? '')) return undefined;
  return wasSent(example, moments) ? undefined : example;
}

/**
 * A task may start on the example's own page, so that no click shows how the site knows it. A link to that page with the
 * example as its caption shows it as well, and the links beside it are the other choices.
 */
export function offerOfMenu(input: string, task: Task, moments: Moment[], elsewhere: Moment[]): Offer | undefined {
  const example = unsentName(input, task, moments);
  if (!example) return undefined;
  const otherInputs = Object.entries(task.inputs).flatMap(([name, value]) => (name === input ? [] : asText(value)));
  const atStart = offerOfPage(example, moments[0]!, [moments[0]!, ...elsewhere], otherInputs);
  const [before, last] = moments.slice(-2);
  if (atStart || last?.action.op !== 'goto') return atStart;
  // A link in a closed menu is opened without a click. If an id stands beside the name in it, the name alone picks nothing.
  const followed = offerOfPage(example, last, [before!], otherInputs);
  return followed?.sent.split('/').some((segment) => formsOf(example).has(segment))
    ? { ...followed, isOfLinks: true }
    : undefined;
}

/** The largest menu on these pages that has a link to the example's `own` page. */
function offerOfPage(example: string, own: Moment, pages: Moment[], otherInputs: string[]): Offer | undefined {
  const address = new URL(own.url);
  const offers = pages.flatMap((moment) =>
    linksOf(pageOf(moment))
      .filter((link) => link.text.includes(example) && leadsTo(link, address))
      .slice(0, MENUS_TRIED)
      .flatMap((link) => choicesBeside(link, example, pageOf(moment)) ?? [])
      .filter(({ sent }) => !sent.split('/').some((segment) => otherInputs.includes(segment)))
      .map((choices) => ({
        ...choices,
        // A menu may leave out the link to the page that it is on.
        values: { ...readChoices(choices.step!, pageOf(own)), ...choices.values },
        exchange: servingOf(choices, moment, [moment]),
        isMenu: true,
      })),
  );
  return cheapest(offers.map((offer) => ({ offer, cost: -Object.keys(offer.values).length })))[0]?.offer;
}

/** Where a menu shows the example without a link, the page of another entry has that link. */
export function neighbourInMenu(input: string, task: Task, moments: Moment[]): string | undefined {
  const example = unsentName(input, task, moments);
  if (!example) return undefined;
  const [page, address] = [pageOf(moments[0]!), new URL(moments[0]!.url)];
  const alike = linksOf(page).filter(({ url, text }) => onlyDifference(address, url) && !mayChangeSomething(url, text));
  if (
    alike.length === 0 ||
    isSpelledOut(
      example,
      address,
      alike.map(({ url }) => url),
    )
  )
    return undefined;
  const menus = selectAll('li, a, span, b, strong', page.html)
    .filter((element) => textOf(element) === example)
    .slice(0, MENUS_TRIED)
    .flatMap((entry) => lineage(entry).slice(1, LEVELS_OF_AN_ENTRY));
  return alike.find(({ element }) => menus.some((menu) => contains(menu, element)))?.url.href;
}
