import type { ChildProcess } from 'node:child_process';
import type { Duplex, Readable } from 'node:stream';
import { setImmediate as yieldTurn, setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf } from '#recipes';
import type { TaskOptions } from '../domain/droplet.js';
import { failureOf } from '../errors.js';
import {
  CHANNEL_DESCRIPTOR,
  type FromModule,
  linesOf,
  MAX_MESSAGE_BYTES,
  MAX_OFFER_BYTES,
  type StorageRequest,
  type Task,
  type ToModule,
} from './protocol.js';

/** How long a cancelled task may take to end by itself. */
const CANCEL_GRACE_MS = 1500;
/** Between two reads of its output, so that a module which prints without end slows only itself. */
const OUTPUT_PAUSE_MS = 10;

const [id, text] = [z.number(), z.string()];
const shortText = text.max(4000);
const storageRequest = z.discriminatedUnion('op', [
  z.object({ op: z.literal('keys') }),
  z.object({ op: z.literal('get'), key: text }),
  z.object({ op: z.literal('set'), key: text, text: text.nullable() }),
  z.object({ op: z.literal('swap'), key: text, text, before: text.nullable() }),
]);
/** The module's own code can write to the channel too. */
const fromModule: z.ZodType<FromModule> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('offer'), offer: text.max(MAX_OFFER_BYTES) }),
  z.object({ type: z.literal('result'), id, text }),
  z.object({ type: z.literal('error'), id, message: shortText, code: text.optional() }),
  z.object({ type: z.literal('progress'), id, message: shortText }),
  z.object({ type: z.literal('cancelling'), id }),
  z.object({ type: z.literal('storage'), id, request: storageRequest }),
  z.object({ type: z.literal('crashed'), message: shortText }),
]);

/** `isCutShort`: the process ended while the task ran. */
export type Outcome = { text: string } | { message: string; code?: string; isCutShort?: boolean };

export interface ProcessOwner {
  onOffer(offer: string): void;
  onOutput(text: string): void;
  /** It ended, or had to be ended, by its own fault. */
  onFault(cause: string): void;
  store(request: StorageRequest): Promise<unknown>;
}

interface Running {
  settle(outcome: Outcome): void;
  onProgress?: TaskOptions['onProgress'];
  /** Set once it was cancelled. */
  isHeard?: boolean;
}

/** One process of a module, from its start to its end. Nothing that it does can throw in this one. */
export class ModuleProcess {
  /** Resolves once it has loaded, or has ended. */
  readonly started: Promise<void>;
  /** Resolves once it is known whether the tasks that were cancelled have let go of it. */
  calm: Promise<unknown> = Promise.resolve();
  /** Why it has ended. */
  end?: string;
  hasLoaded = false;

  private readonly child?: ChildProcess;
  private readonly channel?: Duplex;
  private readonly tasks = new Map<number, Running>();
  private markStarted!: () => void;
  private lastId = 0;
  private isRetiring = false;
  private isDescribing = false;

  constructor(
    spawn: () => ChildProcess,
    startLimitMs: number,
    private readonly owner: ProcessOwner,
  ) {
    const timer = setTimeout(() => this.fail(`it did not load within ${startLimitMs / 1000} seconds`), startLimitMs);
    this.started = new Promise<void>((resolve) => (this.markStarted = resolve)).then(() => clearTimeout(timer));
    try {
      this.child = spawn();
    } catch (error) {
      this.fail(messageOf(error));
      return;
    }
    this.child.on('error', (error) => this.fail(`its process cannot be started: ${error.message}`));
    if (this.child.pid === undefined) return;
    this.channel = this.child.stdio[CHANNEL_DESCRIPTOR] as Duplex;
    for (const output of [this.child.stdout!, this.child.stderr!]) this.readOutput(output).catch(() => undefined);
    void this.listen(this.child, this.channel);
  }

  get takesTasks(): boolean {
    return this.end === undefined && !this.isRetiring;
  }

  /** Asks for its offer again. A busy module answers when it can. */
  describe(): void {
    if (this.isDescribing || !this.hasLoaded) return;
    this.isDescribing = true;
    this.send({ type: 'describe' });
  }

