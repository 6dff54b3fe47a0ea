import type { Failure } from '../errors.js';
import { log } from '../logging/log.js';
import { logTraffic } from '../logging/traffic-log.js';
import { metrics, toolLabel } from '../metrics/metrics.js';
import type { NewRun } from './run.repository.js';

/** Counts a run. At the default level it gets a line only if it failed, was slow or needed the browser fallback. */
export function observeRun(run: NewRun, slowMs: number): void {
  const { strategy, via, error, durationMs, steps } = run;
  const tool = toolLabel(run.tool);
  metrics.calls.inc({ tool, strategy: strategy ?? 'none', via, outcome: error?.code ?? 'ok' });
  metrics.callSeconds.observe({ tool }, durationMs / 1000);
  const fellBack = steps?.some((step) => step.isFallback);
  if (fellBack) metrics.fallbacks.inc({ tool, outcome: error ? 'failed' : 'ok' });

  if (error) logTraffic('warn', factsOf(run), 'Call failed');
  else if (fellBack) logTraffic('warn', factsOf(run), 'Call answered by the fallback');
  else if (durationMs >= slowMs) logTraffic('info', factsOf(run), 'Call was slow');
  else if (log.isLevelEnabled('debug')) log.debug(factsOf(run), 'Call answered');
}

function factsOf({ requestId, tool, version, via, clientId, strategy, error, durationMs }: NewRun): object {
  const failure: Failure | null = error;
  return {
    requestId: requestId ?? undefined,
    tool,
    version,
    via,
    client: clientId ?? undefined,
    strategy: strategy ?? undefined,
    code: failure?.code,
    job: failure?.job,
    durationMs,
  };
}
