import type { Authority, Json, JsonObject, Strategy, ToolDefinition } from '#recipes';

export const MAX_TOOLS_PER_DROPLET = 32;

export interface CallOptions {
  signal: AbortSignal;
  limit?: number;
  fields?: string[];
  /** In place of the tool's own. */
  login?: string;
}

export interface ToolAnswer {
  result: Json;
  meta: { strategy?: Strategy; requests?: number; hasMore?: boolean; fallbackReason?: string };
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
  readonly inputSchema: JsonObject;
  readonly outputSchema?: JsonObject;
  /** Only a compiled tool has one. */
  readonly definition?: ToolDefinition;
  /** The login that a call uses unless it names another. */
  readonly login?: string;
  /** Validates the input. Permissions, the time limit and the run log are the caller's concern. */
  call(input: unknown, options: CallOptions): Promise<ToolAnswer>;
}

/** A named set of tools that is switched on or off as a whole. */
export interface Droplet {
  readonly id: string;
  readonly title: string;
  readonly summary: string;
  readonly tools: readonly DropletTool[];
}

/** Where droplets of one kind come from. */
export interface DropletSource {
  /** Called at the start and after every change. A tool that did not change should be the same object as before. */
  load(): Promise<Droplet[]>;
}

/** The injection token of all `DropletSource`s. */
export const DROPLET_SOURCES = Symbol('droplet sources');