  run(task: Task, { signal, onProgress }: TaskOptions): Promise<Outcome> {
    if (this.end !== undefined) return Promise.resolve({ message: this.end });
    const id = ++this.lastId;
    const outcome = new Promise<Outcome>((settle) => this.tasks.set(id, { settle, onProgress }));
    const cancel = (): void => void (this.calm = Promise.all([this.calm, this.cancel(id, outcome)]).then(() => null));
    signal.addEventListener('abort', cancel);
    this.send({ type: 'run', id, task });
    return outcome.finally(() => signal.removeEventListener('abort', cancel));
  }

  stop(cause: string): void {
    if (this.end !== undefined) return;
    this.end = cause;
    this.child?.kill('SIGKILL');
    this.markStarted();
    for (const task of this.tasks.values()) task.settle({ message: cause, isCutShort: true });
    this.tasks.clear();
  }

  private fail(cause: string): void {
    if (this.end !== undefined) return;
    this.stop(cause);
    this.owner.onFault(cause);
  }

  /** A task that ignores its signal can only be ended with its process, which first finishes the others if it can. */
  private async cancel(id: number, outcome: Promise<Outcome>): Promise<void> {
    const task = this.tasks.get(id);
    if (!task) return;
    task.isHeard = false;
    this.send({ type: 'cancel', id });
    await Promise.race([outcome, sleep(CANCEL_GRACE_MS, undefined, { ref: false })]);
    if (!this.tasks.has(id)) return;
    if (!task.isHeard) return this.fail('it was frozen when a call was cancelled, so its process was ended');
    this.isRetiring = true;
    this.endIfRetired();
  }

  private endIfRetired(): void {
    if (!this.isRetiring || [...this.tasks.values()].some(({ isHeard }) => isHeard === undefined)) return;
    this.fail('a cancelled task went on, so its process was ended');
  }

  private async listen(child: ChildProcess, channel: Duplex): Promise<void> {
    const exited = new Promise<string>((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    });
    channel.on('error', () => undefined);
    try {
      for await (const line of linesOf(channel, MAX_MESSAGE_BYTES)) {
        if (this.end !== undefined) break;
        await this.receive(fromModule.parse(JSON.parse(line)));
        await yieldTurn();
      }
    } catch (error) {
      const isBrokenPipe = error instanceof Error && 'syscall' in error;
      const cause = error instanceof RangeError ? messageOf(error) : 'a message cannot be read';
      if (!isBrokenPipe) this.fail(`it wrote to toolDrop's own channel: ${cause}`);
    }
    const how = await Promise.race([exited, sleep(CANCEL_GRACE_MS, 'its channel closed', { ref: false })]);
    this.fail(`its process ended (${how})`);
  }

  private async receive(message: FromModule): Promise<void> {
    if (message.type === 'crashed') return this.fail(message.message);
    if (message.type === 'storage') return this.store(message.id, message.request);
    if (message.type === 'offer') {
      this.owner.onOffer(message.offer);
      [this.hasLoaded, this.isDescribing] = [true, false];
      return this.markStarted();
    }
    const task = this.tasks.get(message.id);
    if (!task) return;
    if (message.type === 'progress') return task.onProgress?.(message.message);
    if (message.type === 'cancelling') return void (task.isHeard = true);
    this.tasks.delete(message.id);
    task.settle(message);
    this.endIfRetired();
  }

  /** Awaited before the next message is read, so a module holds one connection at most and its writes keep their order. */
  private async store(id: number, request: StorageRequest): Promise<void> {
    const answer = await this.owner.store(request).then(
      (value) => ({ value }),
      (error: unknown) => ({ error: failureOf(error).detail }),
    );
    // Waiting for the write keeps answers from piling up here while the module does not read them.
    await new Promise((resolve) =>
      this.channel!.write(`${JSON.stringify({ type: 'stored', id, ...answer })}\n`, resolve),
    );
  }

  private async readOutput(output: Readable): Promise<void> {
    for await (const chunk of output.setEncoding('utf8') as AsyncIterable<string>) {
      this.owner.onOutput(chunk);
      await sleep(OUTPUT_PAUSE_MS);
    }
  }

  private send(message: ToModule): void {
    if (this.end === undefined) this.channel?.write(`${JSON.stringify(message)}\n`);
  }
}
