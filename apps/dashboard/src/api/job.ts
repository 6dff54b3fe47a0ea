import type { UseQueryResult } from '@tanstack/react-query';
import type { Job } from '#client';
import { useRead } from './queries.js';
import { api } from './session.js';

export const LIVE_MS = 700;

export const JOB_NAMES: Record<Job['kind'], string> = {
  build: 'Build',
  heal: 'Heal',
  correction: 'Correction',
  edit: 'Edit',
  test: 'Test',
  sign_in: 'Sign-in',
  batch: 'Batch',
};

export function isOpen({ status }: Job): boolean {
  return status === 'running' || status === 'waiting';
}

/** Follows a job until it ends. */
export function useJob(id: string | undefined): UseQueryResult<Job> {
  return useRead(
    id ? ['job', id] : undefined,
    () => api.jobs.get(id!),
    (job) => (job && isOpen(job) ? LIVE_MS : false),
  );
}

export function elapsedMs({ createdAt, endedAt }: Job): number {
  return (endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(createdAt);
}
