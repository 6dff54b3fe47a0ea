import { Injectable } from '@nestjs/common';
import { examplesOf } from '#engine/heal/schemas';
import type { Sought } from '#engine/picture/of-task';
import { listPartOf } from '#engine/probe/list-part';
import type { BuildRequest } from '#engine/spec/types';
import { rowsNotIn, sameValue } from '#engine/values/compare';
import type { Row } from '#recipes';
import { type Caller, isAnothers } from '../domain/policy.js';
import { withinLimit } from '../execution/time-limit.js';
import { Catalog } from '../catalog/catalog.js';
import { ToolRepository } from '../catalog/tool.repository.js';
import { Config } from '../config/config.js';
import { CaptureRepository, type JobPicture } from '../job-records/capture.repository.js';
import type { Job, Question } from '../domain/job.js';
import { mayOpenJob, noSuchJob } from '../jobs/job-access.js';
import { JobRepository } from '../job-records/job.repository.js';
import { objectionToPicture, Pictures } from './pictures.js';

/** More than most pages show, so that each row in the picture that the tool reads can be marked. */
const ROWS_KEPT = 100;
/** Of a tool that asks for each row's own page. */
const ROWS_OPENED = 25;

/** The picture for a job's question or result. It is taken when it is first asked for, and then kept with the job. */
@Injectable()
export class JobPictures {
  constructor(
    private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly tools: ToolRepository,
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
    private readonly pictures: Pictures,
  ) {}

  /** Undefined if the job has nothing to show. */
  async of(caller: Caller, jobId: string, hangUp: AbortSignal): Promise<JobPicture | undefined> {
    const job = await this.jobs.find(jobId);
    if (!job || !mayOpenJob(caller, job)) throw noSuchJob(jobId);
    if (!job.question && job.status !== 'succeeded') return undefined;
    const kept = await this.captures.find(jobId, 'picture');
    if (kept && kept.question === job.question?.id) return kept;
    const picture = await (job.question
      ? this.ofQuestion(caller, job, job.question, hangUp)
      : this.ofResult(job, hangUp));
    if (picture) await this.captures.save(jobId, 'picture', picture);
    return picture;
  }

  private async ofQuestion(
    caller: Caller,
    job: Job,
    question: Question,
    hangUp: AbortSignal,
  ): Promise<JobPicture | undefined> {
    const sought = doubtfulRowOf(question);
    if (!sought) return undefined;
    const { id, input = {} } = question;
    if (job.kind !== 'build') {
      const version = await this.tools.findActive(job.tool!);
      if (!version || isAnothers(caller, version) || objectionToPicture(version)) return undefined;
      return { ...(await this.pictures.ofCall(version, { input, position: sought.position }, hangUp)), question: id };
    }
    const given = await this.captures.requestOf<BuildRequest>(job.id);
    // Its recording would send the write.
    if ((given.authority ?? 'read') !== 'read') return undefined;
    // A recording leads to its own example's rows.
    const recording = sameValue(input, given.inputs ?? input) ? given.recording : undefined;
    const request = { ...given, inputs: input, recording };
    return { ...(await this.pictures.ofRequest(request, { login: job.login }, hangUp, sought)), question: id };
  }

  /** Only of the version in use, since no other can be called or corrected. */
  private async ofResult(job: Job, hangUp: AbortSignal): Promise<JobPicture | undefined> {
    const version = job.tool ? await this.tools.findActive(job.tool) : undefined;
    if (!version || version.jobId !== job.id || objectionToPicture(version)) return undefined;
    const input = examplesOf(version.definition)[0];
    if (!input) return undefined;
    const tool = this.catalog.getTool(version.tool);
    const opensRows = listPartOf(version.definition) !== undefined;
    const [{ result, meta }, picture] = await Promise.all([
      withinLimit(this.config.callLimitMs, hangUp, (signal) =>
        tool.call(input, { signal, limit: opensRows ? ROWS_OPENED : ROWS_KEPT }),
      ),
      this.pictures.ofCall(version, { input, position: 1 }, hangUp),
    ]);
    return { ...picture, result: { input, rows: [result].flat() as Row[], hasMore: meta.hasMore === true } };
  }
}

/** The first row that one option gives and another does not. */
function doubtfulRowOf({ options = [] }: Question): (Sought & { position: number }) | undefined {
  const lists = options.flatMap(({ rows }) => (rows ? [rows] : []));
  const returns = lists.some(({ length }) => length > 1) ? 'list' : undefined;
  for (const rows of lists) {
    const fields = Object.keys(rows[0] ?? {});
    const [row] = lists.flatMap((others) => rowsNotIn(rows, others, fields));
    if (row) return { row, returns, position: rows.indexOf(row) + 1 };
  }
  return undefined;
}
