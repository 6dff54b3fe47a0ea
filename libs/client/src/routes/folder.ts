import { Routes } from '../connection.js';
import type { ExportedFolder, FolderOrder, FolderPlan } from '../types/index.js';

/** All tools as the files of a folder. To apply one: `plan`, `startTrials`, wait for those jobs, and `apply`. */
export class FolderRoutes extends Routes {
  /** `sitesFile` is the folder's present `sites.json`. */
  export(sitesFile?: unknown, options: { withChoices?: boolean } = {}): Promise<ExportedFolder> {
    return this.api.post('/v1/folder/export', { sitesFile, ...options });
  }

  plan(order: FolderOrder): Promise<FolderPlan> {
    return this.api.post('/v1/folder/plan', order);
  }

  /** Gives each tool's job. */
  startTrials(order: FolderOrder, tools: string[]): Promise<{ trials: Record<string, string> }> {
    return this.api.post('/v1/folder/trials', { ...order, tools });
  }

  apply(order: FolderOrder, trials: Record<string, string>): Promise<FolderPlan> {
    return this.api.post('/v1/folder/apply', { ...order, trials });
  }
}
