import type { Frame } from './frame.js';
import type { StepListener, StepRecord } from './types.js';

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
