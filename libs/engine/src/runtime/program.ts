import { type Authority, type MapStep, type Recipe, type SelectStep, type Step, ToolError } from '#recipes';
import { asText } from '../values/text.js';
import { BrokenOff, inStep, isRecipeFailure, lapseIfSentToSignIn, pageBehind } from './failures.js';
import { Frame } from './frame.js';
import { Carrying } from './kept-search/carrying.js';
import { blankSearchOf } from './kept-search/clearing.js';
import { PageSink, type Reader } from './page-sink.js';
import { type Resources, Run } from './run.js';
import { compileStep } from './steps/index.js';
import type { CompiledStep, Program, SourceStep } from './steps/types.js';
import { traced } from './trace.js';
import type { RunOptions, RunResult } from './types.js';

/** Hears how many requests a run made, also when it fails. */
type Count = (requests: number) => void;

export type CompiledRecipe = (options: RunOptions, count?: Count) => Promise<RunResult>;

type RunOnce = (options: RunOptions, isShared: boolean, count?: Count) => Promise<RunResult>;

const CLEARING_MS = 10_000;
/** A 304 vouches for a page's text. It says nothing of its headers, or of whether its tokens still hold. */
const READS_MORE_THAN_TEXT = /"(header|cookie)":"|"(save|submit|download)":\{/;

function compileRun(recipe: Recipe, resources: Resources, authority?: Authority): RunOnce {
  const program = compileSteps(recipe.steps);
  const lookedUp = recipe.steps.flatMap((step) => (step.op === 'lookup' ? step.as : []));
  const mayRevalidate = !READS_MORE_THAN_TEXT.test(JSON.stringify(recipe));
  return async (options, isShared, count) => {
    const { site, input, session, record } = options;
    const run = new Run(resources, options, recipe.strategy, authority, mayRevalidate);
    const frame = new Frame(run, { site, input, session: session?.values ?? {}, loop: {}, vars: {} });
    const values = (): string[] =>
      [...Object.values(input), ...lookedUp.map((name) => frame.scope.vars[name])].flat().map(asText);
    if (isShared) run.carrying = new Carrying(values);
    try {
      await program(frame);
    } catch (thrown) {
      const error = session ? lapseIfSentToSignIn(thrown) : thrown;
      const { progress, wasAskedAgain, page } = frame;
      if (page && isRecipeFailure(error)) pageBehind.set(error, page);
      throw progress && isRecipeFailure(error) ? new BrokenOff(error, progress, wasAskedAgain) : error;
    } finally {
      run.end();
      count?.(run.requests);
    }
    return {
      rows: frame.rows.map(({ fields }) => fields),
      records: frame.records,
      doubts: frame.doubts,
      first: frame.first,
      order: frame.order,
      isEndShown: frame.hasMetTotal || frame.endsShort,
      hasMore: frame.hasMore,
      sawEmptyState: frame.sawEmptyState,
      pagesWithRows: frame.pagesWithRows,
      hasMetTotal: frame.hasMetTotal,
      requests: run.requests,
      pages: frame.pages,
      exchanges: record ? run.exchanges : [],
    };
  };
}

/** Sends the recipe's search with blank fields. The next call may send none at all, and would get the last one's rows. */
export function compileClearing(recipe: Recipe, resources: Resources): (options: RunOptions) => Promise<void> {
  let sendBlank: RunOnce | null | undefined;
  return async ({ site, origins, network, session }) => {
    const options = {
      site,
      origins,
      network,
      session,
      input: {},
      maxPages: 1,
      signal: AbortSignal.timeout(CLEARING_MS),
    };
    try {
      if (sendBlank === undefined) {
        const blank = blankSearchOf(recipe);
        sendBlank = blank ? compileRun(blank, resources, 'read') : null;
      }
      await sendBlank?.(options, false);
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
    }
  };
}

export function compileRecipe(recipe: Recipe, resources: Resources, authority?: Authority): CompiledRecipe {
  const runOnce = compileRun(recipe, resources, authority);
  const clearSearch = compileClearing(recipe, resources);
  const search = searchOf(recipe);
  return (options, count) => {
    const { site, session, tab, signal } = options;
    // Without a login each run has cookies of its own.
    if (!session || tab || authority === 'write') return runOnce(options, false, count);
    return resources.searches.run(site, search, signal, (isAlone) =>
      isAlone ? runOnce(options, false, count).finally(() => clearSearch(options)) : runOnce(options, true, count),
    );
  };
}

/** Names a recipe's requests, whatever it reads from them. */
export function searchOf({ steps }: Recipe): string {
  return JSON.stringify(steps.flatMap((step) => ('url' in step ? [step.op, step.url, step.query] : [])));
}

/** The step that reads the recipe's own rows. */
export function listShapeOf({ steps }: Recipe): MapStep | SelectStep | undefined {
  return steps.findLast((step) => step.op === 'map' || step.op === 'select');
}

/**
 * Joins each step that gives pages with the steps that read them, so that a page is read as it arrives. Steps that do
 * not begin a recipe are numbered by `labelOf`, and are not traced.
 */
export function compileSteps(steps: readonly Step[], labelOf?: (index: number) => string): Program {
  const stages: { label: string; index: number; ops: Step['op'][]; run: Program }[] = [];
  let readers: Reader[] | undefined;

  for (const [index, step] of steps.entries()) {
    const label = labelOf?.(index) ?? `${index + 1}`;
    let compiled: CompiledStep;
    try {
      compiled = compileStep(step, {
        before: steps.slice(0, index),
        after: steps.slice(index + 1),
        compileInner: (inner) => compileSteps(inner, (at) => `${label}.${at + 1}`),
      });
    } catch (error) {
      throw inStep(label, error);
    }

    if (compiled.kind === 'source') {
      readers = [];
      stages.push({
        label,
        index,
        ops: [step.op],
        run: withReaders(compiled, readers, step.op === 'http' || step.op === 'read'),
      });
    } else if (compiled.kind === 'task') {
      readers = undefined;
      stages.push({ label, index, ops: [step.op], run: compiled.run });
    } else if (readers) {
      readers.push({ ...compiled, label });
      stages.at(-1)?.ops.push(step.op);
    } else {
      throw inStep(label, new ToolError('invalid_recipe', 'it must follow a step that gives pages'));
    }
  }

  return async (frame) => {
    for (const stage of stages) {
      try {
        await (labelOf ? stage.run(frame) : traced(frame, stage, stage.run));
      } catch (error) {
        throw inStep(stage.label, error);
      }
    }
  };
}

function withReaders(source: SourceStep, readers: readonly Reader[], canRecord: boolean): Program {
  return async (frame) => {
    const sink = new PageSink(frame, readers, canRecord && frame.isTopLevel && frame.run.options.record === true);
    await source.run(frame, sink);
    sink.finish();
  };
}
