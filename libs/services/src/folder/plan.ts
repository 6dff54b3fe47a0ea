import type { JsonObject } from '#recipes';
import type { Caller } from '../domain/policy.js';
import type { AnyDefinition } from '../domain/version.js';
import type { WatchChanges } from '../watches/watches.service.js';
import type { Agreement } from './agreements.js';
import type { DropletFile, FileContents, Folder, ToolEntry } from './files.js';
import type { Held, HeldTool, HeldWatch } from './holdings.js';
import type { Bindings, Places, Site } from './places.js';
import type { Action } from './standing.js';
import type { WatchFile } from './watch-file.js';

export interface FolderOrder {
  /** By path. */
  files: JsonObject;
  /** By a site's name: its address here. It is remembered, like the next three. */
  sites?: Record<string, string>;
  /** By a login's name in the files: the id or name of one here. */
  logins?: Record<string, string>;
  /** By a watch's `DROPLET/NAME`: where it posts to. */
  webhooks?: Record<string, string>;
  /** By a tool's full name: an input that has rows here. */
  examples?: Record<string, JsonObject>;
  /** Each site that has no address here has the one in sites.json. */
  sitesAsWritten?: boolean;
  /** The folder replaces what has changed here. */
  overwrite?: boolean;
  /** Deletes the tools and watches that have been taken out of the folder's droplets. */
  prune?: boolean;
}

export interface Situation {
  caller: Caller;
  order: FolderOrder;
  folder: Folder;
  places: Places;
  held: Held;
  agreed: Map<string, Agreement>;
}

export interface Step<File extends FileContents = FileContents> {
  path: string;
  action: Action;
  /** Why it cannot be applied. */
  problem?: string;
  /** What changes though the file does not. */
  note?: string;
  /** It replaces what has changed here. */
  isOverwritten?: boolean;
  file?: File;
  here?: Agreement<File>;
}

export interface ToolStep extends Step<ToolEntry> {
  tool: string;
  here?: HeldTool;
  sites: Site[];
  examples?: JsonObject[];
  /** What answers calls afterwards. */
  version?: { definition: AnyDefinition; loginId: string | null; isNew: boolean };
}

export interface WatchStep extends Step<WatchFile> {
  here?: HeldWatch;
  /** Of one that is made or changed now. */
  order?: WatchChanges;
}

export interface Plan {
  bindings: Bindings;
  droplets: Step<DropletFile>[];
  tools: ToolStep[];
  watches: WatchStep[];
}

export function stepsOf({ droplets, tools, watches }: Plan): (Step | ToolStep)[] {
  return [...droplets, ...tools, ...watches].sort((a, b) => (a.path < b.path ? -1 : 1));
}

export function isWritten({ action }: Step): boolean {
  return action === 'add' || action === 'change';
}

/** For a change that is this environment's alone. It is made from the file, which would undo a change that is ahead of it. */
export function alter(step: Step, note: string): void {
  step.note = note;
  if (step.action === 'same') step.action = 'change';
  if (step.action === 'ahead') step.action = 'conflict';
}
