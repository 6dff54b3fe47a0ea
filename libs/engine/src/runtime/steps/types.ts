import type { Step } from '#recipes';
import type { Frame } from '../frame.js';
import type { PageSink } from '../page-sink.js';
import type { CheckStep, RowsStep } from '../page-steps.js';

export type Program = (frame: Frame) => Promise<void>;

/** Gives pages to the steps after it. */
export interface SourceStep {
  kind: 'source';
  run(frame: Frame, sink: PageSink): Promise<void>;
}

/** Works on the frame's rows or variables. */
export interface TaskStep {
  kind: 'task';
  run: Program;
}

export type CompiledStep = SourceStep | RowsStep | CheckStep | TaskStep;

/** Where a step stands in its list. */
export interface Surroundings {
  before: readonly Step[];
  after: readonly Step[];
  /** Compiles the list of steps within the step. */
  compileInner(steps: readonly Step[]): Program;
}
