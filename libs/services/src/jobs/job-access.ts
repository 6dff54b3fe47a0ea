import { type Caller, may, maySee, reaches } from '../domain/policy.js';
import { ServiceError } from '../errors.js';
import type { Job } from '../domain/job.js';

/** To read all of a job, and to answer it. Heals and tests are nobody's own, and so every builder's. */
export function mayOpenJob(caller: Caller, job: Job): boolean {
  if (maySee(caller, job)) return true;
  const isUpkeep = (job.kind === 'heal' || job.kind === 'test') && !job.isPrivate;
  return isUpkeep && may(caller, 'builder') && reaches(caller, job.tool!);
}

export function noSuchJob(id: string): ServiceError {
  return new ServiceError('not_found', `There is no job with the id "${id}".`);
}
