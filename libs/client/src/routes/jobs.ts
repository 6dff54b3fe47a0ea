import { path, Routes } from '../connection.js';
import type {
  BuildChanges,
  BuildOrder,
  BuildRequest,
  Job,
  JobsQuery,
  Listing,
  ModelStatus,
  ProposedReader,
  Screenshot,
  WaitQuery,
} from '../types/index.js';

export class JobRoutes extends Routes {
  build(order: BuildOrder): Promise<Job> {
    return this.api.post('/v1/builds', order);
  }

  /** Goes on with a failed or cancelled build, as a new job. */
  resume(id: string, changes: BuildChanges = {}): Promise<Job> {
    return this.api.post(path`/v1/jobs/${id}/resume`, changes);
  }

  request(id: string): Promise<BuildRequest> {
    return this.api.get(path`/v1/jobs/${id}/request`);
  }

  list(query?: JobsQuery): Promise<Listing<Job>> {
    return this.api.get('/v1/jobs', query);
  }

  /** With `wait`, answers once the job is no longer `running`, or after that many seconds. */
  get(id: string, query?: WaitQuery): Promise<Job> {
    return this.api.get(path`/v1/jobs/${id}`, query);
  }

  answer(id: string, question: string, answer: unknown): Promise<Job> {
    return this.api.post(path`/v1/jobs/${id}/answers`, { question, answer });
  }

  /** Answers a question that has an outline, where none of its options fits. */
  propose(id: string, question: string, reader: ProposedReader): Promise<Job> {
    return this.api.post(path`/v1/jobs/${id}/answers`, { question, reader });
  }

  cancel(id: string): Promise<Job> {
    return this.api.request('DELETE', path`/v1/jobs/${id}`);
  }

  screenshot(id: string): Promise<Screenshot | undefined> {
    return this.api.get(path`/v1/jobs/${id}/screenshot`);
  }
}

export class ModelRoutes extends Routes {
  status(): Promise<ModelStatus> {
    return this.api.get('/v1/model');
  }

  examine(): Promise<ModelStatus> {
    return this.api.post('/v1/model/exam');
  }
}
