import {
  type CallToolResult,
  type ClientCapabilities,
  type InputResponses,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import type { CreateTaskParams, DetailedTask, Task, TaskStore } from '@modelcontextprotocol/server/ext/tasks';
import type { Gate } from '#services/access/gate';
import type { App } from '#services/domain/policy';
import { failureOf, traceOf } from '#services/errors';
import { log } from '#services/logging/log';
import type { JobsController } from '../../jobs/jobs.controller.js';
import type { JobDto } from '../../jobs/jobs.dto.js';
import type { JobTools } from '../built-ins/job-tools.js';
import type { Exchange } from '../mcp-session.js';
import { elicitationOf } from './elicitation.js';

export const POLL_MS = 1000;

export interface TaskServices {
  gate: Gate;
  jobs: JobsController;
  jobTools: JobTools;
}

/** An app's jobs as tasks. A task is its job under the same id, so it outlasts a restart and any API can tell of it. */
export class JobTasks implements TaskStore {
  constructor(
    private readonly app: App,
    private readonly services: TaskServices,
    private readonly exchange: Exchange & { hangUp: AbortSignal },
    private readonly capabilities: () => ClientCapabilities | undefined,
  ) {}

  /** `context` is the job, which has begun. */
  create({ context }: CreateTaskParams): Promise<Task> {
    return Promise.resolve(outlineOf(context as unknown as JobDto));
  }

  get(id: string): Promise<DetailedTask | undefined> {
    return this.withJob(id, (job) => this.taskOf(job));
  }

  async update(id: string, responses: InputResponses): Promise<boolean> {
    const { jobs } = this.services;
    const isKnown = await this.withJob(id, async ({ question }) => {
      const response = question && (responses[question.id] as { action?: string; content?: { answer?: unknown } });
      if (!question || !response) return true;
      // A client asks only once, so the job would wait in vain.
      if (response.action === 'decline' || response.action === 'cancel') await jobs.cancel(this.app, id);
      else if (question.options)
        await jobs.answer(this.app, id, { question: question.id, answer: response.content?.answer ?? null });
      return true;
    });
    return isKnown ?? false;
  }

  async cancel(id: string): Promise<boolean> {
    return (await this.withJob(id, () => this.services.jobs.cancel(this.app, id))) !== undefined;
  }

  private taskOf(job: JobDto): DetailedTask {
    const task = outlineOf(job);
    if (job.status === 'running') return { ...task, status: 'working' };
    if (job.status === 'cancelled') {
      return { ...task, status: 'cancelled', statusMessage: `It was cancelled. resume_build goes on from ${job.id}.` };
    }
    const result = this.services.jobTools.jobResult(job) as CallToolResult;
    const { question } = result.structuredContent as JobDto;
    const jobPage = `${this.exchange.origin}/#/jobs/${job.id}`;
    const request = question && elicitationOf(question, this.capabilities()?.elicitation, jobPage);
    if (request) {
      return {
        ...task,
        status: 'input_required',
        statusMessage: question.text,
        inputRequests: { [question.id]: request },
      };
    }
    // A client that cannot ask its user gets the waiting job, whose `next` tells its model how to answer.
    return { ...task, status: 'completed', result: { ...result, isError: job.status === 'failed' } };
  }

  /** Another app's job is as good as absent. */
  private async withJob<T>(id: string, use: (job: JobDto) => T | Promise<T>): Promise<T | undefined> {
    try {
      this.services.gate.charge(this.app);
      return await use(await this.services.jobs.get(this.app, id, { wait: 0 }, this.exchange.hangUp));
    } catch (error) {
      const { code, detail } = failureOf(error);
      if (code === 'not_found') return undefined;
      if (code === 'internal_error') log.error({ requestId: this.exchange.requestId }, traceOf(error));
      const isCallers = code === 'invalid_input' || code === 'forbidden' || code === 'conflict';
      throw new ProtocolError(isCallers ? ProtocolErrorCode.InvalidParams : ProtocolErrorCode.InternalError, detail, {
        code,
      });
    }
  }
}

function outlineOf({ id, log: lines, createdAt, endedAt }: JobDto): Task {
  const last = lines.at(-1);
  return {
    taskId: id,
    status: 'working',
    statusMessage: last?.text,
    createdAt: createdAt.toISOString(),
    lastUpdatedAt: new Date(endedAt ?? last?.at ?? createdAt).toISOString(),
    ttlMs: null,
    pollIntervalMs: POLL_MS,
  };
}
