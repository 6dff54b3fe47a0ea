import { LRUCache } from 'lru-cache';
import { type JsonObject, type Recipe, type ToolDefinition, ToolError } from '#recipes';
import { lookalikesOf, unmatchedInputs } from '../values/unmatched.js';
import { requireCanary } from './canary.js';
import { ResultChecks } from './checks/result-checks.js';
import { digestsIn } from './checks/values.js';
import type { Earlier, Sighting, Usual } from './doubts.js';
import { isRecipeFailure, LooksCapped, LooksSignedOut, SiteRefusal, Spoiled } from './failures.js';
import { EarlierReadings } from './faltering/earlier-readings.js';
import { requireEmptyState } from './faltering/empty-state.js';
import { differenceOf, keyOfStatement } from './faltering/messages.js';
import { pause, PAUSES } from './faltering/pause.js';
import { SteadyReader } from './faltering/steady-reader.js';
import { showsNoRecord } from './no-record.js';
import { type CompiledRecipe, compileRecipe, listShapeOf } from './program.js';
import type { Resources } from './run.js';
import type { Output } from './schemas.js';
import type { RunOptions, RunResult } from './types.js';

type Run = (options: RunOptions) => Promise<RunResult>;

const MAX_STATEMENTS = 200;

/** One recipe of a tool, and all that its results are held to. */
export class Way {
  readonly run: CompiledRecipe;
  private readonly checks?: ResultChecks;
  private readonly canaries: readonly JsonObject[];
  private readonly steady?: SteadyReader;
  private readonly readings?: EarlierReadings;
  private readonly usual?: Usual;
  /** What the site has said in place of rows, and still said after a pause. */
  private readonly lasting = new LRUCache<string, true>({ max: MAX_STATEMENTS });

  /** `lately.input` is the last one that had rows for a stranger. With a login, a public row would vouch for a lapsed session. */
  constructor(
    private readonly tool: ToolDefinition,
    private readonly recipe: Recipe,
    private readonly output: Output,
    private readonly lately: { input?: JsonObject },
    private readonly resources: Resources,
  ) {
    const { authority, checks, examples } = tool;
    this.run = compileRecipe(recipe, resources, authority);
    // A canary or a second reading would send a write again.
    const isRead = authority === 'read';
    this.canaries = isRead ? examples : [];
    if (!isRead) return;
    this.checks = checks && new ResultChecks(checks, recipe, examples);
    this.steady = new SteadyReader(resources.limits, recipe.strategy === 'browser_script');
    this.readings = new EarlierReadings(examples);
    const isOwn = recipe === tool.recipe;
    this.usual = isOwn ? { pageSize: checks?.page?.size, closesPages: checks?.closesPages } : {};
  }

  /** A result whose rows have the tool's shape. With `isTrial`, any page without rows may be an empty state. */
  answer(run: Run, given: RunOptions, isTrial = false): Promise<RunResult> {
    const options = Object.assign(given, { usual: this.usual });
    const readOnce = (): Promise<RunResult> => this.readOnce(run, options, isTrial);
    return this.steady ? this.steady.read(options, readOnce) : readOnce();
  }

  private async readOnce(run: Run, options: RunOptions, isTrial: boolean): Promise<RunResult> {
    const { isList } = this.output;
    const earlier = isTrial ? undefined : this.readings?.recall(options);
    // A second row is enough to know that a record is not the only one.
    const read = (): Promise<RunResult> =>
      run({ ...options, earlier, limit: isList ? options.limit : 2 }).catch((error: unknown) =>
        this.failAfter(error, run, options),
      );
    let found = await read();
    if (found.rows.length === 0 && !found.sawEmptyState) {
      if (options.withholdsExamples && found.records === 0 && this.canaries.length === 0)
        throw new ToolError(
          'recipe_failed',
          "the recipe found no rows, and only its builder's examples could check that",
        );
      const model = await this.askCanary('the recipe found no rows', run, options);
      if (found.records > 0 && listShapeOf(this.recipe)?.where?.some(({ isSought }) => isSought))
        throw new ToolError('invalid_input', 'The site answers this input with a near match, which is another record');
      const statement =
        model && found.records === 0 && !isTrial && (await this.checkEmptyState(found, model, run, options));
      if (statement && !this.lasting.get(statement)) found = await this.afterPause(statement, model, read, options);
    }
    if (found.records === 0 && earlier && this.mayBePassing(found, earlier)) {
      if (earlier.hadRows) await pause(this.resources.limits.rereadMs, options.signal);
      const again = await read();
      if (again.records > 0) found = again;
    }
    if (earlier) this.readings!.keep(options, found);
    if (!isList && found.rows.length === 0) throw new ToolError('not_found', 'The site has no such record');
    if (!isList && found.rows.length > 1) {
      throw new ToolError('recipe_failed', 'the recipe found several records instead of one');
    }
    const rows = this.output.shape(found.rows, options.fields);
    const doubts = await this.checks?.hold(options.input, found, (variant) => run({ ...options, ...variant }));
    if (!options.session && rows.length > 0) this.lately.input = options.input;
    return Object.assign(found, { rows, doubts: found.doubts.concat(doubts ?? []) });
  }

