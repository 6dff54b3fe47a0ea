import { messageOf } from '#recipes';
import { Config } from './config.js';
import { limitHeapGrowth } from './heap.js';

const SHUTDOWN_LIMIT_MS = 15_000;

/**
 * Runs a process's `main`, which should clean up and return once `stopping` aborts: on SIGTERM, on SIGINT, or when the
 * parent that supervises this process is gone.
 */
export async function runProcess(
  name: string,
  main: (config: Config, stopping: AbortSignal) => Promise<void>,
): Promise<never> {
  limitHeapGrowth();
  const stopping = new AbortController();
  const stop = (): void => {
    stopping.abort();
    setTimeout(() => process.exit(1), SHUTDOWN_LIMIT_MS).unref();
  };
  for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(event, stop);
  if (process.send && !process.connected) stop();
  // The output's pipe dies with the parent; that must not cut the clean-up short.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);

  try {
    await main(new Config(process.env), stopping.signal);
    process.exit(0);
  } catch (error) {
    console.error(`The ${name} cannot run: ${messageOf(error)}`);
    process.exit(1);
  }
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}
