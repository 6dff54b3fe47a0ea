import { percentDecoded, textOf, ToolError } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import { bodyOf } from '../../page/dom.js';
import { rowTexts } from '../../paging/rows.js';
import type { Route, Trial } from '../../probe/prober.js';
import type { Study } from '../../probe/study.js';
import { NOBODY } from '../../questions/types.js';
import type { Binding } from '../../request/binding.js';
import { locate } from '../../solve/locate.js';
import { coverage, type Layout } from '../../solve/types.js';
import { dayFilter, daysAfter, inOtherOrder, spellDay } from '../../values/days.js';
import { asText, groupedBy, unique } from '../../values/text.js';
import { browserRoutes } from '../routes/browser-routes.js';
import { httpRoutes } from '../routes/http-routes.js';
import type { Source } from '../routes/sources.js';
import { daysShown } from '../inputs/probes.js';

/** Gives the site's answer to a text in the place of the date. */
type Ask = (text: string) => Promise<Trial>;

const SHOWN_DAYS_TRIED = 3;

const isDayFirst = (pattern: string): boolean => pattern.indexOf('d') < pattern.indexOf('M');
const isPastTwelfth = (day: string): boolean => Number(day.slice(8)) > 12;
const inBothOrders = (patterns: string[]): boolean => unique(patterns.map(isDayFirst)).length > 1;

function writtenBy(binding: Binding, pattern: string | undefined): string {
  const filter = pattern === undefined ? '' : dayFilter(pattern);
  return binding.placeholder.replace(/ \| date:"[^|]*"/, '') + filter;
}

/** Tries the patterns that one date may have to be written by. */
class Trials {
  private constructor(
    private readonly ask: Ask,
    private readonly layout: Layout,
    private readonly study: Study,
  ) {}

  /** By the cheapest way that shows the sample for the text that the capture had. */
  static async begin(binding: Binding, source: Source | undefined, study: Study): Promise<Trials | undefined> {
    const { input, sent } = binding;
    const others = study.bindings.filter((other) => other.input !== input);
    const raw = { ...study, bindings: [...others, { ...binding, placeholder: writtenBy(binding, undefined) }] };
    const routes: Route[] = [
      ...(source ? httpRoutes(source.exchange, raw, []) : []),
      ...browserRoutes(raw).slice(0, 1),
    ];
    for (const route of routes.filter(({ carries }) => carries.includes(input))) {
      const ask: Ask = (text) => study.prober.observe(route, { ...study.task.inputs, [input]: text });
      const [page] = (await ask(sent)).pages;
      const [layout] = page ? locate(page, study.task, study.returns) : [];
      if (layout?.sightings.length === study.task.sample.length) return new Trials(ask, layout, study);
    }
    return undefined;
  }

  /** The right one gives the sample, and no day that it writes is taken as nonsense where another's is not. */
  async patternsLeft(rivals: string[], example: string): Promise<string[]> {
    const gives = await Promise.all(rivals.map((pattern) => this.showsSample(spellDay(example, pattern))));
    const left = rivals.filter((_, at) => gives[at]);
    if (left.length < 2) return left;
    const nonsense = this.looksOf(await this.ask(spellDay(example, left[0]!).replace(/\d/g, '9')));
    const refuted = new Set<string>();
    for (const day of this.tellingDays(example)) {
      const looks = await Promise.all(
        left.map(async (pattern) => this.looksOf(await this.ask(spellDay(day, pattern)))),
      );
      for (const [at, pattern] of left.entries()) {
        // Up to the twelfth, the other order writes another day, which may have rows of its own.
        const comparable = looks.filter(
          (_, other) => isPastTwelfth(day) || isDayFirst(left[other]!) === isDayFirst(pattern),
        );
        const isRefused = (look: string, kind: number): boolean =>
          looks[at]![kind] === look && comparable.some((other) => other[kind] !== look);
        if (nonsense.some(isRefused)) refuted.add(pattern);
      }
    }
    return refuted.size < left.length ? left.filter((pattern) => !refuted.has(pattern)) : left;
  }

  private async showsSample(text: string): Promise<boolean> {
    const [page] = (await this.ask(text)).pages;
    const { task, returns } = this.study;
    return !!page && locate(page, task, returns).some((layout) => coverage(layout) >= coverage(this.layout));
  }

