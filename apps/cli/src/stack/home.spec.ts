import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { expect, it, onTestFinished } from 'vitest';
import { writeRecord } from '../processes/records.js';
import { familyOf, identify, isRunning } from '../processes/table.js';
import { scratchFolder } from '../testing/scratch.js';
import { Home } from './home.js';

/** A shell with a child that outlives it, as a browser could. */
async function startFamily() {
  const shell = spawn('/bin/sh', ['-c', 'sleep 600 & echo started; wait'], { detached: true });
  await once(shell.stdout, 'data');
  const family = familyOf(identify(shell.pid!)!);
  onTestFinished(() => family.filter(isRunning).forEach(({ pid }) => process.kill(pid)));
  return family;
}

it('makes a key once, for its owner alone', () => {
  const home = new Home(scratchFolder());
  expect(Buffer.from(home.key('vault'), 'base64')).toHaveLength(32);
  expect(home.key('vault')).toBe(new Home(home.path).key('vault'));
  expect(statSync(home.keyFile('vault')).mode & 0o777).toBe(0o600);
});

it('has one holder at a time', () => {
  const home = new Home(scratchFolder());
  const release = home.claim();
  expect(() => home.claim()).toThrow(`already running on ${home.path} (process ${process.pid})`);
  release();
  expect(() => home.claim()).not.toThrow();
});

it('ends a recorded leftover with its children', async () => {
  const home = new Home(scratchFolder());
  const family = await startFamily();
  expect(family).toHaveLength(2);
  writeRecord(home.records, 'worker', { ...family[0]!, stopSignal: 'SIGTERM' });
  expect(await home.endLeftovers()).toBe(1);
  expect(family.filter(isRunning)).toEqual([]);
});

it('spares another process that has got a recorded pid', async () => {
  const home = new Home(scratchFolder());
  const family = await startFamily();
  writeRecord(home.records, 'worker', { pid: family[0]!.pid, started: 'before the reboot', stopSignal: 'SIGTERM' });
  expect(await home.endLeftovers()).toBe(0);
  expect(family.filter(isRunning)).toHaveLength(2);
});
