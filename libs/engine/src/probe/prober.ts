import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import {
  escapeTemplate,
  ToolError,
  type HttpStep,
  type JsonObject,
  type Page,
  type ReadStep,
  type Recipe,
  type Step,
  type Strategy,
  type Template,
} from '#recipes';
import { isBlocked } from '../net/http/challenge.js';
import type { Tab } from '../browser/tab.js';
import type { StoppedRequest, WriteGuard } from '../browser/requests/write-guard.js';
import type { Permit } from '../browser/requests/write-rules.js';
import type { Part } from '../request/shape.js';
import type { BuildContext } from '../spec/types.js';
import type { Exchange, Session, SessionSource } from '../net/types.js';
import type { Access, RunResult } from '../runtime/types.js';
import { withSession } from '../session/with-session.js';
import { Openings } from './openings.js';
import type { Observation, RowsShape } from './types.js';

/** The way to the pages that hold the rows, before anything is read from them. */
export interface Route {
  strategy: Strategy;
  lead: Step[];
  fetch: HttpStep | ReadStep;
  /** What must hold of each page. */
  checks?: Step[];
  /** Steps for after the rows are read. */
  epilogue?: Step[];
  /** The inputs that it gives to the site. */
  carries: string[];
}

export interface HttpRoute extends Route {
  fetch: HttpStep;
  /** The variable in each part that carries a token. */
  tokens: Map<string, string>;
  /** The request again, with these parts set or added. */
  rewritten(changes: Map<Part, Template | null>): HttpStep;
}

export interface Trial extends Observation {
  exchanges: Exchange[];
}

const AT_ONCE = { browser: 2, plain: 3 };
/** These say nothing about the route. */
const FATAL = new Set(['cancelled', 'browser_unavailable', 'blocked']);

/** The inputs for which the route asks the site something other than it does for the example. */
export function inputsThatMatter(route: Route, inputs: JsonObject[], example: JsonObject): JsonObject[] {
  return inputs.filter((input) => route.carries.some((name) => !isDeepStrictEqual(input[name], example[name])));
}

export function isFatal(error: unknown): boolean {
  return !(error instanceof ToolError) || FATAL.has(error.code);
}

/** A site may challenge strangers and let in those who have signed in. */
export function isFatalToStranger(error: unknown): boolean {
  return isFatal(error) && !isBlocked(error);
}

/** Reads each row as one value. The shape may be a whole step, whose other members would narrow or check the rows. */
function counterOf(shape: RowsShape): Step {
  const bare = { locals: undefined, where: undefined, distinct: undefined, total: undefined, empty: undefined };
  return { ...shape, ...bare, fields: { row: shape.op === 'map' ? '$' : {} } };
}

/** Tries routes on the live site, each with a fresh cookie jar, and never the same thing twice unasked. */
export class Prober {
  readonly openings = new Openings();
  /** By a page's text: how it was come by. */
  private readonly ways = new Map<string, { recipe: Recipe; input: JsonObject; at: number }>();
  private readonly trials = new Map<string, Promise<Trial>>();
  private readonly browser = pLimit(AT_ONCE.browser);
  private readonly plain = pLimit(AT_ONCE.plain);

  /** `session` is the one that the capture was made in. */
  constructor(
    private readonly context: BuildContext,
    private readonly access: Access,
    readonly session: Session | undefined,
  ) {}

  /** `shape` lets a list end at its first page without rows, or with the same ones again. */
  observe(route: Route, input: JsonObject, maxPages = 1, shape?: RowsShape): Promise<Trial> {
    const counting: Step[] = shape && route.fetch.paginate ? [counterOf(shape)] : [];
    const steps = [...route.lead, route.fetch, ...(route.checks ?? []), ...counting];
    return this.trial(
      { strategy: route.strategy, steps },
      input,
      route.fetch.paginate ? maxPages : 1,
      this.context.sessions,
    );
  }

  observeAll(route: Route, inputs: JsonObject[], maxPages = 1, shape?: RowsShape): Promise<Trial[]> {
    return Promise.all(inputs.map((input) => this.observe(route, input, maxPages, shape)));
  }

