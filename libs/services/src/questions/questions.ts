import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Ajv } from 'ajv';
import { DataSource, type Repository } from 'typeorm';
import { throwIfAborted, untilAborted } from '#engine/net/cancellation';
import { ToolError } from '#recipes';
import { Cipher } from '../vault/cipher.js';
import { Config } from '../config/config.js';
import { ChangeFeed } from '../database/change-feed.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { otherQuestionWaits, ServiceError } from '../errors.js';
import { QuestionRepository } from './question.repository.js';
import { openQuestions } from '../job-records/stored-questions.js';
import { waitingNotice } from './waiting-notice.js';
import { placeOf } from '../vault/sealed-columns.js';
import { Notices } from '../events/notices.js';
import type { Question } from '../domain/job.js';

export interface AskOptions {
  signal: AbortSignal;
  limitMs?: number;
  /** Called once the question can be answered. */
  onAsked?: () => Promise<void>;
}

/**
 * Lets a running job wait for an answer that any process may receive. The answer travels encrypted through the job's
 * row, and is erased as it is read.
 */
@Injectable()
export class Questions {
  private readonly jobs: Repository<JobEntity>;
  private readonly changes = new EventEmitter<{ job: [id?: string] }>().setMaxListeners(0);

  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly config: Config,
    private readonly notices: Notices,
    private readonly stored: QuestionRepository,
    feed: ChangeFeed,
  ) {
    this.jobs = database.getRepository(JobEntity);
    feed.subscribe('jobs', (id) => void this.changes.emit('job', id));
  }

  /** An answer that fits the schema, or undefined if none came in time. Either way the job is `running` again. */
  async ask<Answer>(
    jobId: string,
    { text, schema }: Pick<Question, 'text' | 'schema'>,
    { signal, limitMs = this.config.answerLimitMs, onAsked }: AskOptions,
  ): Promise<Answer | undefined> {
    throwIfAborted(signal);
    const question = { id: randomUUID(), text, schema, expiresAt: new Date(Date.now() + limitMs).toISOString() };
    if (!(await this.stored.putOpen(jobId, question))) throw jobEnded();

    let envelope: Buffer | null;
    try {
      await onAsked?.();
      const { kind, tool, isPrivate, userId } = await this.jobs.findOneByOrFail({ id: jobId });
      await this.notices.send(
        'job.waiting',
        waitingNotice({ id: jobId, kind, isPrivate, tool: tool ?? undefined }, question),
        ({ id }) => id === userId,
      );
      await this.whileWaiting(jobId, limitMs, signal);
    } finally {
      envelope = await this.withdraw(jobId, question.id);
    }
    return envelope ? this.cipher.open<Answer>(envelope, placeOf('jobs', 'answer', jobId)) : undefined;
  }

  async answer(jobId: string, questionId: string, answer: unknown): Promise<void> {
    await this.database.transaction(async (transaction) => {
      const job = await transaction.findOne(JobEntity, { where: { id: jobId }, lock: { mode: 'pessimistic_write' } });
      const question = job?.status === 'waiting' ? (await openQuestions(this.cipher, job)).open : undefined;
      if (!question)
        throw new ServiceError('conflict', `The job is ${job?.status ?? 'gone'}, and waits for no answer.`);
      if (question.id !== questionId) throw otherQuestionWaits(jobId);
      const ajv = new Ajv({ strict: false });
      if (!ajv.validate(question.schema, answer)) {
        throw new ServiceError('invalid_input', `${ajv.errorsText(ajv.errors, { dataVar: 'answer' })}.`);
      }
      const envelope = await this.cipher.seal(answer, placeOf('jobs', 'answer', jobId));
      await transaction.update(JobEntity, { id: jobId }, { status: 'running', answer: envelope });
    });
  }

  private async whileWaiting(jobId: string, limitMs: number, signal: AbortSignal): Promise<void> {
    let wake = (): void => undefined;
    let isTimeUp = false;
    const listener = (id?: string): void => void ((id ?? jobId) === jobId && wake());
    const timer = setTimeout(() => {
      isTimeUp = true;
      wake();
    }, limitMs);
    this.changes.on('job', listener);
    try {
      while (!isTimeUp) {
        // Armed before the read, so that a change during it is not missed.
        const woken = new Promise<void>((resolve) => (wake = resolve));
        if (!(await this.jobs.existsBy({ id: jobId, status: 'waiting' }))) return;
        await untilAborted(signal, woken);
      }
    } finally {
      clearTimeout(timer);
      this.changes.off('job', listener);
    }
  }

  /** In one transaction, so that an answer at the last moment is either taken or refused. */
  private withdraw(jobId: string, questionId: string): Promise<Buffer | null> {
    return this.database.transaction(async (transaction) => {
      const job = await transaction.findOne(JobEntity, { where: { id: jobId }, lock: { mode: 'pessimistic_write' } });
      if (!job || (job.question as Pick<Question, 'id'> | null)?.id !== questionId) throw jobEnded();
      await transaction.update(JobEntity, { id: jobId }, { status: 'running', question: null, answer: null });
      return job.answer;
    });
  }
}

function jobEnded(): ToolError {
  return new ToolError('cancelled', 'The job ended before its question was answered');
}
