import { type EntityManager, In, IsNull } from 'typeorm';
import { JobEntity } from '../database/entities/job.entities.js';
import type { JobStatus } from '../domain/job.js';
import { callerIdOf, type Owner } from '../domain/policy.js';
import { ServiceError } from '../errors.js';
import { personOfLogin } from '../vault/person-of-login.js';

export const OPEN = In<JobStatus>(['running', 'waiting']);

/** A job that runs with a personal login is that person's alone. */
export async function privacyOf(
  manager: EntityManager,
  loginId: string | null,
): Promise<{ userId?: string; isPrivate?: true }> {
  const userId = await personOfLogin(manager, loginId);
  return userId ? { userId, isPrivate: true } : {};
}

/** Under the lock of `claimedNames`, so that a request that is sent twice makes one tool. */
export async function demandNotResumed(transaction: EntityManager, resumes: string): Promise<void> {
  const status = In<JobStatus>(['running', 'waiting', 'succeeded']);
  const later = await transaction.findOne(JobEntity, { where: { resumes, status }, select: { id: true } });
  if (!later) return;
  const remedy = { action: 'follow_job', id: later.id } as const;
  throw new ServiceError('conflict', 'This build has gone on already, as another job.', { remedy });
}

/** Each owner has its own count, so that one app cannot shut the others out. */
export async function demandRoom(transaction: EntityManager, owner: Owner, maxOpen: number): Promise<void> {
  await transaction.query('SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', [`builds of ${callerIdOf(owner)}`]);
  if (
    (await transaction.countBy(JobEntity, {
      kind: In(['build', 'correction']),
      status: OPEN,
      userId: owner.userId,
      clientId: owner.clientId ?? IsNull(),
    })) < maxOpen
  )
    return;
  const detail = `You have ${maxOpen} builds that run or wait. Let one end, or cancel one.`;
  throw new ServiceError('rate_limited', detail, { retryAfter: 30 });
}
