import { messageOf } from '#recipes';
import { Config } from '../config/config.js';
import { traceOf } from '../errors.js';
import { tuneCollector } from './heap.js';
import { log, startLog } from '../logging/log.js';
import { collectProcessMetrics } from '../metrics/metrics.js';

/** For closing the browser and writing the last runs, after the time that the settings give to work under way. */
const CLEAN_UP_LIMIT_MS = 10_000;

/**
 * Runs a process's `main`, which should clean up and return once `stopping` aborts: on SIGTERM, on SIGINT, or when the
 * parent that supervises this process is gone.
 */
export async function runProcess(
  name: string,
  main: (config: Config, stopping: AbortSignal) => Promise<void>,
): Promise<never> {
  tuneCollector();
  const stopping = new AbortController();
  for (const event of ['SIGTERM', 'SIGINT', 'disconnect']) process.on(event, () => stopping.abort());
  if (process.send && !process.connected) stopping.abort();
  // The output's pipe dies with the parent; that must not cut the clean-up short.
  for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);

  try {
    const config = new Config(process.env);
    startLog(name.toLowerCase(), config.operation.logLevel);
    process.on('uncaughtException', (error) => die(traceOf(error)));
    collectProcessMetrics();
    void whenAborted(stopping.signal).then(() => limitShutdown(config));
    await main(config, stopping.signal);
    log.info('Stopped');
    process.exit(0);
  } catch (error) {
    // In plain words, for whoever has just started it: the settings of the log may be what is wrong.
    console.error(`The ${name} cannot run: ${messageOf(error)}`);
    process.exit(1);
  }
}

export function whenAborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}

function limitShutdown({ operation: { drainMs, shutdownMs } }: Config): void {
  log.info('Stopping');
  setTimeout(() => die('Did not stop in time'), drainMs + shutdownMs + CLEAN_UP_LIMIT_MS).unref();
}

function die(reason: string): never {
  log.fatal(reason);
  process.exit(1);
}
