import { isDeepStrictEqual } from 'node:util';
import { queryOf, type HttpStep, type ListPages, type Page, type Step } from '#recipes';
import type { Trial } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import { numberingOf } from '../../runtime/ahead/numbering.js';
import { rowsFrom } from '../../solve/reading.js';
import { sameRows } from '../../values/compare.js';
import type { PlainCandidate } from '../candidates/plain.js';

const VARIABLE = 'listPage';

interface Numbered {
  second: number;
  step: number;
  /** The request for the page whose number this template gives. */
  requestFor: (number: string) => HttpStep;
}

function numbered({ paginate, ...fetch }: HttpStep, pages: Page[], size: number): Numbered | undefined {
  if (paginate && 'var' in paginate) {
    if ('cursor' in paginate) return undefined;
    const { start, step = 1 } = paginate;
    const counter = new RegExp(String.raw`\{\{\s*loop\.${paginate.var}\b[^}]*\}\}`, 'g');
    const requestFor = (number: string): HttpStep =>
      JSON.parse(JSON.stringify(fetch).replace(counter, number)) as HttpStep;
    return { second: start + step, step, requestFor };
  }
  const [first, second] = pages.slice(0, 2).map(({ requestedUrl }) => new URL(requestedUrl)) as [URL, URL];
  const numbering = numberingOf(first, second, size);
  if (!numbering) return undefined;
  const third = numbering.addressOf(numbering.next + numbering.step);
  const name = [...queryOf(second).keys()].find((each) => queryOf(second).get(each) !== queryOf(third).get(each));
  const ending = second.pathname.slice(first.pathname.replace(/\/$/, '').length);
  const requestFor = (number: string): HttpStep =>
    name === undefined
      ? { ...fetch, url: fetch.url.replace(/\/$/, '') + ending.replace(/\d+(?=\D*$)/, number) }
      : { ...fetch, query: { ...fetch.query, [name]: number } };
  return { second: numbering.next, step: numbering.step, requestFor };
}

/** How to ask for any one page of the list that `exported` replaces, if that gives the trial's second; else for all of them. */
export async function listPagesOf(
  own: PlainCandidate,
  exported: PlainCandidate,
  { pages, input }: Trial,
  { prober }: Study,
): Promise<ListPages> {
  // One page does not come to the list's total.
  const rows = { ...own.extraction.step, total: undefined };
  const rowsOn = (some: Page[]): ReturnType<typeof rowsFrom> => rowsFrom(rows, some, input);
  const size = rowsOn(pages.slice(0, 1))?.length;
  // Otherwise a row's place among the exported ones does not tell its page.
  const keepsAll = [rows, exported.extraction.step].every(({ where, distinct }) => !where?.length && !distinct);
  const numbers = size && keepsAll && pages.length > 1 && numbered(own.route.fetch, pages, size);
  const isDone = (lead: Step): boolean => exported.route.lead.some((each) => isDeepStrictEqual(each, lead));
  const lead = own.route.lead.every(isDone) ? [] : own.route.lead;
  const whole = { as: VARIABLE, start: 0, step: 0, steps: [...lead, own.route.fetch, own.extraction.step] };
  if (!numbers) return whole;

  const { second, step, requestFor } = numbers;
  const trial = await prober.observe({ ...own.route, fetch: requestFor(String(second)) }, input);
  const [given, expected] = [rowsOn(trial.pages), rowsOn(pages.slice(1, 2))];
  if (!given || !expected || !sameRows(given, expected, Object.keys(rows.fields))) return whole;
  const steps = [...lead, requestFor(`{{vars.${VARIABLE}}}`), rows];
  return { as: VARIABLE, start: second - step, step, size, steps };
}
