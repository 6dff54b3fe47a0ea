import type { JsonObject, Paging } from '#recipes';
import { envelopeOf, pathOf } from '../json/leaves.js';
import { learnUntil, pagingGuesses } from '../paging/by-request.js';
import type { Trial } from '../prober.js';
import type { HttpRoute } from '../routes/http-routes.js';
import type { PlainSurvey } from '../routes/plain-survey.js';
import { placesIn } from '../rows/locate.js';
import type { RowsShape } from '../rows/types.js';
import type { Study } from '../study.js';
import type { Operation, Parameter } from './operation.js';
import { pagingParameters, type PagingParameters } from './paging-parameters.js';

const PAGES_TRIED = 4;
const CURSOR_MEMBER = /next|cursor|after|continu|marker/i;

/** The route with one query parameter set, whatever else is changed later. */
export function withParameter(route: HttpRoute, { name }: Parameter, template: string): HttpRoute {
  const rewritten: HttpRoute['rewritten'] = (changes) => {
    const step = route.rewritten(changes);
    return { ...step, query: { ...step.query, [name]: template } };
  };
  return { ...route, rewritten, fetch: { ...route.fetch, query: { ...route.fetch.query, [name]: template } } };
}

function withPaging(route: HttpRoute, paginate: Paging): HttpRoute {
  return { ...route, fetch: { ...route.fetch, paginate } };
}

/** Links first, then cursors, then counters. */
function guessesFor(route: HttpRoute, shape: RowsShape, first: Trial, named: PagingParameters): HttpRoute[] {
  const { cursor, page, offset } = named;
  const members = envelopeOf(first.pages[0]!.json).filter(
    ({ keys, value }) => CURSOR_MEMBER.test(keys.join(' ')) && value !== null && typeof value !== 'boolean',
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

  private atFullSize(guess: HttpRoute, longest: number, countsOnSize = false): HttpRoute {
    const { size } = this.named;
    const paginate = guess.fetch.paginate!;
    if (!size) return guess;
    const asked = this.survey.route.fetch.query?.[size.name];
    const honoured = this.honouredSize(longest);
    const isOffset = 'step' in paginate;
    const isKnown = typeof asked === 'string' && !isOffset && !countsOnSize;
    const route = withParameter(guess, size, isKnown ? asked : String(honoured));
    return isOffset ? withPaging(route, { ...paginate, step: honoured }) : route;
  }

  private ended(guess: HttpRoute, two: Trial, longest: number): HttpRoute | undefined {
    const stated = learnUntil([{ pages: two.pages.map(({ json }) => json), isComplete: true }]);
    const list = this.shape.op === 'map' ? /^([^*]*)\[\*\]$/.exec(this.shape.path)?.[1] : undefined;
    const until = stated ?? (list && `${list}.length < ${this.honouredSize(longest)}`);
    if (!until) return undefined;
    const route = this.atFullSize(guess, longest, !stated);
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
