import type { Api } from './api.js';
import { followJob } from './jobs.js';
import type { Job } from './types.js';

/** Starts a build and follows it until the tool is published. */
export async function followBuild(
  api: Api,
  request: unknown,
  show: (line: string) => void,
  signal: AbortSignal,
): Promise<Job & { tool: string }> {
  const job = await api.send<Job>('POST', '/v1/builds', request);
  return (await followJob(api, job, show, signal)) as Job & { tool: string };
}
