import type { HttpStep, JsonObject, Paging, Template } from '#recipes';
import { containing } from '../../lexicon/match.js';
import { CURSOR_HINTS } from '../../lexicon/paging.js';
import { envelopeOf, pathOf } from '../../page/json-leaves.js';
import { pagingGuesses } from '../../paging/parameters.js';
import { learnUntil } from '../../paging/until.js';
import { sizeSettings, withValue } from '../../paging/page-size.js';
import type { HttpRoute, Trial } from '../../probe/prober.js';
import type { RowsShape } from '../../probe/types.js';
import type { PlainSurvey } from '../routes/plain-survey.js';
import { placesIn } from '../../solve/locate.js';
import { statedTotal } from '../../solve/totals.js';
import type { Study } from '../../probe/study.js';
import type { Operation, Parameter } from './operation.js';
import { pagingParameters, type PagingParameters } from './paging-parameters.js';

const PAGES_TRIED = 4;

/** The route with one query parameter set or left out, whatever else is changed later. */
export function withParameter(
  route: HttpRoute,
  { name }: Pick<Parameter, 'name'>,
  template: Template | Template[] | undefined,
): HttpRoute {
  const set = (step: HttpStep): HttpStep => withValue(step, ['query', name], template);
  return { ...route, rewritten: (changes) => set(route.rewritten(changes)), fetch: set(route.fetch) };
}

function withPaging(route: HttpRoute, paginate: Paging): HttpRoute {
  return { ...route, fetch: { ...route.fetch, paginate } };
}

/** Links first, then cursors, then counters. */
function guessesFor(route: HttpRoute, shape: RowsShape, first: Trial, named: PagingParameters): HttpRoute[] {
  const { cursor, page, offset } = named;
  const members = envelopeOf(first.pages[0]!.json).filter(
    ({ keys, value }) => containing(CURSOR_HINTS).test(keys.join(' ')) && value !== null && typeof value !== 'boolean',
  );
  const byCursor = members.flatMap(({ keys }) =>
    cursor ? withPaging(withParameter(route, cursor, '{{loop.cursor}}'), { var: 'cursor', cursor: pathOf(keys) }) : [],
  );
  const counter = page ?? offset;
  const start = counter && route.fetch.query?.[counter.name];
  const step = page ? {} : { step: placesIn(shape, first.pages).length };
  const byCounter =
    counter && typeof start === 'string' && /^\d$/.test(start)
      ? [withPaging(withParameter(route, counter, '{{loop.page}}'), { var: 'page', start: Number(start), ...step })]
      : [];
  const byLink = pagingGuesses(route, shape, first.exchanges.at(-1)!).filter(({ fetch }) => 'next' in fetch.paginate!);
  return [...byLink, ...byCursor.slice(0, 2), ...byCounter];
}

/** Learns the paging of an operation from a list that is cut into two short pages for the purpose. */
class Pagination {
  private readonly shape: RowsShape;

  constructor(
    private readonly survey: PlainSurvey,
    private readonly named: PagingParameters,
    private readonly study: Study,
  ) {
    this.shape = survey.layouts[0]!.shape;
  }

  async learn(): Promise<HttpRoute | undefined> {
    const { survey, named, shape } = this;
    const lists = survey.firstPages.filter((trial) => this.count(trial) > 1);
    lists.sort((a, b) => this.count(a) - this.count(b));
    const teacher = named.size ? (lists.find((trial) => this.count(trial) > 2) ?? lists[0]) : lists.at(-1);
    if (!teacher) return undefined;
    const rows = this.count(teacher);
    const half = Math.min(rows - 1, Math.floor(rows / 2) + 1);
    const short = named.size ? withParameter(survey.route, named.size, String(half)) : survey.route;
    const first = await this.study.prober.observe(short, teacher.input);
    if (first.error) return undefined;
    const longest = this.count(lists.at(-1)!);

    for (const guess of guessesFor(short, shape, first, named)) {
      const isLonger = (trial: Trial): boolean => !trial.error && this.count(trial) > this.count(first);
      const whole = await this.observe(guess, teacher.input, PAGES_TRIED);
      const isWhole = isLonger(whole) && this.hasNoRepeats(whole) && this.count(whole) >= rows;
      if (isWhole) return this.atFullSize(guess, longest);
      if (!whole.error || !('start' in guess.fetch.paginate!)) continue;
      // A page past the end is refused, so the last one must be told by itself.
      const two = await this.observe(guess, teacher.input, 2);
      if (isLonger(two) && this.hasNoRepeats(two)) return this.ended(guess, two, longest);
    }
    return undefined;
  }

