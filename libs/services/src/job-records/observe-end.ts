import type { DataSource } from 'typeorm';
import { JobEntity } from '../database/entities/job.entities.js';
import type { ErrorCode } from '../errors.js';
import { log } from '../logging/log.js';
import { metrics } from '../metrics/metrics.js';

/** Counts and logs a job that this process has just ended. It never throws, since the job has ended anyway. */
export async function observeJobEnd({ manager }: DataSource, id: string, code?: ErrorCode): Promise<void> {
  const select = { id: true, kind: true, status: true, stage: true, tool: true, version: true } as const;
  const row = await manager.findOne(JobEntity, { where: { id }, select }).catch(() => null);
  if (!row) return;
  const { kind, status, stage, tool, version } = row;
  metrics.jobs.inc({ kind, status });
  const facts = { tool: tool ?? undefined, version: version ?? undefined, code };
  log[status === 'failed' ? 'warn' : 'info']({ job: id, kind, stage, ...facts }, `Job ${status}`);
}
