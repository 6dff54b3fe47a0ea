import { Injectable } from '@nestjs/common';
import { WorkflowNotFoundError, type WorkflowStartOptions } from '@temporalio/client';
import { MAX_QUESTIONS } from '#engine/questions/interview';
import { callerIdOf } from '../domain/policy.js';
import { BATCH_LIMIT_DAYS } from '../domain/batch.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { Installation } from './installation.js';
import { Temporal } from './temporal.js';
import { temporalRefusalIn } from './refusals.js';
import type { Job } from '../domain/job.js';
import { ANSWER_SIGNAL, BUILD_LIMIT_MINUTES, buildWorkflowId } from './job-contract.js';

type JobName = Pick<Job, 'id' | 'kind' | 'tool'>;
type QueuedJob = JobName & Pick<Job, 'change' | 'userId' | 'clientId'>;

/** Starts and steers the jobs' workflows. */
@Injectable()
export class BuildQueue {
  constructor(
    private readonly config: Config,
    private readonly temporal: Temporal,
    private readonly installation: Installation,
  ) {}

  /** `undo` sees to the job if its workflow does not start. */
  async start(job: QueuedJob, undo: (error: ServiceError) => Promise<void>): Promise<void> {
    const { kind } = job;
    try {
      await this.temporal.client.workflow.start(kind, this.optionsFor(job));
    } catch (cause) {
      const refusal = temporalRefusalIn(cause);
      const reason = refusal ? `. ${refusal}` : ', because Temporal cannot be reached.';
      const detail = `The ${kind} did not start${reason} Published tools still answer.`;
      const error = new ServiceError('service_unavailable', detail, { cause });
      await undo(error);
      throw error;
    }
  }

  /** Puts a new workflow in the place of the job's running one. It begins at the first stage, with the answers so far. */
  async restart(job: QueuedJob): Promise<void> {
    const options = { ...this.optionsFor(job), workflowIdConflictPolicy: 'TERMINATE_EXISTING' } as const;
    await this.temporal.client.workflow.start(job.kind, options);
  }

  async cancel(job: JobName): Promise<void> {
    await this.temporal.client.workflow.getHandle(buildWorkflowId(job)).cancel();
  }

  async signalAnswer(job: JobName, questionId: string): Promise<void> {
    await this.temporal.client.workflow.getHandle(buildWorkflowId(job)).signal(ANSWER_SIGNAL, questionId);
  }

  /** Throws when Temporal does not answer, which says nothing about the workflow. */
  async stateOf(job: JobName): Promise<'running' | 'timed_out' | 'lost'> {
    try {
      const { status } = await this.temporal.client.workflow.getHandle(buildWorkflowId(job)).describe();
      if (status.name === 'RUNNING') return 'running';
      return status.name === 'TIMED_OUT' ? 'timed_out' : 'lost';
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return 'lost';
      throw error;
    }
  }

  async assertServed(): Promise<void> {
    const queue = { namespace: this.config.temporalNamespace, taskQueue: { name: this.installation.jobQueue } };
    const { pollers } = await this.temporal.connection.workflowService
      .describeTaskQueue(queue)
      .catch((cause: unknown) => {
        throw new ServiceError('service_unavailable', temporalRefusalIn(cause) ?? 'Temporal cannot be reached.', {
          cause,
        });
      });
    if (pollers.length === 0) throw new ServiceError('service_unavailable', 'No worker is asking Temporal for builds.');
  }

  private optionsFor(job: QueuedJob): WorkflowStartOptions {
    const { id, kind, tool, change } = job;
    // Room for every question. The housekeeper ends a job whose own work takes too long.
    const patientMs = (MAX_QUESTIONS + 1) * (BUILD_LIMIT_MINUTES * 60_000 + this.config.questionLimitMs);
    return {
      args: [id],
      taskQueue: this.installation.jobQueue,
      workflowId: buildWorkflowId(job),
      // Its activities inherit this, so one caller's builds do not hold up another's.
      priority: { fairnessKey: callerIdOf(job) ?? 'operator' },
      staticSummary: `${kind.charAt(0).toUpperCase()}${kind.slice(1)} \`${tool}\``,
      workflowExecutionTimeout: change?.isAutomatic ? this.config.healLimitMs : patientMs,
      // A retry has the id of the run before it, which may still be winding down.
      ...(kind === 'batch' && {
        workflowExecutionTimeout: `${BATCH_LIMIT_DAYS} days`,
        workflowIdConflictPolicy: 'TERMINATE_EXISTING',
      }),
    };
  }
}