  /** An answer without rows that is well formed, but is news: the input had rows, or only an empty array says that it has none. */
  private mayBePassing({ sawEmptyState }: RunResult, { hadRows }: Earlier): boolean {
    const { recipe, canaries } = this;
    const isBareData = !sawEmptyState && recipe.strategy !== 'browser_script' && listShapeOf(recipe)?.op === 'map';
    return hadRows ?? (isBareData && canaries.length > 0);
  }

  /** Gives the page on which a canary had its rows. */
  private async askCanary(doubt: string, run: Run, options: RunOptions): Promise<Sighting | undefined> {
    let model: Sighting | undefined;
    const hasRows = async (input: JsonObject): Promise<boolean> => {
      const { rows, first } = await run({ ...options, input, limit: 1, fields: [] });
      model = first;
      return rows.length > 0;
    };
    await requireCanary(doubt, options.input, this.canaries, hasRows, options.session ? undefined : this.lately.input);
    return model;
  }

  /** "Too quickly" passes, and "nothing found" stays. */
  private async afterPause(
    statement: string,
    model: Sighting,
    read: () => Promise<RunResult>,
    { signal }: RunOptions,
  ): Promise<RunResult> {
    await pause(PAUSES.long[0] * this.resources.limits.rereadMs, signal);
    const again = await read();
    if (again.records > 0 || again.sawEmptyState) return again;
    if (!again.first || keyOfStatement(differenceOf(again.first, model, listShapeOf(this.recipe)!)) !== statement)
      throw new Spoiled('site_unavailable', 'the site says something else in place of the rows each time');
    this.lasting.set(statement, true);
    return again;
  }

  private async checkEmptyState(
    { first }: RunResult,
    model: Sighting,
    run: Run,
    options: RunOptions,
  ): Promise<string | undefined> {
    const shape = listShapeOf(this.recipe);
    if (!first || !shape) return undefined;
    const { isList } = this.output;
    const askForNonsense = async (): Promise<Sighting | undefined> => {
      for (const input of [...(isList ? [] : lookalikesOf(options.input)), ...unmatchedInputs(options.input)]) {
        const found = await run({ ...options, input, limit: 1, fields: [] }).catch(unlessRefused);
        if (found?.records === 0) return found.first;
      }
      return undefined;
    };
    const known = digestsIn(this.tool.checks?.empty);
    return requireEmptyState(first, { model, shape, known, isList, usual: this.usual ?? {}, askForNonsense });
  }

  private async failAfter(error: unknown, run: Run, options: RunOptions): Promise<never> {
    // An official API's pages may be capped where the browser's are not.
    const hasOwnCap = this.recipe.strategy === 'official_api' && this.tool.fallback !== undefined;
    if (error instanceof LooksCapped && !hasOwnCap) throw await this.confirmedCap(error, run, options);
    if (isRecipeFailure(error) && (await this.isUnknownRecord(error, run, options)))
      throw new ToolError('not_found', 'The site has no such record');
    if (!(error instanceof SiteRefusal)) throw error;
    await this.askCanary(error.message, run, options).catch((doubt: unknown) => {
      // Many sites answer 404 to a lapsed session, for every record.
      const mayBeLapse = options.session && error.code === 'not_found' && isRecipeFailure(doubt);
      throw mayBeLapse ? new LooksSignedOut('signed_out', doubt.message) : doubt;
    });
    throw error;
  }

  private async isUnknownRecord(error: ToolError, run: Run, options: RunOptions): Promise<boolean> {
    if (this.output.isList || this.canaries.length === 0) return false;
    const ask = (input: JsonObject): Promise<RunResult> => run({ ...options, input, limit: 2 });
    const wait = (): Promise<void> => pause(PAUSES.long[0] * this.resources.limits.rereadMs, options.signal);
    const hasOthers = (): Promise<boolean> =>
      this.askCanary(error.message, run, options)
        .then(() => true, unlessRefused)
        .then(Boolean);
    return showsNoRecord(error, options.input, { ask, wait, hasOthers, lasting: this.lasting });
  }

  /** The site and not the recipe is at fault, if an example is still read to its own total. No heal could help then. */
  private async confirmedCap(error: LooksCapped, run: Run, options: RunOptions): Promise<ToolError> {
    await requireCanary(error.message, options.input, this.canaries, async (input) => {
      return (await run({ ...options, input, limit: undefined, fields: [] })).rows.length > 0;
    });
    const remedy = 'Narrow the input, or ask for the first rows with `limit`';
    return new ToolError('limit_exceeded', `${error.message}. ${remedy}`, { cause: error });
  }
}

function unlessRefused(error: unknown): undefined {
  if (error instanceof ToolError && ['not_found', 'invalid_input', 'recipe_failed'].includes(error.code))
    return undefined;
  throw error;
}
