import { collapse, selectAll, textOf, type Json, type Page } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { bodyOf } from '../page/dom.js';
import { filledFields } from '../page/filled-fields.js';
import { locate, placesIn } from '../solve/locate.js';
import { isStated } from '../solve/metadata-readers.js';
import { coverage, type Layout } from '../solve/types.js';
import type { Task } from '../spec/task.js';
import { asText, isBlank, scalarsOf } from '../values/text.js';
import { findView } from '../solve/view.js';
import type { Exchange } from '../net/types.js';
import type { Finding } from './types.js';

const BARE_PAGE_LENGTH = 200;

/** A cheap test of whether a page's text has a value, however numbers are grouped. */
export function textTest(page: Page): (value: Json) => boolean {
  const inFields = filledFields(bodyOf(page)).flatMap(({ element, text }) => (element.name === 'input' ? text : []));
  const text = collapse([textOf(bodyOf(page)), ...inFields].join(' ')).toLowerCase();
  const digits = text.replace(/(?<=\d)[\s.,'](?=\d)/g, '');
  const has = (value: Json): boolean => {
    if (typeof value === 'number') return digits.includes(String(Math.abs(value)).replace('.', ''));
    if (typeof value === 'object') return scalarsOf(value).every(has);
    const wanted = collapse(asText(value));
    if (text.includes(wanted.toLowerCase())) return true;
    return /^https?:/.test(wanted) && URL.canParse(wanted) && page.text.includes(new URL(wanted).pathname);
  };
  return has;
}

export function scentOf(page: Page, { sample }: Task): number {
  const values = sample.flatMap((row) => Object.values(row)).filter((value) => !isBlank(value));
  // A short value is on most pages by chance.
  const telling = values.filter((value) => asText(value).length > 3);
  const sought = telling.length > 0 ? telling : values;
  const isShown = textTest(page);
  const isRecord = sample.length === 1;
  return sought.filter((value) => isShown(value) || (isRecord && isStated(page, '', value))).length / sought.length;
}

/** Scripts' responses that have a word of the sample. */
function likelyData(moment: Moment, task: Task): Exchange[] {
  const words = task.sample.flatMap((row) =>
    Object.values(row).map((value) => /\w{3,}/.exec(asText(scalarsOf(value)[0]))?.[0]),
  );
  return moment.exchanges
    .filter((exchange) => exchange.kind === 'data' && isAnswered(exchange))
    .filter(({ body }) => words.some((word) => word && body.includes(word)));
}

/** Some frameworks hold a page back for a few hundred milliseconds after its data or code has come. */
export function mayBeUndrawn(moment: Moment, task: Task): boolean {
  const page = pageOf(moment);
  const isTab = moment.action.op === 'click' && String(moment.action.target[0]).endsWith('[role="tab"]');
  if ((moment.exchanges.length === 0 && !isTab) || !page.text.includes('<script')) return false;
  const isBare = textOf(bodyOf(page)).length < BARE_PAGE_LENGTH && selectAll('form, select', page.html).length === 0;
  if (task.sample.length === 0) return isTab || isBare || moment.exchanges.some(({ kind }) => kind === 'data');
  const scent = scentOf(page, task);
  if (scent === 1) return false;
  return isTab || isBare || (scent === 0 && likelyData(moment, task).length > 0);
}

function inData(moment: Moment, task: Task): Layout | undefined {
  return likelyData(moment, task)
    .flatMap((exchange) => locate(pageOf(exchange), task, task.returns ?? 'list').slice(0, 1))
    .find(({ sightings, fields }) => sightings.length === task.sample.length && fields.length === task.fields.length);
}

export function examine(moment: Moment, task: Task): Finding {
  const scent = scentOf(pageOf(moment), task);
  const shown = scent > 0 || task.reader ? findView([moment], task)?.layout : undefined;
  const hasAllFields = ({ fields, sightings }: Layout): boolean =>
    task.fields.every((field) => fields.includes(field) || sightings.every(({ row }) => isBlank(row[field])));
  const isComplete = shown && hasAllFields(shown) && shown.sightings.length === task.sample.length;
  const loaded = isComplete ? undefined : inData(moment, task);
  const layout = loaded ?? shown;
  return {
    scent,
    layout,
    returns: layout?.returns,
    coverage: layout && coverage(layout),
    hasAllRows: layout?.sightings.length === task.sample.length,
    isInData: loaded !== undefined,
    isWhole: layout !== undefined && hasAllFields(layout),
    rowCount: layout ? placesIn(layout.shape, [layout.page]).length : 0,
  };
}
