import { Injectable } from '@nestjs/common';
import { DataSource, IsNull, Not } from 'typeorm';
import { type AskedQuestion, withoutRows } from '#engine/questions/interview';
import { NONE, PROPOSED } from '#engine/questions/types';
import { parseProposedReader } from '#recipes';
import { Cipher } from '../vault/cipher.js';
import { JobEntity } from '../database/entities/job.entities.js';
import { type Failure, otherQuestionWaits, ServiceError } from '../errors.js';
import type { Question } from '../domain/job.js';
import { observeJobEnd } from '../job-records/observe-end.js';
import { placeOf } from '../vault/sealed-columns.js';
import { type JobQuestions, openQuestions, sealQuestions } from '../job-records/stored-questions.js';

type State = JobQuestions & Pick<JobEntity, 'status'>;
type Changes = Partial<State & Pick<JobEntity, 'endedAt'> & { error: Failure }>;

/** One of the two, unchecked. */
export interface Reply {
  answer?: unknown;
  reader?: unknown;
}

const COLUMNS = { id: true, status: true, question: true, interview: true };

/** Keeps a job's questions. The job's row decides; a signal only wakes the workflow. */
@Injectable()
export class QuestionRepository {
  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
  ) {}

  /** Records a question that needs no waiting. */
  async add(jobId: string, question: AskedQuestion): Promise<void> {
    await this.change(jobId, ({ asked }) => ({ asked: [...asked, question] }));
  }

  /** Makes the job wait for an answer. Undefined if it has ended. */
  async put(jobId: string, asked: AskedQuestion, limitMs: number): Promise<Question | undefined> {
    const { id, kind, text, evidence, input, outline } = asked;
    const options = [...asked.options, { id: NONE, label: kind === 'reader' ? 'Give up' : 'None of these' }];
    const schema = { type: 'string', enum: options.map((option) => option.id) };
    const expiresAt = new Date(Date.now() + limitMs).toISOString();
    const question: Question = { id, kind, text, evidence, input, options, outline, schema, expiresAt };
    const isPut = await this.change(jobId, (job) =>
      job.status === 'running'
        ? { status: 'waiting', open: question, asked: [...job.asked, withoutRows(asked)] }
        : undefined,
    );
    return isPut ? question : undefined;
  }

  /** As `put`, for a code that a site has sent, which is not kept among the closed questions. False if it has ended. */
  putOpen(jobId: string, open: Question): Promise<boolean> {
    return this.change(jobId, ({ status }) => (status === 'running' ? { status: 'waiting', open } : undefined));
  }

  async answer(jobId: string, questionId: string, reply: Reply, answeredBy: 'app' | 'operator'): Promise<void> {
    await this.change(jobId, ({ status, open, asked }) => {
      if (status !== 'waiting' || !open)
        throw new ServiceError('conflict', `The job is ${status}, and waits for no answer.`);
      if (open.id !== questionId) throw otherQuestionWaits(jobId);
      const given = { ...checked(reply, open), answeredBy, answeredAt: new Date().toISOString() };
      return {
        status: 'running',
        asked: asked.map((each) => (each.id === open.id ? { ...each, ...given } : each)),
      };
    });
  }

  /** Fails the job unless the answer is there. Under the row's lock, so one at the last moment is taken or refused. */
  async expire(jobId: string, questionId: string): Promise<void> {
    const hasFailed = await this.change(jobId, ({ status, open }) => {
      if (status !== 'waiting' || open?.id !== questionId) return undefined;
      const error: Failure = { code: 'timeout', detail: `Nobody answered in time: ${open.text}` };
      return { status: 'failed', error, endedAt: new Date() };
    });
    if (hasFailed) await observeJobEnd(this.database, jobId, 'timeout');
  }

  /** The answers that no workflow is known to have heard of. */
  async unheard(): Promise<{ jobId: string; questionId: string }[]> {
    const rows = await this.database.getRepository(JobEntity).find({
      where: { status: 'running', question: Not(IsNull()) },
      select: COLUMNS,
    });
    const found = [];
    for (const row of rows) {
      // One row under a lost key must not hold up the others.
      const questions = await openQuestions(this.cipher, row).catch(() => undefined);
      if (questions?.open?.options) found.push({ jobId: row.id, questionId: questions.open.id });
    }
    return found;
  }

  async noteHeard(jobId: string, questionId: string): Promise<void> {
    await this.change(jobId, ({ status, open }) =>
      status === 'running' && open?.id === questionId ? { open: undefined } : undefined,
    );
  }

  /** Whether anything was changed. */
  private change(id: string, decide: (job: State) => Changes | undefined): Promise<boolean> {
    return this.database.transaction(async (transaction) => {
      const job = await transaction.findOne(JobEntity, {
        where: { id },
        select: COLUMNS,
        lock: { mode: 'pessimistic_write' },
      });
      if (!job) return false;
      const before = await openQuestions(this.cipher, job);
      const changes = decide({ ...before, status: job.status });
      if (!changes) return false;
      const { open, asked, error, ...plain } = { ...before, ...changes };
      const failure = error && { error: await this.cipher.seal(error, placeOf('jobs', 'error', id)) };
      await transaction.update(
        JobEntity,
        { id },
        { ...plain, ...failure, ...(await sealQuestions(this.cipher, id, { open, asked })) },
      );
      return true;
    });
  }
}

function checked({ answer, reader }: Reply, { options = [] }: Question): Pick<AskedQuestion, 'answer' | 'reader'> {
  if (reader !== undefined) return { answer: PROPOSED, reader: parseProposedReader(reader) };
  if (typeof answer === 'string' && options.some(({ id }) => id === answer)) return { answer };
  const listed = options.map(({ id }) => JSON.stringify(id)).join(', ');
  throw new ServiceError('invalid_input', `answer must be the id of an option: ${listed}.`);
}
