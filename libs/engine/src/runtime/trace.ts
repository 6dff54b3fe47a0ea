import type { Step } from '#recipes';
import type { Frame } from './frame.js';

/** One top-level step of a run, with the steps that read its pages. It holds no value from the input or the site. */
export interface StepRecord {
  /** The first step's place in its recipe. */
  index: number;
  ops: Step['op'][];
  durationMs: number;
  requests: number;
  /** How many rows the run had after it. */
  rows: number;
  hasFailed?: true;
  /** It is of the browser fallback. */
  isFallback?: true;
  /** It belongs to a further run, by which the result was checked. */
  isCheck?: true;
}

export type StepListener = (record: StepRecord) => void;

/** Gives a listener for each run of one recipe within a call. Every run but the first checks the first. */
export function listenersOf(onStep: StepListener | undefined, isFallback: boolean): () => StepListener | undefined {
  let runs = 0;
  return () => {
    const marks = { isFallback: isFallback || undefined, isCheck: runs++ > 0 || undefined };
    return onStep && ((record) => onStep(Object.assign(record, marks)));
  };
}

/** Does `work`, and tells the run's listener how it went. */
export async function traced<T>(
  frame: Frame,
  { index, ops }: Pick<StepRecord, 'index' | 'ops'>,
  work: (frame: Frame) => Promise<T>,
): Promise<T> {
  const { run } = frame;
  const { onStep } = run.options;
  if (!onStep) return work(frame);
  const [began, requestsBefore] = [performance.now(), run.requests];
  let hasFailed: true | undefined = true;
  try {
    const result = await work(frame);
    hasFailed = undefined;
    return result;
  } finally {
    const durationMs = Math.round((performance.now() - began) * 10) / 10;
    onStep({ index, ops, durationMs, requests: run.requests - requestsBefore, rows: frame.rows.length, hasFailed });
  }
}
