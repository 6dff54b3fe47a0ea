import type { Page, RowCollector, Scope, Step } from '#recipes';
import type { Frame } from '../frame.js';
import type { PageSink } from '../page-sink.js';

export type Program = (frame: Frame) => Promise<void>;

/** Gives pages to the steps after it. */
export interface SourceStep {
  kind: 'source';
  run(frame: Frame, sink: PageSink): Promise<void>;
}

/** Turns each page into rows. */
export interface RowsStep {
  kind: 'rows';
  collect(scope: Scope): RowCollector;
  /** Whether the page has any place for a row. */
  matchesOn(page: Page): boolean;
  /** Whether a later page of the list shows any usual sign of a further one. */
  goesOnAfter(page: Page): boolean;
}

/** Throws if a page is not as it should be. */
export interface CheckStep {
  kind: 'check';
  check(page: Page): void;
  /** For a list that has ended with this page, its first. */
  checkOnlyPage?(page: Page): void;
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
  /** Compiles the list of steps under this property of the step. */
  compileInner(property: string, steps: readonly Step[]): Program;
}
