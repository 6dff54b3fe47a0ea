import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure.js';
import { oneLine } from '../terminal/output.js';
import type { Api } from './api.js';
import type { Job } from './types.js';

const POLL_MS = 200;
const CANCEL_LIMIT_MS = 5000;

/** Starts a build and shows each stage as it runs, until the tool is published. The signal cancels the job. */
export async function followBuild(
  api: Api,
  request: unknown,
  show: (line: string) => void,
  signal: AbortSignal,
): Promise<Job & { tool: string }> {
  let job = await api.send<Job>('POST', '/v1/builds', request);
  const path = `/v1/jobs/${encodeURIComponent(job.id)}`;
  let shown = 0;
  let shownStage: string | undefined;
  try {
    for (;;) {
      for (const { stage, text } of job.log.slice(shown)) {
        show(`  ${oneLine(stage === shownStage ? '' : stage).padEnd(9)} ${oneLine(text)}`);
        shownStage = stage;
      }
      shown = job.log.length;
      if (job.status !== 'running') break;
      await sleep(POLL_MS, undefined, { signal });
      job = await api.send<Job>('GET', path, undefined, signal);
    }
  } finally {
    if (signal.aborted) {
      await api.send('DELETE', path, undefined, AbortSignal.timeout(CANCEL_LIMIT_MS));
      show('The build is cancelled.');
    }
  }
  if (job.status === 'succeeded' && job.tool) return { ...job, tool: job.tool };
  if (job.question) throw new Failure(`Job ${job.id} waits for an answer: ${job.question.text}`);
  if (job.error) throw new Failure(`The build failed at ${job.stage}: ${job.error.detail} (${job.error.code})`);
  throw new Failure(`The build was ${job.status}.`);
}
