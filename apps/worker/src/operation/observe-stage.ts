import type { JobStage } from '#services/domain/job';
import { log } from '#services/logging/log';
import { metrics } from '#services/metrics/metrics';

/** Logs the start of an attempt at a stage, and gives the function to call at its end. */
export function observeStage(stage: JobStage, cancellation: AbortSignal): () => void {
  log.info({ stage }, 'Stage started');
  const stopTimer = metrics.stageSeconds.startTimer({ stage });
  return () => {
    const durationMs = Math.round(stopTimer() * 1000);
    log.info({ stage, durationMs }, cancellation.aborted ? 'Stage interrupted' : 'Stage ended');
  };
}