  /** An answer's rows, and its words, which may tell "no such date" from "nothing on that date". */
  private looksOf({ pages: [page] }: Trial): string[] {
    if (!page) return ['an error', 'an error'];
    const words = this.layout.shape.op === 'select' ? textOf(bodyOf(page)) : page.text;
    return [rowTexts(this.layout.shape, page).join('\n'), words.replace(/\P{L}/gu, '')];
  }

  private tellingDays(example: string): string[] {
    const [year, month] = [example.slice(0, 4), example.slice(0, 7)];
    const shown = daysShown(this.study.approach.map(pageOf)).filter(isPastTwelfth).slice(0, SHOWN_DAYS_TRIED);
    return unique([...shown, `${month}-13`, daysAfter(`${month}-01`, -5), `${year}-05-06`, `${year}-09-27`]);
  }
}

async function askedOrder({ input }: Binding, patterns: string[], study: Study): Promise<boolean> {
  const day = `${asText(study.task.inputs[input]).slice(0, 4)}-03-25`;
  const options = unique(patterns, isDayFirst).map((pattern) => ({
    id: isDayFirst(pattern) ? 'day-first' : 'month-first',
    label: `${day} is written ${spellDay(day, pattern)}`,
  }));
  const answer = await (study.asker ?? NOBODY).ask({
    key: `date/${input}`,
    kind: 'input',
    text: `No answer of the site showed whether it reads the day or the month of "${input}" first. Which is it?`,
    evidence: '',
    options,
    isForCaller: true,
  });
  if (options.some(({ id }) => id === answer)) return answer === 'day-first';
  throw new ToolError(
    'build_failed',
    `Nothing shows whether the site reads the day or the month of "${input}" first. Give an example after the 12th.`,
  );
}

/** A page's script writes the date anew for its requests, and shows how when it is given one that has one reading. */
async function followPage([own, ...derived]: Binding[], study: Study): Promise<void> {
  const open = derived.filter(({ patterns }) => patterns!.length > 1);
  const [route] = open.length > 0 ? browserRoutes(study) : [];
  if (!route) return;
  const day = `${asText(study.task.inputs[own!.input]).slice(0, 4)}-02-17`;
  const { exchanges } = await study.prober.observe(route, { ...study.task.inputs, [own!.input]: day });
  const sent = exchanges
    .map(({ url, requestBody }) => percentDecoded(`${url} ${requestBody}`.replaceAll('+', ' ')))
    .join();
  for (const binding of open) {
    const pattern = binding.patterns!.find((each) => sent.includes(spellDay(day, each)));
    if (pattern) binding.placeholder = writtenBy(binding, pattern);
  }
}

/**
 * Settles how each date is written where its example fits several ways, as 03/04 does both orders of day and month.
 * `isUsersWay`: a person, who knew which day was meant, has written the example as the capture has it.
 */
export async function proveDateForms(study: Study, source: Source | undefined, isUsersWay: boolean): Promise<void> {
  const dates = groupedBy(
    study.bindings.filter(({ patterns }) => patterns),
    ({ input }) => input,
  );
  const open: string[][] = [];
  for (const binding of dates.map(([first]) => first!)) {
    const patterns = binding.patterns!;
    const rivals = isUsersWay ? patterns : unique([...patterns, ...patterns.map(inOtherOrder)]);
    const trials = rivals.length > 1 ? await Trials.begin(binding, source, study) : undefined;
    const left = await trials?.patternsLeft(rivals, asText(study.task.inputs[binding.input]));
    open.push(left?.length ? left : rivals);
  }
  // The dates of one form are read alike.
  const proved = open.find((left) => !inBothOrders(left) && inOtherOrder(left[0]!) !== left[0]);
  let order = proved && isDayFirst(proved[0]!);
  for (const [at, bindings] of dates.entries()) {
    const [binding, left] = [bindings[0]!, open[at]!];
    if (inBothOrders(left)) order ??= await askedOrder(binding, left, study);
    binding.placeholder = writtenBy(binding, left.find((pattern) => isDayFirst(pattern) === order) ?? left[0]);
    await followPage(bindings, study);
  }
}
