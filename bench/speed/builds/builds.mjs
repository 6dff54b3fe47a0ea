// Builds from an example on real applications, in turns with an earlier release.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { areSameRows } from '../support/rows.mjs';
import { readSite, serve } from '../support/site-folder.mjs';
import { median } from '../support/timing.mjs';
import { startRelease } from './release.mjs';

/** Both are asked this often, though only one has rows to show. */
const POLL_SECONDS = 0.1;
const BUILD_LIMIT_MS = 3 * 60_000;
const NO_ROWS = ['not_found', 'invalid_input'];

const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;

/** Every nth of all the sites' tasks that read. */
function chosenSites({ sites, every }) {
  let count = 0;
  return readdirSync(sites).flatMap((name) => {
    const { login, tasks } = readSite(join(sites, name));
    const chosen = tasks.filter(({ authority }) => authority !== 'write' && count++ % every === 0);
    return chosen.length > 0 ? { name, login, tasks: chosen } : [];
  });
}

/** A check with `orError` asks for what the site makes hard to get, so that an error is right too. */
function passes(api, tool, { inputs, rows, orError }) {
  return api('POST', `/v1/tools/${tool}/run`, { input: inputs }).then(
    ({ result }) => areSameRows([result].flat(), rows),
    ({ code }) => (rows.length === 0 && NO_ROWS.includes(code)) || (orError === true && code !== 'not_found'),
  );
}

/** A build that shows no rows before its end has shown its first rows then. */
async function timeBuild(api, order, checks) {
  const began = performance.now();
  const elapsed = () => performance.now() - began;
  let rowsMs;
  let job = await api('POST', '/v1/builds', order);
  while (job.status === 'running' && elapsed() < BUILD_LIMIT_MS) {
    job = await api('GET', `/v1/jobs/${job.id}?wait=${POLL_SECONDS}`);
    if (job.uncheckedRows) rowsMs ??= elapsed();
  }
  const ms = elapsed();
  let isRight = job.status === 'succeeded';
  if (!isRight) await api('DELETE', `/v1/jobs/${job.id}`);
  for (const check of checks) isRight &&= await passes(api, job.tool, check);
  return { ms, rowsMs: rowsMs ?? ms, isRight };
}

async function* timeSite({ name, login, tasks }, origin, contenders) {
  const logins = {};
  for (const { who, api } of tasks.some(({ signedIn }) => signedIn) ? contenders : []) {
    const { path, ...secrets } = login;
    logins[who] = (await api('POST', '/v1/logins', { url: origin + path, ...secrets })).id;
  }
  for (const { id, path, task, inputs, optional, sample, signedIn, checks } of tasks) {
    const order = { url: origin + path, task, droplet: `built-${name}`, name: id, inputs, optional, sample };
    const timed = { title: `${name}/${id}` };
    // Whoever comes second finds the site's caches filled.
    for (const { who, api } of contenders.reverse())
      timed[who] = await timeBuild(api, { ...order, login: signedIn ? logins[who] : undefined }, checks);
    yield timed;
  }
}

function compare(timed) {
  const right = timed.filter(({ ours, theirs }) => ours.isRight && theirs.isRight);
  if (right.length === 0) throw new Error('No task was right in both.');
  const theirMs = median(right.map(({ theirs }) => theirs.ms));
  const compared = (measure, unit, atMost) => {
    const ms = median(right.map(({ ours }) => ours[unit]));
    const against = `the release's whole build, on the ${right.length} of ${timed.length} tasks that both get right`;
    return { measure, against, ours: seconds(ms), theirs: seconds(theirMs), ratio: ms / theirMs, atMost };
  };
  return [compared('A build from an example, median', 'ms', 1), compared('Its first rows, median', 'rowsMs', 1 / 3)];
}

export async function measure(bench) {
  const { options, stack, say } = bench;
  if (!options.sites || !options.release) {
    say('left out: it needs --sites FOLDER and --release FOLDER');
    return [];
  }
  const release = await startRelease(bench);
  const contenders = [
    { who: 'ours', api: stack.api },
    { who: 'theirs', api: release.api },
  ];
  const shown = ({ ms, isRight }) => `${seconds(ms)}${isRight ? '' : ', not right'}`;
  const timed = [];
  try {
    for (const site of chosenSites(options)) {
      const { origin, stop } = await serve(join(options.sites, site.name));
      try {
        for await (const each of timeSite(site, origin, contenders)) {
          const { title, ours, theirs } = each;
          say(`${title}: ${shown(ours)}, rows after ${seconds(ours.rowsMs)}; the release ${shown(theirs)}`);
          timed.push(each);
        }
      } finally {
        await stop();
      }
    }
  } finally {
    await release.stop();
  }
  return compare(timed);
}
