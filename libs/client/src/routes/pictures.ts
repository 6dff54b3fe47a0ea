import { path, Routes } from '../connection.js';
import type { JobPicture, JsonObject, PageOrder, Picture } from '../types/index.js';

export class PictureRoutes extends Routes {
  /** The page that a build would read. */
  ofPage(order: PageOrder): Promise<Picture> {
    return this.api.post('/v1/pictures', order);
  }

  /** The page on which a call finds its row at `position`, counted from 1. */
  ofCall(tool: string, call: { input?: JsonObject; position?: number }): Promise<Picture> {
    return this.api.post(path`/v1/tools/${tool}/picture`, call);
  }

  /** For a job's open question, or else its result. It is taken once, and kept with the job. */
  ofJob(id: string): Promise<JobPicture | undefined> {
    return this.api.post(path`/v1/jobs/${id}/picture`);
  }
}
