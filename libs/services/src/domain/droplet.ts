import type { StepRecord } from '#engine/runtime/types';
import type { Session } from '#engine/net/types';
import type { Change, WritePreview } from '#engine/write/write-tool';
import type { Authority, ChainDefinition, Json, JsonObject, Strategy, ToolDefinition } from '#recipes';
import type { Owned } from './policy.js';

export const MAX_TOOLS_PER_DROPLET = 100;
/** MCP lists so many of a droplet's tools. An app finds the others by searching. */
export const MAX_TOOLS_LISTED = 32;

/** A call that waited for a heal has steps of two versions. */
export type RunStep = StepRecord & { version: number };

export interface TaskOptions {
  signal: AbortSignal;
  /** Hears what a module says of its progress. */
  onProgress?: (message: string) => void;
}

export interface CallOptions extends TaskOptions {
  /** By which the queues take turns. */
  callerId?: string | null;
  /** It runs with a personal login, so nothing of its failure is kept with the tool. */
  isPrivate?: boolean;
  /** Whose a download is. Without one, it is measured and not kept. */
  owner?: Owned;
  limit?: number;
  fields?: string[];
  /** In place of the tool's own. */
  login?: string;
  /** Seconds for which another call's answer will do, in place of the tool's `cacheSeconds`. */
  maxAge?: number;
  /** The site is then asked whether its pages have changed since the last such call. */
  isWatch?: boolean;
  onStep?: (step: RunStep) => void;
  /** Hears with which session of its login the tool runs. */
  onSession?: (session: Session) => void;
}

export interface ToolCallOptions extends CallOptions {
  /** Given to an approved call. A tool with a `preview` awaits it just before its write leaves, and stops if it throws. */
  beforeSending?: () => Promise<void>;
  /** By input, where the bytes of an upload are. */
  files?: Record<string, string>;
  /** What the caller may call now. No other tool reads back a write. */
  callable?: readonly DropletTool[];
  /** What the approver of an edit was shown. */
  shown?: readonly Change[];
  /** Awaited when a read's recipe has failed. The browser runs only if it gives true. */
  beforeFallback?: (reason: string) => Promise<boolean>;
}

/** What one step of a chain did for a call. */
export interface PartReport {
  tool: string;
  version: number;
  calls: number;
  /** The rows for which it had nothing. */
  unmatched: number;
}

export interface ToolAnswer {
  result: Json;
  meta: {
    strategy?: Strategy | 'chain';
    parts?: PartReport[];
    requests?: number;
    hasMore?: boolean;
    fallbackReason?: string;
    cached?: boolean;
    /** It joined the same read in flight. */
    shared?: boolean;
    /** With either: when the call began that fetched the answer. */
    fetchedAt?: string;
    ageMs?: number;
    /** A module returned text that is not JSON. */
    isText?: boolean;
  };
}

export interface DropletTool {
  /** The full name, `droplet_<droplet>_<name>`. */
  readonly name: string;
  readonly droplet: string;
  readonly title: string;
  readonly summary: string;
  readonly authority: Authority;
  readonly isDestructive: boolean;
  readonly version: number;
  /** Tells apart two tools that had the same name and version, one after the other. An approval is bound to it. */
  readonly revision?: string;
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  /** Only a compiled tool has one. */
  readonly definition?: ToolDefinition;
  /** Only a chain has one. */
  readonly chain?: ChainDefinition;
  /** It downloads or uploads, and so has more time, and shares no answer. */
  readonly movesFiles?: boolean;
  /** Of a chain: the tools of its steps, as far as they exist. */
  readonly parts?: readonly DropletTool[];
  /** Of a chain: why it cannot run with its parts as they are now. */
  readonly fault?: string;
  /** The login that a call uses unless it names another. */
  readonly login?: string;
  /** Whose that login is, if it is personal. */
  readonly privateTo?: string;
  /** Validates the input. Permissions, the time limit and the run log are the caller's concern. */
  call(input: unknown, options: ToolCallOptions): Promise<ToolAnswer>;
  /** Of a module's tool: the check that `call` makes. */
  readonly checkInput?: (input: unknown) => JsonObject;
  /** Of a compiled write: validates the input, and shows the request that a call would send. */
  preview?(input: unknown): WritePreview;
  /** Of a compiled edit: reads the record, and gives what the call would change in it. */
  changes?(input: unknown, options: CallOptions): Promise<Change[]>;
}

export function takesFiles(tool: DropletTool | undefined): boolean {
  return tool?.movesFiles === true && tool.authority === 'write';
}

export function isOfModule({ definition, chain }: DropletTool): boolean {
  return !definition && !chain;
}

/** A module's tool changes only the module's own things, so it asks only when it destroys some. */
export function needsApproval({ isDestructive, authority, definition }: DropletTool): boolean {
  return isDestructive || (authority === 'write' && definition !== undefined);
}

export interface DropletAction {
  readonly title: string;
  run(options: TaskOptions): Promise<ToolAnswer>;
}

/** A named set of tools that is switched on or off as a whole. */
export interface Droplet {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly kind: 'compiled' | 'module';
  readonly tools: readonly DropletTool[];
  readonly actions: readonly DropletAction[];
}

/** Where droplets of one kind come from. */
export interface DropletSource {
  /** Called at the start and after every change. A tool that did not change should be the same object as before. */
  load(): Promise<Droplet[]>;
}

/** The injection token of all `DropletSource`s. */
export const DROPLET_SOURCES = Symbol('droplet sources');
