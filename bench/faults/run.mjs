// Kills each part under load, and checks that nothing is lost, doubled or wrong. See docs/performance.md.
/* global AbortController */
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { temporaryEnvironment } from '../../dist/apps/cli/src/stack/temporary.js';
import { startDemoShop } from '../../dist/apps/demo-shop/src/index.js';
import { callerOf } from './caller.mjs';
import { FAULTS } from './faults.mjs';
import { partsIn, startFleet, startSupervised } from './installations.mjs';
import { builds } from './loads/builds.mjs';
import { changes } from './loads/changes.mjs';
import { browserCalls, reads } from './loads/reads.mjs';
import { watch } from './loads/watch.mjs';
import { writes } from './loads/writes.mjs';
import { runRound } from './round.mjs';
import { startSite } from './site.mjs';

const USAGE = `npm run test:faults -- [--fault NAME]... [--on fleet|start] [--down SECONDS]

  --fault  ${Object.keys(FAULTS).join(', ')}. Without it, all in turn. Repeat one to kill it again
  --on     Only the fleet of two APIs and two workers, or only what "npm start" runs and restarts
  --down   How long a part of the fleet stays dead`;

const INSTALLATIONS = {
  fleet: { title: 'Two APIs and two workers', start: startFleet },
  start: { title: 'Under the supervisor of "npm start"', start: startSupervised },
};
const LOADS = { reads, browserCalls, writes, changes, watch, builds };
const SHOWN_FLAWS = 8;

function readOptions() {
  try {
    const text = { type: 'string' };
    const { fault, on, down } = parseArgs({
      options: { fault: { ...text, multiple: true }, on: text, down: text },
    }).values;
    const unknown = fault?.find((name) => !Object.hasOwn(FAULTS, name));
    if (unknown !== undefined) throw new Error(`There is no fault "${unknown}".`);
    if (on !== undefined && !Object.hasOwn(INSTALLATIONS, on)) throw new Error('--on must be fleet or start.');
    if (down !== undefined && !/^\d+$/.test(down)) throw new Error('--down must be a whole number of seconds.');
    return { faults: fault, installations: on ? [on] : Object.keys(INSTALLATIONS), downSeconds: down && Number(down) };
  } catch (error) {
    console.error(`${error.message}\n\n${USAGE}`);
    process.exit(2);
  }
}

/** What the loads and the faults share. */
async function worldOf(installation, home, shop, site) {
  /** By part: until when it was dead. */
  const deadUntil = new Map();
  const wasKilledSince = (index, time) => time <= (deadUntil.get(index ? 'api-2' : 'api') ?? 0);
  const apis = installation.urls.map((url, index) =>
    callerOf(url, installation.key, (time) => wasKilledSince(index, time)),
  );
  const world = {
    installation,
    shop,
    site,
    apis,
    wasKilledSince,
    loads: {},
    downMs: 0,
    parts: () => partsIn(home),
    noteKilled: (part) => deadUntil.set(part, Infinity),
    noteRestarted: (part) => deadUntil.set(part, Date.now()),
  };
  for (const [name, start] of Object.entries(LOADS)) world.loads[name] = await start(world);
  return world;
}

function print(name, { downMs }, { kill, seconds, tallies, flaws }) {
  const victims = kill?.part ?? `${kill?.count} processes of Chromium`;
  const down = downMs > 0 ? `, dead for ${downMs / 1000} s` : '';
  console.log(`\n${name}: ${flaws.length > 0 ? 'FAILED' : 'passed'}`);
  if (kill) console.log(`  killed ${victims} during a write and a build's ${kill.stage}${down}`);
  if (seconds) {
    const [ready, all] = [seconds.ready, Math.max(...Object.values(seconds))].map((each) => each.toFixed(1));
    console.log(`  ready again after ${ready} s, and all at work after ${all} s`);
  }
  for (const { name, done, refused, note, seconds } of tallies) {
    const counts = `${String(done).padStart(5)} done ${String(refused).padStart(4)} refused`;
    console.log(`    ${name.padEnd(14)}${counts} ${(seconds?.toFixed(1) ?? '-').padStart(6)} s  ${note ?? ''}`);
  }
  for (const flaw of flaws.slice(0, SHOWN_FLAWS)) console.log(`  ! ${flaw}`);
  if (flaws.length > SHOWN_FLAWS) console.log(`  ! and ${flaws.length - SHOWN_FLAWS} more`);
}

async function runFaults(installation, home, options) {
  const [shop, site] = await Promise.all([startDemoShop(), startSite()]);
  const world = await worldOf(installation, home, shop, site);
  // A browser is restarted by its API or worker, so the supervisor has nothing to do with it.
  const usual = Object.keys(FAULTS).filter((name) => name !== 'chromium' || !installation.isSupervised);
  let hasPassed = true;
  for (const name of options.faults ?? usual) {
    const staysDown = !installation.isSupervised && FAULTS[name].downSeconds > 0;
    world.downMs = staysDown ? (options.downSeconds ?? FAULTS[name].downSeconds) * 1000 : 0;
    const result = await runRound(FAULTS[name], world);
    print(name, world, result);
    hasPassed &&= result.flaws.length === 0;
    if (!result.seconds) break;
  }
  await shop.close();
  site.close();
  return hasPassed;
}

async function runOn({ title, start }, options, signal) {
  console.log(`\n== ${title}`);
  const home = mkdtempSync(join(tmpdir(), 'tooldrop-faults-'));
  const interrupted = new Promise((resolve) => signal.addEventListener('abort', () => resolve(false)));
  let installation;
  let hasPassed = false;
  try {
    installation = await start({ ...(await temporaryEnvironment(process.env, home)), TOOLDROP_MODEL: 'none' }, signal);
    hasPassed = await Promise.race([runFaults(installation, home, options), interrupted]);
  } catch (error) {
    console.error(`The script could not go on: ${error.message}`);
  } finally {
    await installation?.stop();
    if (hasPassed || signal.aborted) rmSync(home, { recursive: true, force: true });
    else console.log(`\nThe home, with its logs, is kept in ${home}.`);
  }
  return hasPassed;
}

const options = readOptions();
const stopping = new AbortController();
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stopping.abort());
console.log(`${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.version}`);

let hasPassed = true;
for (const name of options.installations) {
  hasPassed = !stopping.signal.aborted && (await runOn(INSTALLATIONS[name], options, stopping.signal)) && hasPassed;
}
console.log(hasPassed ? '\nNothing was lost, doubled or wrong, and all recovered unaided.' : '\nFAILED');
process.exit(hasPassed ? 0 : 1);
