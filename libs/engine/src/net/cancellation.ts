import { setMaxListeners } from 'node:events';
import { ToolError } from '#recipes';

export function abortError(signal: AbortSignal): ToolError {
  const reason: unknown = signal.reason;
  if (reason instanceof ToolError) return reason;
  return reason instanceof Error && reason.name === 'TimeoutError'
    ? new ToolError('timeout', 'The call ran out of time', { cause: reason })
    : new ToolError('cancelled', 'The call was cancelled', { cause: reason });
}

export function throwIfAborted(signal: AbortSignal): void {
  if (signal.aborted) throw abortError(signal);
}

/** Stops waiting when the signal fires, also for work that cannot itself be interrupted. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(abortError(signal));
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Milliseconds from any start. */
export type Clock = () => number;

/** Runs `work` with a signal that fires with `outer`, after `ms`, or when the work fails and may have left some behind. */
export async function withDeadline<T>(
  outer: AbortSignal,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
  clock?: Clock,
): Promise<T> {
  throwIfAborted(outer);
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const forward = (): void => controller.abort(abortError(outer));
  const endsAt = clock ? clock() + ms : 0;
  const expire = (): void => {
    const leftMs = clock ? endsAt - clock() : 0;
    if (leftMs > 0) timer = setTimeout(expire, leftMs);
    else controller.abort(new ToolError('timeout', `The call took longer than ${ms / 1000} s`));
  };
  let timer = setTimeout(expire, ms);
  outer.addEventListener('abort', forward, { once: true });
  try {
    return await untilAborted(controller.signal, work(controller.signal));
  } catch (error) {
    controller.abort(error);
    throw error;
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', forward);
  }
}
