import {
  downloads,
  type JsonObject,
  messageOf,
  type Recipe,
  type ToolDefinition,
  ToolError,
  TwoReadings,
  UnprovedSpelling,
} from '#recipes';
import { withDeadline } from '../net/cancellation.js';
import { sentAwayBehind } from '../net/http/sent-away.js';
import { isSameInput } from './canary.js';
import { denialBehind, siteRefused } from './denial.js';
import { BrokenOff, isRecipeFailure, lapseBy, LooksSignedOut } from './failures.js';
import { compileRecipe } from './program.js';
import type { Resources } from './run.js';
import { compileInputCheck, Output } from './schemas.js';
import { listenersOf } from './trace.js';
import type { CallOptions, CallResult, LoadedTool, RunOptions, RunResult } from './types.js';
import { Way } from './way.js';

const FRONT_PAGE: Recipe = { strategy: 'html_fetch', steps: [{ op: 'http', url: '{{site}}/' }] };

interface Call {
  options: CallOptions;
  run: RunOptions;
  meta: CallResult['meta'];
}

/** The call path: check the input, run the recipe, check the result, and let the browser try if the recipe failed. */
export class Tool implements LoadedTool {
  private readonly checkInput: (input: unknown) => JsonObject;
  private readonly output: Output;
  private readonly recipe: Way;
  private readonly fallback?: Way;
  private readonly downloads: boolean;

  constructor(
    readonly definition: ToolDefinition,
    private readonly resources: Resources,
  ) {
    const { inputSchema, outputSchema, recipe, fallback, authority } = definition;
    this.checkInput = compileInputCheck(inputSchema);
    this.output = new Output(outputSchema);
    this.downloads = downloads(recipe);
    const lately = {};
    const wayOf = (steps: Recipe): Way => new Way(definition, steps, this.output, lately, resources);
    this.recipe = wayOf(recipe);
    // A fallback would send a write a second time.
    this.fallback = authority === 'read' && fallback ? wayOf(fallback) : undefined;
  }

  async call(given: unknown, options: CallOptions): Promise<CallResult> {
    const input = this.checkInput(given);
    const { limit, fields } = options;
    if (limit !== undefined && !(Number.isInteger(limit) && limit > 0)) {
      throw new ToolError('invalid_input', 'limit must be a whole number of at least 1');
    }
    if (fields) this.output.checkFields(fields);
    if (options.hasDeadline) return await this.answer(input, options, options.signal);
    const { limits, connections } = this.resources;
    const limitMs = this.downloads ? limits.fileMs : limits.callMs;
    const clock = connections.queues.clockFor({ origins: this.definition.origins, network: options.network });
    return withDeadline(options.signal, limitMs, (signal) => this.answer(input, options, signal), clock);
  }

  private async answer(input: JsonObject, options: CallOptions, signal: AbortSignal): Promise<CallResult> {
    const { site, origins, unawaited, recipe } = this.definition;
    const { network, session, limit, fields, series, files, withholdsExamples } = options;
    const meta: CallResult['meta'] = { strategy: recipe.strategy, requests: 0 };
    const run = {
      site,
      origins,
      network: unawaited ? { ...network, unawaited } : network,
      session,
      signal,
      series,
      input,
      limit,
      fields,
      files,
      takesFiles: this.downloads,
      withholdsExamples,
      // Set later. A copy that adds a key takes twenty times as long.
      onStep: undefined,
      usual: undefined,
      earlier: undefined,
    };
    const call = { options, run, meta };
    let found: RunResult;
    try {
      found = await this.ask(this.recipe, call);
    } catch (error) {
      found = await this.fallBack(error, call);
    }
    if (this.output.isList) meta.hasMore = found.hasMore;
    return { result: this.output.isList ? found.rows : (found.rows[0] ?? {}), meta };
  }

  private ask(way: Way, { options, run, meta }: Call): Promise<RunResult> {
    const nextListener = listenersOf(options.onStep, way === this.fallback);
    const count = (requests: number): number => (meta.requests += requests);
    return way.answer((variant) => way.run({ ...variant, onStep: nextListener() }, count), run, options.isTrial);
  }

