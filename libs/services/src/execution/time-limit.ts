import { setMaxListeners } from 'node:events';
import { ToolError } from '#recipes';
import type { DropletTool } from '../domain/droplet.js';
import type { Config } from '../config/config.js';

type Task<T> = (signal: AbortSignal) => Promise<T>;

export function timeLimitOf({ movesFiles }: Pick<DropletTool, 'movesFiles'>, config: Config): number {
  return movesFiles ? config.limits.fileMs : config.callLimitMs;
}

export function cancelled(): ToolError {
  return new ToolError('cancelled', 'The caller cancelled the call.');
}

/** Ends at the limit or when `hangUp` aborts, even if `task` ignores the signal that tells it so. */
export async function withinLimit<T>(limitMs: number, hangUp: AbortSignal, task: Task<T>): Promise<T> {
  if (hangUp.aborted) throw cancelled();
  const running = new AbortController();
  const cancel = (): void => running.abort(cancelled());
  hangUp.addEventListener('abort', cancel);
  try {
    return await untilStopped(limitMs, running, task);
  } finally {
    hangUp.removeEventListener('abort', cancel);
  }
}

/** For an owner that has a controller already. It is aborted at the limit, and when `task` fails. */
export function untilStopped<T>(limitMs: number, running: AbortController, task: Task<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      running.abort(
        new ToolError('timeout', `The tool did not answer within ${limitMs / 1000} seconds, and was cancelled.`),
      );
    }, limitMs);
    const { signal } = running;
    setMaxListeners(0, signal);
    const fail = (error: Error): void => {
      clearTimeout(timer);
      reject(error);
      running.abort(error);
    };
    signal.addEventListener('abort', () => fail(signal.reason as Error));
    task(signal).then((result) => {
      clearTimeout(timer);
      resolve(result);
    }, fail);
  });
}
