export interface ExportedFolder {
  /** The JSON of each file, by its path. */
  files: Record<string, object>;
  /** The paths of what has been deleted here. */
  removed: string[];
  leftOut: { path: string; reason: string }[];
}

export interface FolderOrder {
  files: Record<string, unknown>;
  /** By a site's name: its address here, with any path prefix. */
  sites?: Record<string, string>;
  /** By a login's name in the files: the id or name of a shared login here. */
  logins?: Record<string, string>;
  /** By a watch's `DROPLET/NAME`: the address that it posts to here. */
  webhooks?: Record<string, string>;
  /** By a tool's full name: an input that has rows here. */
  examples?: Record<string, unknown>;
  /** Each site that has no address here has the one in sites.json. */
  sitesAsWritten?: boolean;
  overwrite?: boolean;
  prune?: boolean;
}

export interface FolderStep {
  path: string;
  /** `ahead` has changed here alone, `conflict` here and in the folder, and `extra` is not in the folder. */
  action: 'same' | 'add' | 'change' | 'remove' | 'ahead' | 'conflict' | 'extra';
  tool?: string;
  /** Why it cannot be applied. */
  problem?: string;
  note?: string;
  /** Of a tool that can be tried on its site. */
  trial?: 'needed' | 'possible';
  /** Where the two differ: the file as an export would write it, and as the folder has it. */
  here?: object;
  file?: object;
  /** A new watch's signing secret. */
  secret?: string;
}

export interface FolderPlan {
  sites: { name: string; home: string; address: string }[];
  logins: { name: string; id: string }[];
  steps: FolderStep[];
}
