import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { MAX_MESSAGE_BYTES, messageReader } from './bounded-messages.js';

const CLOSE_TIMEOUT_MS = 5000;
const LOG_LENGTH = 4000;

const running = new Set<ChromiumProcess>();
process.once('exit', () => running.forEach((each) => each.destroy()));

/**
 * A Chromium with a profile of its own, as the transport that Playwright drives it through. Playwright's own launch
 * would read messages of any size, and not tell the process's id.
 */
export class ChromiumProcess implements ConnectOverCDPTransport {
  onmessage?: (message: object) => void;
  onclose?: (reason?: string) => void;
  /** The start of what it has printed, or why it could not be run. */
  log = '';
  /** Resolves once its processes and its profile are gone. */
  readonly ended: Promise<void>;
  private readonly profile = mkdtempSync(join(tmpdir(), 'tooldrop-chromium-'));
  private readonly child: ChildProcess;
  private readonly commands: Writable;

  constructor(program: string, switches: string[]) {
    const own = [`--user-data-dir=${this.profile}`, '--remote-debugging-pipe', '--no-startup-window'];
    // In a group of its own, so that Ctrl-C reaches only this process, and all of the browser's can be ended at once.
    this.child = spawn(program, [...switches, ...own], {
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    running.add(this);
    const [, , printed, commands, messages] = this.child.stdio as [null, null, Readable, Writable, Readable];
    this.commands = commands;
    for (const pipe of [printed, commands, messages]) pipe.on('error', () => undefined);
    printed.on('data', (text: Buffer) => this.log.length < LOG_LENGTH && (this.log += text.toString()));
    // Playwright counts on the promises of one message being settled before the next comes.
    const deliver = (json: string): void => void setImmediate(() => this.onmessage?.(JSON.parse(json) as object));
    messages.on('data', messageReader(MAX_MESSAGE_BYTES, deliver));
    this.child.on('error', ({ message }) => (this.log = message)).once('exit', () => this.kill());
    this.ended = new Promise((resolve) => {
      this.child.once('close', () => {
        this.destroy();
        setImmediate(() => resolve(this.onclose?.()));
      });
    });
  }

  /** Also that of its process group. */
  get pid(): number | undefined {
    return this.child.pid;
  }

  send(message: object): void {
    // It may have ended before Playwright began to listen, which would then wait for an answer.
    if (!running.has(this)) return void setImmediate(() => this.onclose?.());
    this.commands.write(`${JSON.stringify(message)}\0`);
  }

  /** Chromium ends when its pipe does, unless it is frozen. */
  close(): void {
    this.commands.end();
    const timer = setTimeout(() => this.kill(), CLOSE_TIMEOUT_MS);
    void this.ended.finally(() => clearTimeout(timer));
  }

  destroy(): void {
    this.kill();
    running.delete(this);
    try {
      rmSync(this.profile, { recursive: true, force: true, maxRetries: 3 });
    } catch {
      // It holds no page's data, and lies where the system clears up.
    }
  }

  private kill(): void {
    try {
      if (this.pid !== undefined && running.has(this)) process.kill(-this.pid, 'SIGKILL');
    } catch {
      // None of its processes is left.
    }
  }
}
