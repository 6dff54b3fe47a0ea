// The two ways in which toolDrop runs here. Both keep a record of their processes in the home.
import { spawn } from 'node:child_process';
import { basename, join } from 'node:path';
import { liveRecords } from '../../dist/apps/cli/src/processes/records.js';
import { endFamily, identify } from '../../dist/apps/cli/src/processes/table.js';
import { localUrlOf, packageFolder } from '../../dist/apps/cli/src/settings.js';
import { Home } from '../../dist/apps/cli/src/stack/home.js';
import { Stack } from '../../dist/apps/cli/src/stack/stack.js';
import { until } from './caller.mjs';

const STOP_LIMIT_MS = 60_000;

/** The running parts by name. */
export function partsIn(home) {
  return new Map(liveRecords(new Home(home).records).map((record) => [basename(record.file).split('.')[0], record]));
}

/** Two APIs and two workers. Nothing starts a part again but `restart`. */
export async function startFleet(env, signal) {
  const stack = await Stack.start({ env, report: console.error, isTemporary: true, isFleet: true, signal });
  return {
    urls: stack.urls,
    key: stack.key,
    temporalAddress: stack.env.TOOLDROP_TEMPORAL_ADDRESS,
    restart: (name) => stack.parts.get(name).start(signal),
    stop: () => stack.stop(),
  };
}

/** What `npm start` runs. Its supervisor must restart a part by itself. */
export async function startSupervised(env, signal) {
  const args = [join(packageFolder, 'dist/apps/cli/src/main.js'), 'start'];
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const identity = identify(child.pid);
  const stop = () => endFamily(identity, 'SIGTERM', STOP_LIMIT_MS);
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text));

  async function printed(text) {
    await until(`"${text}"`, () => output.includes(text) || child.exitCode !== null || signal.aborted);
    if (!output.includes(text)) throw new Error(`The supervisor did not say "${text}":\n${output}`);
    output = '';
  }

  await printed('Press Ctrl-C').catch((error) => stop().then(() => Promise.reject(error)));
  return {
    isSupervised: true,
    urls: [localUrlOf(env)],
    key: new Home(env.TOOLDROP_HOME).key('operator'),
    restart: (name) => printed(`The ${name} process is running again`),
    stop,
  };
}
