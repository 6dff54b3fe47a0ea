import { Injectable } from '@nestjs/common';
import { type Caller, clientIdOf, demandAnswer } from '../domain/policy.js';
import { otherQuestionWaits } from '../errors.js';
import { BuildQueue } from '../temporal/build-queue.js';
import type { Job } from '../domain/job.js';
import { JobRepository } from '../job-records/job.repository.js';
import { QuestionRepository, type Reply } from './question.repository.js';

/** Takes an agent's or a person's answer to a closed question, and wakes the workflow that waits for it. */
@Injectable()
export class Answers {
  constructor(
    private readonly questions: QuestionRepository,
    private readonly jobs: JobRepository,
    private readonly queue: BuildQueue,
  ) {}

  async give(caller: Caller, job: Job, questionId: string, reply: Reply): Promise<void> {
    // The next question may have been put since `job` was read.
    if (job.question?.id !== questionId) throw otherQuestionWaits(job.id);
    demandAnswer(caller, job.question.kind, reply.answer);
    await this.questions.answer(job.id, questionId, reply, clientIdOf(caller) ? 'app' : 'operator');
    // The answer is safe now. Should Temporal be away, `deliverUnheard` tells it later.
    void this.deliver(job, questionId).catch(() => undefined);
  }

  async deliverUnheard(): Promise<void> {
    const deliveries = (await this.questions.unheard()).map(async ({ jobId, questionId }) => {
      const job = await this.jobs.find(jobId);
      if (job) await this.deliver(job, questionId);
    });
    await Promise.all(deliveries);
  }

  private async deliver(job: Job, questionId: string): Promise<void> {
    await this.queue.signalAnswer(job, questionId);
    await this.questions.noteHeard(job.id, questionId);
  }
}
