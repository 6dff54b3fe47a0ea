import { type Authority, type Recipe, type Step, ToolError } from '#recipes';
import { inStep } from './failures.js';
import { Frame } from './frame.js';
import { PageSink, type Reader } from './page-sink.js';
import { type Resources, Run } from './run.js';
import { compileStep } from './steps/index.js';
import type { CompiledStep, Program, SourceStep } from './steps/types.js';
import { traced } from './trace.js';
import type { RunOptions, RunResult } from './types.js';

/** `count` hears how many requests the run made, also when it fails. */
export type CompiledRecipe = (options: RunOptions, count?: (requests: number) => void) => Promise<RunResult>;

export function compileRecipe(recipe: Recipe, resources: Resources, authority?: Authority): CompiledRecipe {
  const program = compileSteps(recipe.steps, 'steps');
  return async (options, count) => {
    const { site, input, session, record } = options;
    const run = new Run(resources, options, recipe.strategy, authority);
    const frame = new Frame(run, { site, input, session: session?.values ?? {}, loop: {}, vars: {} });
    try {
      await program(frame);
    } finally {
      run.end();
      count?.(run.requests);
    }
    return {
      rows: frame.rows.map(({ fields }) => fields),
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

/** Joins each step that gives pages with the steps that read them, so that a page is read as it arrives. */
export function compileSteps(steps: readonly Step[], path: string): Program {
  const stages: { label: string; index: number; ops: Step['op'][]; run: Program }[] = [];
  let readers: Reader[] | undefined;

  for (const [index, step] of steps.entries()) {
    const label = `${path}[${index}] (${step.op})`;
    let compiled: CompiledStep;
    try {
      compiled = compileStep(step, {
        before: steps.slice(0, index),
        after: steps.slice(index + 1),
        compileInner: (property, inner) => compileSteps(inner, `${path}[${index}].${property}`),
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
        await (path === 'steps' ? traced(frame, stage, stage.run) : stage.run(frame));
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
