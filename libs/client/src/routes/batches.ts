import { path, Routes } from '../connection.js';
import type { BatchOrder, BatchResults, Job, ResultsQuery } from '../types/index.js';

/** A batch is a job: `jobs.get` gives its progress, and `jobs.cancel` ends it. */
export class BatchRoutes extends Routes {
  start(tool: string, order: BatchOrder): Promise<Job> {
    return this.api.post(path`/v1/tools/${tool}/batches`, order);
  }

  results(id: string, query?: ResultsQuery): Promise<BatchResults> {
    return this.api.get(path`/v1/jobs/${id}/results`, query);
  }

  /** Runs again the inputs that failed or were never run, in the same job. */
  retry(id: string): Promise<Job> {
    return this.api.post(path`/v1/jobs/${id}/retry`);
  }
}