  /** Goes to the list as usual, and turns one page where only what `permit` allows is sent. */
  observeGuarded(
    route: Route,
    input: JsonObject,
    permit: Permit,
  ): Promise<{ pages: Page[]; stopped: StoppedRequest[] }> {
    const { engine } = this.context;
    const access = { ...this.access, session: this.session };
    const turn = async (tab: Tab, guard: WriteGuard): Promise<{ pages: Page[]; stopped: StoppedRequest[] }> => {
      const run = (steps: Step[]): Promise<RunResult> =>
        engine.run({ strategy: route.strategy, steps }, { ...access, tab, input, maxPages: 2, record: true });
      let first = Infinity;
      try {
        guard.permit = { isVouched: () => true };
        await run([...route.lead, { op: 'read' }]);
        guard.permit = permit;
        first = guard.stopped.length;
        return { pages: (await run([route.fetch])).pages, stopped: guard.stopped.slice(first) };
      } catch (error) {
        this.access.signal.throwIfAborted();
        if (isFatal(error)) throw error;
        return { pages: [], stopped: guard.stopped.slice(first) };
      }
    };
    return this.browser(() => engine.withGuardedTab(access, turn));
  }

  /** What the browser asks for on a way, whatever it is answered. */
  trafficOf(steps: Step[], input: JsonObject): Promise<Exchange[]> {
    const { engine } = this.context;
    const access = { ...this.access, series: this, session: this.session };
    const go = async (tab: Tab): Promise<Exchange[]> => {
      const first = tab.exchanges.length;
      await engine.run({ strategy: 'browser_script', steps }, { ...access, tab, input }).catch((error: unknown) => {
        // A filter may challenge an odd input, and let all others pass.
        if (isFatal(error) && !isBlocked(error)) throw error;
      });
      return tab.exchanges.slice(first);
    };
    return this.browser(() => engine.withTab(access, go));
  }

  observeAsStranger({ strategy, lead, fetch }: Route, input: JsonObject): Promise<Trial> {
    return this.trial({ strategy, steps: [...lead, fetch] }, input, 1, undefined);
  }

  /** The page that a request gives for one value of a row. */
  async detail(request: HttpStep, input: JsonObject, local: string, value: string): Promise<Page | undefined> {
    const step = JSON.parse(JSON.stringify(request).replaceAll(`{{row.${local}`, `{{vars.${local}`)) as HttpStep;
    const lookup: Step = { op: 'lookup', input: local, as: local, choices: { row: value } };
    const recipe: Recipe = { strategy: 'html_fetch', steps: [lookup, step] };
    return (await this.trial(recipe, { ...input, [local]: 'row' }, 1, this.context.sessions)).pages[0];
  }

  /** The page at an address, as it is now. */
  async fetch(url: string): Promise<Page | undefined> {
    const recipe: Recipe = { strategy: 'html_fetch', steps: [{ op: 'http', url: escapeTemplate(url) }] };
    try {
      const options = { ...this.access, session: this.session, input: {}, record: true };
      return (await this.context.engine.run(recipe, options)).pages[0];
    } catch (error) {
      this.access.signal.throwIfAborted();
      if (isFatal(error)) throw error;
      return undefined;
    }
  }

  canReadAgain({ text }: Page): boolean {
    return this.ways.has(text);
  }

  /** A page that a trial has given, as it is now. */
  async readAgain({ text }: Page): Promise<Page | undefined> {
    const way = this.ways.get(text);
    return way && (await this.run(way.recipe, way.input, way.at + 1, this.context.sessions)).pages[way.at];
  }

  private trial(
    recipe: Recipe,
    input: JsonObject,
    maxPages: number,
    sessions: SessionSource | undefined,
  ): Promise<Trial> {
    const key = JSON.stringify([recipe, input, maxPages, sessions === undefined]);
    if (!this.trials.has(key)) {
      const queue = recipe.strategy === 'browser_script' ? this.browser : this.plain;
      this.trials.set(
        key,
        queue(() => this.run(recipe, input, maxPages, sessions)),
      );
    }
    return this.trials.get(key)!;
  }

  private async run(
    recipe: Recipe,
    input: JsonObject,
    maxPages: number,
    sessions: SessionSource | undefined,
  ): Promise<Trial> {
    try {
      const { pages, hasMore, exchanges } = await withSession(sessions, (session) =>
        this.context.engine.run(recipe, { ...this.access, series: this, session, input, maxPages, record: true }),
      );
      for (const [at, { text }] of pages.entries())
        if (!this.ways.has(text)) this.ways.set(text, { recipe, input, at });
      return { input, pages, isComplete: !hasMore, exchanges };
    } catch (error) {
      this.access.signal.throwIfAborted();
      const isStranger = this.context.sessions && !sessions;
      if (isStranger ? isFatalToStranger(error) : isFatal(error)) throw error;
      return { input, pages: [], isComplete: false, exchanges: [], error: error as ToolError };
    }
  }
}
