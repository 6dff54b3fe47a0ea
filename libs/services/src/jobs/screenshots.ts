import { Injectable } from '@nestjs/common';
import type { Caller } from '../domain/policy.js';
import { CaptureRepository, type Screenshot } from '../job-records/capture.repository.js';
import { mayOpenJob, noSuchJob } from './job-access.js';
import { JobRepository } from '../job-records/job.repository.js';

/** The latest picture of what a job's browser shows. */
@Injectable()
export class Screenshots {
  constructor(
    private readonly jobs: JobRepository,
    private readonly captures: CaptureRepository,
  ) {}

  /** Stores pictures in order without making the stage wait. One that is lost is not worth a failed build. */
  keeperFor(jobId: string): (jpeg: Buffer) => void {
    let stored = Promise.resolve();
    return (jpeg) => {
      const screenshot = { takenAt: new Date().toISOString(), jpeg: jpeg.toString('base64') };
      stored = stored.then(() => this.captures.save(jobId, 'screenshot', screenshot)).catch(() => undefined);
    };
  }

  /** A heal browses with the tool's login, so an app that may follow it still may not look. */
  async latest(caller: Caller, jobId: string): Promise<Screenshot | undefined> {
    const job = await this.jobs.find(jobId);
    if (!job || !mayOpenJob(caller, job)) throw noSuchJob(jobId);
    return this.captures.find(jobId, 'screenshot');
  }
}
