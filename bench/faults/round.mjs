// One fault under load: kill, restart, wait for the recovery, then stop the load and settle its accounts.
import { ok } from 'node:assert';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { familyOf, isRunning } from '../../dist/apps/cli/src/processes/table.js';
import { PATIENCE_MS, Refusal, until } from './caller.mjs';

/** The kill falls at a random moment of a build's first seconds, so that repeated runs meet every stage. */
const BUILD_SECONDS = 4;

/** Runs one load's steps through the APIs in turn, until it is stopped. */
function drive(load, world, flaws) {
  const { apis } = world;
  /** By API: when its latest good step began. */
  const goodSince = apis.map(() => 0);
  const driver = { done: 0, refused: 0, isStopping: false };

  async function step(count) {
    const [index, began] = [count % apis.length, Date.now()];
    try {
      if ((await load.step(apis[index], count, apis[(index + 1) % apis.length])) === false) return;
      goodSince[index] = began;
      driver.done++;
    } catch (error) {
      const isExcused = error instanceof Refusal && (!load.needsOnlyItsApi || world.wasKilledSince(index, began));
      if (!isExcused) flaws.push(`${load.name}: ${error.message}`);
      driver.refused++;
      await sleep(200);
    }
  }

  const stopped = (async () => {
    while (!driver.isStopping) {
      driver.step = step((load.count = (load.count ?? 0) + 1));
      await driver.step;
      await sleep(load.pauseMs);
    }
  })();

  return Object.assign(driver, {
    load,
    stop: () => ((driver.isStopping = true), stopped),
    worksSince: (time) => until(`${load.name} to work`, () => goodSince.every((began) => began >= time)),
  });
}

/** Once a build is in a stage, at the moment when the site has a write that it has not yet answered. */
async function strike(fault, world) {
  const { loads, site } = world;
  await sleep(Math.random() * BUILD_SECONDS * 1000);
  await until('a build', () => loads.builds.job?.status === 'running' && loads.builds.job.stage !== 'queued');
  const aimed = await fault.aim?.(world);
  const written = once(site, 'write').then(() => true);
  ok(await Promise.race([written, sleep(PATIENCE_MS, false, { ref: false })]), 'No write has reached the site');

  const { part, processes = [world.parts().get(part)] } = fault.strike(world, aimed);
  ok(processes.length > 0, 'There is no process to kill');
  const family = processes.flatMap(familyOf);
  world.noteKilled(part);
  for (const { pid } of processes.filter(isRunning)) process.kill(pid, 'SIGKILL');
  return { part, family, count: processes.length, stage: loads.builds.job.stage };
}

/** Gives the seconds that each load took to work again, from the moment when the part was started again. */
async function recover(fault, world, { part }, drivers) {
  const interrupted = new Map(drivers.map((driver) => [driver, driver.step]));
  await sleep(world.downMs);
  const began = Date.now();
  const timed = async (name, recovery) => [name, await recovery.then(() => (Date.now() - began) / 1000)];
  const isBack = async () => {
    if (part) await world.installation.restart(part);
    world.noteRestarted(part);
    await fault.recover?.(world, part);
    for (const api of world.apis) await until('/readyz', () => api('GET', '/readyz'));
  };
  const recoveryOf = (driver) =>
    driver.load.outlastsFaults ? interrupted.get(driver) : (driver.load.recover?.() ?? driver.worksSince(began));
  const recoveries = drivers.map((driver) => timed(driver.load.name, recoveryOf(driver)));
  return Object.fromEntries(await Promise.all([timed('ready', isBack()), ...recoveries]));
}

export async function runRound(fault, world) {
  const flaws = [];
  const noteFlaw = (name) => (error) => void flaws.push(`${name}: ${error.message}`);
  const loads = Object.values(world.loads);
  for (const load of loads) await load.begin?.();
  const before = world.parts();
  const drivers = loads.map((load) => drive(load, world, flaws));
  let kill, seconds;
  try {
    await Promise.all(drivers.filter(({ load }) => !load.outlastsFaults).map((driver) => driver.worksSince(1)));
    kill = await strike(fault, world);
    seconds = await recover(fault, world, kill, drivers);
  } catch (error) {
    noteFlaw('recovery')(error);
  }
  await Promise.all(drivers.map((driver) => driver.stop()));

  const tallies = await Promise.all(
    drivers.map(async ({ load, done, refused }) => {
      const note = await load.verify?.().catch(noteFlaw(load.name));
      return { name: load.name, done, refused, note, seconds: seconds?.[load.name] };
    }),
  );
  for (const [name, part] of before) if (name !== kill?.part && !isRunning(part)) flaws.push(`The ${name} died too`);
  const orphans = kill?.family.filter(isRunning) ?? [];
  if (orphans.length > 0) flaws.push(`Left running: ${orphans.map(({ pid }) => pid).join(', ')}`);
  return { kill, seconds, tallies, flaws };
}