  private observe(route: HttpRoute, input: JsonObject, pages: number): Promise<Trial> {
    return this.study.prober.observe(route, input, pages, this.shape);
  }

  private count({ pages }: Trial): number {
    return placesIn(this.shape, pages).length;
  }

  private hasNoRepeats({ pages }: Trial): boolean {
    const rows = placesIn(this.shape, pages).map(({ json }) => JSON.stringify(json));
    return new Set(rows).size === rows.length;
  }

  /** A site may quietly give fewer rows than it is asked for, so whatever counts on the size uses one that was seen. */
  private honouredSize(longest: number): number {
    return Math.max(longest, Number(this.named.size?.preset) || 0);
  }

  /** A site that cuts a page short may still count its pages by the size that was asked for, and so skip rows. */
  private async trustedSize(size: Parameter, longest: number): Promise<Template | Template[] | undefined> {
    const { route, firstPages } = this.survey;
    const asked = route.fetch.query?.[size.name];
    const counts = firstPages.map((trial) => ({ page: trial.pages[0]!, rows: this.count(trial), isComplete: true }));
    const isDocumented = size.maximum !== undefined || size.choices.length > 0;
    if (asked === undefined || isDocumented || statedTotal(counts, this.shape)) return asked;
    // The site's default may well be larger than any list at hand.
    const { input } = firstPages.find((trial) => this.count(trial) === longest)!;
    const plain = await this.observe(withParameter(route, size, undefined), input, 1);
    return this.count(plain) >= longest ? undefined : String(this.honouredSize(longest));
  }

  private async atFullSize(guess: HttpRoute, longest: number, countsOnSize = false): Promise<HttpRoute> {
    const { size } = this.named;
    const paginate = guess.fetch.paginate!;
    if (!size) return guess;
    const honoured = this.honouredSize(longest);
    const isOffset = 'step' in paginate;
    const value = isOffset || countsOnSize ? String(honoured) : await this.trustedSize(size, longest);
    const route = withParameter(guess, size, value);
    return isOffset ? withPaging(route, { ...paginate, step: honoured }) : route;
  }

  private async ended(guess: HttpRoute, two: Trial, longest: number): Promise<HttpRoute | undefined> {
    const stated = learnUntil([{ pages: two.pages.map(({ json }) => json), isComplete: true }]);
    const list = this.shape.op === 'map' ? /^([^*]*)\[\*\]$/.exec(this.shape.path)?.[1] : undefined;
    const until = stated ?? (list && `${list}.length < ${this.honouredSize(longest)}`);
    if (!until) return undefined;
    const route = await this.atFullSize(guess, longest, !stated);
    return withPaging(route, { ...route.fetch.paginate!, until });
  }
}

/** The survey's route with the paging that its operation describes, if that is seen to work. */
export async function pagedAsDescribed(survey: PlainSurvey, operation: Operation, study: Study): Promise<HttpRoute> {
  const named = pagingParameters(operation);
  const isInput = (name: string): boolean => study.bindings.some(({ parameter }) => parameter === name);
  const free = Object.entries(named).filter(([, parameter]) => parameter && !isInput(parameter.name));
  if (study.returns === 'record' || free.length === 0) return survey.route;
  return (await new Pagination(survey, Object.fromEntries(free), study).learn()) ?? survey.route;
}

/** The same for a page's own JSON form, which has no description, if the page shows how to set its size. */
export async function pagedBySize(survey: PlainSurvey, study: Study): Promise<HttpRoute> {
  const [setting] = study.returns === 'list' ? sizeSettings(survey.route.fetch, study.approach) : [];
  if (!setting) return survey.route;
  const name = String(setting.keys[1]);
  const size: Parameter = { name, place: 'query', isRequired: false, isNumber: true, choices: [], description: '' };
  const paginate = (await new Pagination(survey, { size }, study).learn())?.fetch.paginate;
  return paginate ? withPaging(survey.route, paginate) : survey.route;
}
