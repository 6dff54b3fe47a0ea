import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, fstatSync, openSync, readSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../failure.js';
import { lastLines } from '../processes/command.js';
import { writeRecord } from '../processes/records.js';
import { endFamily, identify, isRunning, type ProcessIdentity } from '../processes/table.js';
import type { Environment } from '../settings.js';
import type { Home } from './home.js';
import { LOG_LIMIT_BYTES, readableOutput } from './logs.js';

export type PartName = 'api' | 'worker' | 'api-2' | 'worker-2' | 'temporal' | 'postgres';

export interface PartPlan {
  name: PartName;
  command: string;
  args: string[];
  /** Further arguments that are chosen anew for each launch. */
  freshArgs?(): Promise<string[]>;
  env: Environment;
  cwd?: string;
  account?: { uid: number; gid: number };
  /** Opened for the program as its descriptor 3. */
  sharedFolder?: string;
  /** Gets an IPC channel, and ends by itself when that closes. */
  isNode?: boolean;
  stopSignal: NodeJS.Signals;
  graceMs: number;
  isReady(pid: number): boolean | Promise<boolean>;
  /** Output that tells of a failed start which another try can mend. */
  passingFailure?: RegExp;
}

const START_LIMIT_MS = 120_000;
const RETRY_LIMIT_MS = 15_000;
const POLL_MS = 50;
const LOG_TAIL_BYTES = 4000;

/** One long-running process of the stack. */
export class Part {
  /** Called when the process ends without having been asked to. */
  onCrash?: (cause: string) => void;
  private identity?: ProcessIdentity;
  private logStart = 0;

  constructor(
    private readonly plan: PartPlan,
    private readonly home: Home,
  ) {}

  get name(): PartName {
    return this.plan.name;
  }

  get logFile(): string {
    return join(this.home.logs, `${this.name}.log`);
  }

  get isRunning(): boolean {
    return this.identity !== undefined && isRunning(this.identity);
  }

  async start(signal?: AbortSignal): Promise<void> {
    if (this.isRunning) return;
    const began = Date.now();
    await this.launch(signal);
    for (;;) {
      if (!this.isRunning) {
        const canRetry = this.plan.passingFailure?.test(this.recentLog()) && Date.now() - began < RETRY_LIMIT_MS;
        if (!canRetry) throw this.failure('ended while starting');
        await sleep(500, undefined, { signal });
        await this.launch(signal);
      } else if (await this.plan.isReady(this.identity!.pid)) {
        return;
      } else if (Date.now() - began > START_LIMIT_MS) {
        await this.stop();
        throw this.failure(`was not ready after ${START_LIMIT_MS / 1000} seconds`);
      }
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  async stop(signal = this.plan.stopSignal): Promise<void> {
    const { identity } = this;
    this.identity = undefined;
    if (identity) await endFamily(identity, signal, this.plan.graceMs);
  }

  /** An error that quotes the end of the log. */
  failure(what: string): Failure {
    return new Failure(
      `The ${this.name} process ${what}. From ${this.logFile}:\n${lastLines(readableOutput(this.recentLog()), 20)}`,
    );
  }

  private async launch(signal?: AbortSignal): Promise<void> {
    const freshArgs = (await this.plan.freshArgs?.()) ?? [];
    signal?.throwIfAborted();
    const child = this.spawn(freshArgs);
    if (child.pid === undefined) {
      const [error] = (await once(child, 'error')) as [Error];
      throw new Failure(`Cannot run ${this.plan.command}: ${error.message}`);
    }
    const identity = identify(child.pid);
    this.identity = identity;
    if (!identity) return;
    const { stopSignal, isNode } = this.plan;
    const record = writeRecord(this.home.records, this.name, { ...identity, stopSignal });
    if (!isNode) endWithSupervisor(child, stopSignal);
    child.once('exit', (code, endSignal) => {
      rmSync(record, { force: true });
      if (this.identity === identity) this.onCrash?.(endSignal ?? `exit code ${code}`);
    });
  }

  private spawn(freshArgs: string[]): ChildProcess {
    const { command, args, env, cwd, account, sharedFolder, isNode } = this.plan;
    const log = this.openLog();
    const shared = sharedFolder === undefined ? [] : [openSync(sharedFolder, 'r')];
    const channel = isNode ? (['ipc'] as const) : [];
    try {
      // In a process group of its own, a part misses the Ctrl-C, so that the supervisor can stop the parts in order.
      const stdio = ['ignore' as const, log, log, ...shared, ...channel];
      return spawn(command, [...args, ...freshArgs], { env, cwd, ...account, detached: true, stdio });
    } finally {
      for (const descriptor of [log, ...shared]) closeSync(descriptor);
    }
  }

  private openLog(): number {
    const size = statSync(this.logFile, { throwIfNoEntry: false })?.size ?? 0;
    if (size > LOG_LIMIT_BYTES) renameSync(this.logFile, `${this.logFile}.1`);
    const log = openSync(this.logFile, 'a', 0o600);
    this.logStart = fstatSync(log).size;
    return log;
  }

  private recentLog(): string {
    const log = openSync(this.logFile, 'r');
    try {
      const buffer = Buffer.alloc(LOG_TAIL_BYTES);
      const { size } = fstatSync(log);
      // It is shorter than at the start if it has been rotated.
      const from = Math.max(size < this.logStart ? 0 : this.logStart, size - buffer.length);
      return buffer.toString('utf8', 0, readSync(log, buffer, 0, buffer.length, from));
    } finally {
      closeSync(log);
    }
  }
}

/** A shell waits on a pipe from this process. If the pipe closes without a line, this process was killed. */
function endWithSupervisor(child: ChildProcess, signal: NodeJS.Signals): void {
  const args = ['-c', 'read line || kill -s "$1" "$2"', 'tooldrop-watch', signal.slice(3), String(child.pid)];
  const watcher = spawn('/bin/sh', args, { cwd: '/', env: {}, detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  // Without its watcher, a part is still ended by the next start.
  for (const emitter of [watcher, watcher.stdin]) emitter.on('error', () => {});
  child.once('exit', () => watcher.stdin.end('\n'));
}
