import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../testing/scratch.js';
import { Home } from './home.js';
import { Part, type PartName, type PartPlan } from './part.js';
import { type LocalService, startService } from './service.js';
import { checkTemporalSettings } from './temporal.js';

const WORKS = 'touch ready; sleep 600';

/** A service that is one shell script on its usual ports, and another on free ones. */
function start(name: PartName, scripts: { usual: string; free: string }) {
  const home = new Home(scratchFolder());
  home.claim();
  const tried: string[] = [];
  const service: LocalService = async (prefersUsualPorts) => {
    const address = prefersUsualPorts ? 'usual' : 'free';
    tried.push(address);
    const shell = { command: '/bin/sh', args: ['-c', scripts[address]], env: process.env, cwd: home.path };
    const isReady = () => existsSync(join(home.path, 'ready'));
    return { address, plan: { name, ...shell, stopSignal: 'SIGKILL', graceMs: 200, isReady } };
  };
  const run = (plan: PartPlan) => {
    const part = new Part(plan, home);
    onTestFinished(() => part.stop());
    return part.start();
  };
  return { tried, started: startService(service, run, true) };
}

it.each([
  ['temporal', 'echo panic: nil pointer; exit 2'],
  ['postgres', 'echo could not bind: Address already in use; exit 1'],
] as const)('moves a %s that dies on its usual ports to free ones', async (name, usual) => {
  expect(await start(name, { usual, free: WORKS }).started).toMatchObject({ address: 'free' });
});

it('tries free ports twice, and then reports the failure', async () => {
  const { tried, started } = start('temporal', { usual: 'exit 2', free: 'echo disk full; exit 2' });
  await expect(started).rejects.toThrow('disk full');
  expect(tried).toEqual(['usual', 'free', 'free']);
});

it('does not try other ports for a Postgres that names another cause', async () => {
  const { tried, started } = start('postgres', { usual: 'echo disk full; exit 1', free: WORKS });
  await expect(started).rejects.toThrow('disk full');
  expect(tried).toEqual(['usual']);
});

it("refuses a remote Temporal's settings without its address", () => {
  const key = { TOOLDROP_TEMPORAL_API_KEY: 'secret' };
  expect(() => checkTemporalSettings(key)).toThrow(/^TOOLDROP_TEMPORAL_API_KEY .* Set TOOLDROP_TEMPORAL_ADDRESS/);
  expect(() => checkTemporalSettings({ ...key, TOOLDROP_TEMPORAL_ADDRESS: 'temporal:7233' })).not.toThrow();
});