  private async fallBack(error: unknown, call: Call): Promise<RunResult> {
    const { options, run, meta } = call;
    const askBrowser = (): Promise<RunResult> => {
      meta.strategy = 'browser_script';
      return this.ask(this.fallback!, call);
    };
    if (options.fallback === false) throw withReadings(error, run.input);
    if (await this.isInputDenied(error, run)) throw siteRefused('for this input, and still answers for others');
    // Nothing is broken, so no reason is given for a heal.
    if (this.isForPageToSettle(error)) {
      return askBrowser().catch((second: unknown) => {
        throw withReadings(error.code === 'ambiguous' ? error : second, run.input);
      });
    }
    if (!isRecipeFailure(error)) throw withReadings(error, run.input);
    const departure = run.session && sentAwayBehind(error);
    if (departure && !(await this.answersAnotherInput(run))) throw lapseBy(departure);
    if (!this.fallback) throw await this.unlessShutOut(error, run);
    if ((await options.beforeFallback?.(error.message)) === false) throw error;
    meta.fallbackReason = error.message;
    try {
      return unlessShort(await askBrowser(), error);
    } catch (second) {
      throw await this.unlessShutOut(bothFailed(error, second), run);
    }
  }

  /** Neither the recipe nor the session is at fault for a 403 while another input has rows. */
  private async isInputDenied(error: unknown, options: RunOptions): Promise<boolean> {
    return denialBehind(error)?.asksForInput === true && this.answersAnotherInput(options);
  }

  private async answersAnotherInput(options: RunOptions): Promise<boolean> {
    const { authority, examples } = this.definition;
    const input = examples.find((example) => !isSameInput(example, options.input));
    if (!input || authority !== 'read') return false;
    const found = await this.recipe.run({ ...options, input, limit: 1, fields: [] }).catch(() => undefined);
    return found !== undefined && found.rows.length > 0;
  }

  /** A site that denies its front page too has not been redesigned. */
  private async unlessShutOut(error: unknown, options: RunOptions): Promise<unknown> {
    if (!isRecipeFailure(error) || !denialBehind(error)) return error;
    const front = await compileRecipe(FRONT_PAGE, this.resources)(options).then(() => undefined, denialBehind);
    return front ? siteRefused('to its front page too, so it has shut toolDrop out or needs a login') : error;
  }

  /** The site's own page knows what a request cannot: how an input is written, and which of an answer's members is shown. */
  private isForPageToSettle(error: unknown): error is ToolError {
    if (!this.fallback || !(error instanceof ToolError)) return false;
    const has = ({ steps }: Recipe, kind: string): boolean => steps.some(({ op }) => op === kind);
    const { recipe, fallback } = this.definition;
    return error.code === 'ambiguous'
      ? has(recipe, 'map') && has(fallback!, 'select')
      : UnprovedSpelling.isBehind(error);
  }
}

/** An ambiguous call says how each of its readings would be chosen. */
function withReadings<Failure>(error: Failure, input: JsonObject): Failure | ToolError {
  const readings = TwoReadings.behind(error)?.readingsFor(input);
  return readings ? new ToolError('ambiguous', messageOf(error), { cause: error, readings }) : error;
}

/** A page's script may drop a spoiled answer without a sign, so the browser must get further than the recipe did. */
function unlessShort(found: RunResult, failure: ToolError): RunResult {
  const { rows, records, hasMore, isEndShown } = found;
  if (!(failure instanceof BrokenOff) || hasMore || isEndShown) return found;
  if (failure.isPassedBy({ rows: rows.length, records })) return found;
  throw new ToolError('recipe_failed', `it shows ${rows.length} rows of a list that goes on`);
}

/** What the browser learned about the site or the input decides the code. A missing browser or its own doubt does not, so a heal follows. */
function bothFailed(first: ToolError, second: unknown): unknown {
  if (!(second instanceof ToolError)) return second;
  const code = ['browser_unavailable', 'ambiguous'].includes(second.code) ? first.code : second.code;
  const Failure = second instanceof LooksSignedOut ? LooksSignedOut : ToolError;
  return new Failure(code, `The recipe failed: ${first.message}. The browser failed too: ${second.message}`, {
    cause: second,
  });
}
