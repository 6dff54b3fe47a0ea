import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { scratchFolder } from '../testing/scratch.js';
import { Home } from './home.js';
import { Part, type PartPlan } from './part.js';
import { keepRunning } from './restarts.js';

/** A shell script, which is ready once it has made the file `ready`. */
function partOf(script: string, plan: Partial<PartPlan> = {}) {
  const home = new Home(scratchFolder());
  home.claim();
  const isReady = () => existsSync(join(home.path, 'ready'));
  const shell = { command: '/bin/sh', args: ['-c', script], env: process.env, cwd: home.path };
  const part = new Part({ name: 'worker', ...shell, stopSignal: 'SIGTERM', graceMs: 200, isReady, ...plan }, home);
  onTestFinished(() => part.stop());
  return part;
}

it('quotes the log of a start that failed', async () => {
  await expect(partOf('echo no such table >&2; exit 1').start()).rejects.toThrow(/worker\.log:\n {2}no such table/);
});

it('names a program that cannot be run', async () => {
  await expect(partOf('', { command: '/missing/program' }).start()).rejects.toThrow('Cannot run /missing/program');
});

it('tries again after a failure that passes', async () => {
  const script = 'if [ -e tried ]; then touch ready; sleep 600; else touch tried; echo still locked; fi';
  const part = partOf(script, { passingFailure: /still locked/ });
  await part.start();
  expect(part.isRunning).toBe(true);
});

it('kills a process that ignores the request to stop', async () => {
  let pid = 0;
  const isReady = (own: number) => ((pid = own), existsSync(join(part.logFile, '../../ready')));
  const part = partOf('trap "" TERM; touch ready; sleep 600', { isReady });
  await part.start();
  await part.stop();
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), 30_000);
});

it('restarts a part that keeps dying, more slowly each time', async () => {
  const part = partOf('sleep 0.2; exit 3', { isReady: () => true });
  const reports: string[] = [];
  const stop = new AbortController();
  await part.start();
  const kept = keepRunning(part, (line) => reports.push(line), stop.signal);
  await vi.waitFor(() => expect(reports.join()).toMatch(/restarting it in 0.5 s.*restarting it in 1 s/s), 30_000);
  stop.abort();
  await kept;
});
