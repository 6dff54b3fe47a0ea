import { type JsonObject, type Recipe, type Row, type ToolDefinition, ToolError } from '#recipes';
import { withDeadline } from '../net/cancellation.js';
import { requireCanary } from './canary.js';
import { ResultChecks } from './checks/result-checks.js';
import { LooksCapped, LooksSignedOut, SiteRefusal } from './failures.js';
import { type CompiledRecipe, compileRecipe } from './program.js';
import type { Resources } from './run.js';
import { compileInputCheck, Output } from './schemas.js';
import { listenersOf } from './trace.js';
import type { CallOptions, CallResult, LoadedTool, RunOptions, RunResult } from './types.js';

interface Answer {
  result: Row[] | Row;
  hasMore: boolean;
}

/** One recipe, and what its results are held to. */
interface Way {
  run: CompiledRecipe;
  checks?: ResultChecks;
  /** Its pages may be capped where the browser's are not. */
  hasOwnCap: boolean;
}

/** The call path: check the input, run the recipe, check the result, and let the browser try if the recipe failed. */
export class Tool implements LoadedTool {
  private readonly checkInput: (input: unknown) => JsonObject;
  private readonly output: Output;
  private readonly recipe: Way;
  private readonly fallback?: Way;
  private readonly canaries: readonly JsonObject[];
  /** The last input that had rows for a stranger. With a login, a public row would vouch for a lapsed session. */
  private recent?: JsonObject;

  constructor(
    readonly definition: ToolDefinition,
    private readonly resources: Resources,
  ) {
    const { inputSchema, outputSchema, recipe, fallback, authority, examples } = definition;
    this.checkInput = compileInputCheck(inputSchema);
    this.output = new Output(outputSchema);
    // A canary or a fallback would send a write a second time.
    const isRead = authority === 'read';
    const wayOf = (steps: Recipe): Way => ({
      run: compileRecipe(steps, resources, authority),
      checks: isRead && definition.checks ? new ResultChecks(definition.checks, steps, examples) : undefined,
      hasOwnCap: steps.strategy === 'official_api' && fallback !== undefined,
    });
    this.recipe = wayOf(recipe);
    this.fallback = isRead && fallback ? wayOf(fallback) : undefined;
    this.canaries = isRead ? examples : [];
  }

  async call(given: unknown, options: CallOptions): Promise<CallResult> {
    const input = this.checkInput(given);
    const { network, session, limit, fields, series } = options;
    if (limit !== undefined && !(Number.isInteger(limit) && limit > 0)) {
      throw new ToolError('invalid_input', 'limit must be a whole number of at least 1');
    }
    if (fields) this.output.checkFields(fields);
    const { site, origins } = this.definition;

    const callUntil = async (signal: AbortSignal): Promise<CallResult> => {
      const meta: CallResult['meta'] = { strategy: this.definition.recipe.strategy, requests: 0 };
      const run = { site, origins, network, session, signal, series, input, limit, fields, onStep: undefined };
      const ask = (way: Way): Promise<Answer> => {
        const nextListener = listenersOf(options.onStep, way === this.fallback);
        const count = (requests: number): number => (meta.requests += requests);
        return this.answer((variant) => way.run({ ...variant, onStep: nextListener() }, count), run, way);
      };

      const { result, hasMore } = await ask(this.recipe).catch(async (error: unknown) => {
        // The page shows which of an answer's members is meant. Nothing is broken, so no reason is given for a heal.
        if (this.mayBeWitnessed(error) && options.fallback !== false) {
          meta.strategy = 'browser_script';
          return ask(this.fallback!).catch(() => Promise.reject(error as ToolError));
        }
        if (!isRecipeFailure(error) || !this.fallback || options.fallback === false) throw error;
        if ((await options.beforeFallback?.(error.message)) === false) throw error;
        meta.strategy = 'browser_script';
        meta.fallbackReason = error.message;
        return ask(this.fallback).catch((second: unknown) => {
          throw bothFailed(error, second);
        });
      });
      if (this.output.isList) meta.hasMore = hasMore;
      return { result, meta };
    };
    return options.hasDeadline
      ? callUntil(options.signal)
      : withDeadline(options.signal, this.resources.limits.callMs, callUntil);
  }

  private mayBeWitnessed(error: unknown): boolean {
    const { recipe, fallback } = this.definition;
    const readsData = recipe.steps.some(({ op }) => op === 'map') && fallback?.steps.some(({ op }) => op === 'select');
    return (
      error instanceof ToolError && error.code === 'ambiguous' && readsData === true && this.fallback !== undefined
    );
  }

  private async answer(
    run: (options: RunOptions) => Promise<RunResult>,
    options: RunOptions,
    { checks, hasOwnCap }: Way,
  ): Promise<Answer> {
    const { isList } = this.output;
    const confirm = (doubt: string): Promise<void> =>
      requireCanary(
        doubt,
        options.input,
        this.canaries,
        async (input) => (await run({ ...options, input, limit: 1, fields: [] })).rows.length > 0,
        options.session ? undefined : this.recent,
      );

    // A second row is enough to know that a record is not the only one.
    const found = await run(isList ? options : { ...options, limit: 2 }).catch(async (error: unknown) => {
      if (error instanceof LooksCapped && !hasOwnCap) throw await this.confirmedCap(error, run, options);
      if (!(error instanceof SiteRefusal)) throw error;
      await confirm(error.message).catch((doubt: unknown) => {
        // Many sites answer 404 to a lapsed session, for every record.
        const mayBeLapse = options.session && error.code === 'not_found' && isRecipeFailure(doubt);
        throw mayBeLapse ? new LooksSignedOut('signed_out', doubt.message) : doubt;
      });
      throw error;
    });
    if (found.rows.length === 0 && !found.sawEmptyState) await confirm('the recipe found no rows');
    if (!isList && found.rows.length === 0) throw new ToolError('not_found', 'The site has no such record');
    if (!isList && found.rows.length > 1) {
      throw new ToolError('recipe_failed', 'the recipe found several records instead of one');
    }
    const rows = this.output.shape(found.rows, options.fields);
    await checks?.hold(options.input, found, (variant) => run({ ...options, ...variant }));
    if (!options.session && rows.length > 0) this.recent = options.input;
    return isList ? { result: rows, hasMore: found.hasMore } : { result: rows[0] ?? {}, hasMore: false };
  }

  /** The site and not the recipe is at fault, if an example is still read to its own total. No heal could help then. */
  private async confirmedCap(
    error: LooksCapped,
    run: (options: RunOptions) => Promise<RunResult>,
    options: RunOptions,
  ): Promise<ToolError> {
    await requireCanary(error.message, options.input, this.canaries, async (input) => {
      return (await run({ ...options, input, limit: undefined, fields: [] })).rows.length > 0;
    });
    const remedy = 'Narrow the input, or ask for the first rows with `limit`';
    return new ToolError('limit_exceeded', `${error.message}. ${remedy}`, { cause: error });
  }
}

function isRecipeFailure(error: unknown): error is ToolError {
  return error instanceof ToolError && error.code === 'recipe_failed';
}

/** What the browser learned about the site or the input decides the code; a missing browser does not. */
function bothFailed(first: ToolError, second: unknown): unknown {
  if (!(second instanceof ToolError)) return second;
  const code = second.code === 'browser_unavailable' ? first.code : second.code;
  const Failure = second instanceof LooksSignedOut ? LooksSignedOut : ToolError;
  return new Failure(code, `The recipe failed: ${first.message}. The browser failed too: ${second.message}`, {
    cause: second,
  });
}
