// `tooldrop/sdk`: what a droplet module is written against. See docs/droplets.md.

/** The version of this API. A droplet names the one that it needs as `minAPI` in its droplet.json. */
export const API_VERSION = '1.21.0';

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };
export type JsonSchema = Record<string, unknown>;

/** The contents of droplet.json. */
export interface DropletManifest {
  /** Lower-case letters and digits with single hyphens, at most 23 characters. */
  id: string;
  title: string;
  summary: string;
  minAPI: string;
  /** The file whose default export is the droplet, relative to its folder. */
  main: string;
  /** What it needs besides the network and reading its own folder. It runs only once the operator has agreed. */
  permissions?: DropletPermissions;
}

export interface DropletPermissions {
  /** Files and folders, as absolute paths or from `~/`. */
  read?: string[];
  /** These can be read too. */
  write?: string[];
  /** It starts programs or workers, or loads native addons. None of those is confined. */
  programs?: boolean;
}

interface ToolBasics {
  /** Lower-case letters, digits, `_` and `-`, at most 32 characters. Apps see `droplet_<id>_<name>`. */
  name: string;
  title: string;
  /** All that a model is told: say what the tool does, what it takes and what it returns. */
  summary: string;
  /** The schema of the JSON that it returns. A result that does not fit fails the call. */
  outputSchema?: JsonSchema;
  /** It deletes or overwrites what the user cannot get back, so each call waits for their approval. */
  isDestructive?: boolean;
  /** It changes nothing. Some apps then call it without asking their user. */
  isReadOnly?: boolean;
}

/** The schema of the arguments is that of an object, given as a value or as JSON text. */
export type DropletMCPTool = ToolBasics & ({ inputSchema: JsonSchema } | { inputSchemaJSON: string });

/** JSON values under keys, for this droplet alone. They outlast restarts and being switched off. */
export interface DropletStorage {
  get<Value = Json>(key: string): Promise<Value | undefined>;
  set(key: string, value: unknown): Promise<void>;
  /** Stores what `change` returns, and returns it. `change` runs again if another call wrote the key meanwhile. */
  update<Value = Json>(key: string, change: (value: Value | undefined) => Value): Promise<Value>;
  delete(key: string): Promise<void>;
  /** In the order of their bytes. */
  keys(): Promise<string[]>;
}

export interface DropletTaskContext {
  /** Aborts at the time limit, or when the caller gives up. A task that goes on regardless is ended with its process. */
  signal: AbortSignal;
  storage: DropletStorage;
  /** Tells an app that asked for progress what the task is doing. */
  progress: (message: string) => void;
}

/** Something that takes no arguments, and is run by its title over MCP, REST and the command line alike. */
export interface DropletAction {
  title: string;
  run(context: DropletTaskContext): unknown;
}

export interface DropletShortcutsService {
  /** Replaces an action of the same title. Returns the function that withdraws it. */
  register(action: DropletAction): () => void;
}

export interface DropletServices {
  storage: DropletStorage;
  shortcuts: DropletShortcutsService;
}

export interface MCPToolProviding {
  /** Read at the start and whenever droplets change, so keep it cheap and stable. */
  readonly mcpTools: readonly DropletMCPTool[];
  /** `args` fit the tool's schema, but come from a model. Returns text, JSON text or a JSON value, or a promise of one. */
  performMCPTool(name: string, args: Record<string, unknown>, context: DropletTaskContext): unknown;
}

/** A module's default export. */
export interface DropletModule extends Partial<MCPToolProviding> {
  /** A short way to register actions that never change. */
  readonly actions?: readonly DropletAction[];
  /** Runs once in each process, before anything else. */
  start?(services: DropletServices): void | Promise<void>;
}

/** Changes nothing, and gives an editor the types. */
export function defineDroplet<Droplet extends DropletModule>(droplet: Droplet): Droplet {
  return droplet;
}

/** Tells the caller that the fault is theirs. Any other error reaches them as `droplet_failed`. */
export class DropletError extends Error {
  override readonly name = 'DropletError';

  constructor(
    readonly code: 'invalid_input' | 'not_found',
    message: string,
  ) {
    super(message);
  }
}
