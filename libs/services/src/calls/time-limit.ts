import { ToolError } from '#recipes';

/** Ends at the limit or when `hangUp` aborts, even if `task` ignores the signal that tells it so. */
export function withinLimit<T>(
  limitMs: number,
  hangUp: AbortSignal,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    const running = new AbortController();
    const release = (): void => {
      clearTimeout(timer);
      hangUp.removeEventListener('abort', cancel);
    };
    const stop = (reason: ToolError): void => {
      release();
      reject(reason);
      running.abort(reason);
    };
    const cancel = (): void => stop(new ToolError('cancelled', 'The caller cancelled the call.'));
    const timer = setTimeout(() => {
      stop(new ToolError('timeout', `The tool did not answer within ${limitMs / 1000} seconds, and was cancelled.`));
    }, limitMs);

    if (hangUp.aborted) return cancel();
    hangUp.addEventListener('abort', cancel);
    task(running.signal).finally(release).then(resolve, reject);
  });
}
