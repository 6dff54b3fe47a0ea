import { inspect } from 'node:util';
import type { DropletAction, DropletModule, DropletStorage, DropletTaskContext } from '#sdk';
import { type FromModule, MAX_OFFER_BYTES, MAX_RESULT_BYTES, type Task, UNUSABLE_RESULT } from '../protocol.js';

const MAX_TEXT_LENGTH = 2000;
const PROGRESS_GAP_MS = 20;

export function describeError(error: unknown): string {
  const text = error instanceof Error ? (describeDenial(error) ?? (error.message || error.name)) : error;
  return (typeof text === 'string' ? text : inspect(text)).slice(0, MAX_TEXT_LENGTH);
}

/** Node's own message names neither what was denied nor the remedy. */
function describeDenial({
  code,
  permission,
  resource,
}: Error & Partial<Record<'code' | 'permission' | 'resource', unknown>>): string | undefined {
  if (code !== 'ERR_ACCESS_DENIED' || typeof permission !== 'string') return undefined;
  const subject = typeof resource === 'string' && resource ? ` of ${resource}` : '';
  return `it lacks the permission ${permission}${subject}. Its droplet.json can ask for more in "permissions"`;
}

/** Runs a module's tools and actions, inside its process. */
export class Runner {
  private module: DropletModule = {};
  private isStarted = false;
  private isChanged = false;
  private readonly registered = new Map<string, DropletAction>();
  private readonly running = new Map<number, AbortController>();

  constructor(
    private readonly storage: DropletStorage,
    private readonly send: (message: FromModule) => void,
  ) {}

  async start(module: DropletModule): Promise<void> {
    this.module = module;
    await module.start?.({ storage: this.storage, shortcuts: { register: (action) => this.register(action) } });
    this.isStarted = true;
    this.describe();
  }

  /** What this throws ends the process: a droplet that cannot say what it offers cannot be used. */
  describe(): void {
    if (!this.isStarted) return;
    const tools: unknown = this.module.mcpTools ?? [];
    if (!Array.isArray(tools)) throw new Error('mcpTools is not an array');
    if (tools.length > 0 && typeof this.module.performMCPTool !== 'function') {
      throw new Error('it has mcpTools but no performMCPTool');
    }
    const actions = this.actions().map((each) => ({ title: each?.title, canRun: typeof each?.run === 'function' }));
    const offer = JSON.stringify({ tools: tools.map(declarationOf), actions });
    if (Buffer.byteLength(offer) > MAX_OFFER_BYTES) throw new Error('its tools and actions take more than 1 MiB');
    this.send({ type: 'offer', offer });
  }

  async run(id: number, task: Task): Promise<void> {
    const controller = new AbortController();
    this.running.set(id, controller);
    let hasRun = false;
    try {
      const context = { signal: controller.signal, storage: this.storage, progress: this.progressOf(id) };
      const result = await this.perform(task, context);
      hasRun = true;
      this.send({ type: 'result', id, text: textOf(result) });
    } catch (error) {
      // By name, since a bundled droplet has its own copy of the class.
      const code = error instanceof Error && error.name === 'DropletError' && 'code' in error && String(error.code);
      this.send({
        type: 'error',
        id,
        message: describeError(error),
        code: hasRun ? UNUSABLE_RESULT : code || undefined,
      });
    } finally {
      this.running.delete(id);
    }
  }

  cancel(id: number): void {
    this.send({ type: 'cancelling', id });
    this.running.get(id)?.abort();
  }

  private perform(task: Task, context: DropletTaskContext): unknown {
    if (task.kind === 'tool') return this.module.performMCPTool!(task.name, task.args, context);
    const action = this.actions().find((each) => each?.title === task.title && typeof each.run === 'function');
    if (!action) throw new Error(`it no longer has the action "${task.title}"`);
    return action.run(context);
  }

  private actions(): (DropletAction | undefined)[] {
    const listed: unknown = this.module.actions ?? [];
    if (!Array.isArray(listed)) throw new Error('actions is not an array');
    return [...this.registered.values(), ...(listed as DropletAction[])];
  }

  private register(action: DropletAction): () => void {
    this.registered.set(action.title, action);
    this.describeSoon();
    return () => {
      if (this.registered.get(action.title) === action) this.registered.delete(action.title);
      this.describeSoon();
    };
  }

  /** Once for many changes in a row. */
  private describeSoon(): void {
    if (this.isChanged) return;
    this.isChanged = true;
    queueMicrotask(() => {
      this.isChanged = false;
      this.describe();
    });
  }

  private progressOf(id: number): DropletTaskContext['progress'] {
    let sentAt = -Infinity;
    return (message) => {
      if (performance.now() - sentAt < PROGRESS_GAP_MS) return;
      sentAt = performance.now();
      this.send({ type: 'progress', id, message: String(message).slice(0, MAX_TEXT_LENGTH) });
    };
  }
}

/** One tool that is not JSON must not cost the others their place. */
function declarationOf(tool: Record<string, unknown> | undefined): unknown {
  const { name, title, summary, inputSchema, inputSchemaJSON, outputSchema, isDestructive, isReadOnly } = tool ?? {};
  const flags = { isDestructive: Boolean(isDestructive), isReadOnly: Boolean(isReadOnly) };
  try {
    return JSON.parse(JSON.stringify({ name, title, summary, inputSchema, inputSchemaJSON, outputSchema, ...flags }));
  } catch {
    return { name: String(name), title: String(title), summary: String(summary) };
  }
}

function textOf(result: unknown): string {
  const text = typeof result === 'string' ? result : (JSON.stringify(result) ?? 'null');
  if (Buffer.byteLength(text) > MAX_RESULT_BYTES) throw new Error('its result is larger than 8 MiB');
  return text;
}
