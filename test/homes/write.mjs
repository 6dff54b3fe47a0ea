// Has a built checkout of a release write a home, and stores it for upgrade.test.ts: node test/homes/write.mjs CHECKOUT NAME
/* global fetch */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { ACCOUNT, ORIGIN, startSite, TOKEN } from './site.mjs';

const TOOL = 'droplet_harbour_arrivals';
const QUESTION_SECONDS = 10 * 365 * 86_400;

const [checkout, name] = process.argv.slice(2);
const target = join(import.meta.dirname, name);
assert(!fs.existsSync(target), `${target} exists`);
const scratch = fs.mkdtempSync(join(tmpdir(), 'tooldrop-release-'));
const [release, home] = [join(scratch, 'release'), join(scratch, 'home')];

/** Its one change to the release: a question may wait for years instead of a week, so that the job still waits when the test runs. */
function copyRelease() {
  for (const path of ['dist', 'package.json', 'droplets', 'schema']) {
    fs.cpSync(resolve(checkout, path), join(release, path), { recursive: true });
  }
  fs.symlinkSync(resolve(checkout, 'node_modules'), join(release, 'node_modules'));
  const config = join(release, 'dist/libs/services/src/config.js');
  const limit = /(?<=TOOLDROP_QUESTION_SECONDS: wholeNumber\(1, )[^)]+/;
  fs.writeFileSync(config, fs.readFileSync(config, 'utf8').replace(limit, QUESTION_SECONDS));
}

async function furnish({ url, key }) {
  const api = async (method, path, body) => {
    const headers = { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const answer = await response.json();
    assert(response.ok, JSON.stringify(answer));
    return answer;
  };
  const finish = async (path, body, status = 'succeeded') => {
    const job = await api('GET', `/v1/jobs/${(await api('POST', path, body)).id}?wait=120`);
    assert.equal(job.status, status, JSON.stringify(job));
    return job;
  };

  const password = await api('POST', '/v1/logins', { url: `${ORIGIN}/sign-in`, name: 'Pilot', ...ACCOUNT });
  const token = await api('POST', '/v1/logins', { url: ORIGIN, headers: { authorization: `Bearer ${TOKEN}` } });
  const build = { url: `${ORIGIN}/sailings`, task: 'List the sailings.', droplet: 'harbour', login: password.id };
  const sample = site.sailings.slice(0, 2).map(({ vessel, docked }) => ({ vessel, docked }));
  const built = await finish('/v1/builds', { ...build, name: 'arrivals', sample });
  await finish(`/v1/tools/${TOOL}/summary`, { title: 'Arrivals' });
  await api('PATCH', '/v1/settings', { mcp: true });
  const app = await api('POST', '/v1/clients', { name: 'Desk', grants: ['droplets', 'watch'], logins: [token.id] });
  const order = { tool: TOOL, input: {}, key: 'vessel', cron: '30 2 * * *', timeZone: 'Europe/Berlin' };
  const watch = await api('POST', '/v1/watches', { ...order, webhook: `${ORIGIN}/hook` });
  while (!(await api('GET', `/v1/watches/${watch.id}`)).lastRun) await sleep(200);
  const job = await finish('/v1/builds', { ...build, name: 'times', fields: ['vessel', 'time'] }, 'waiting');

  const paths = ['tools', `tools/${TOOL}/versions`, 'logins', 'clients', 'settings', 'watches'];
  paths.push(`jobs/${built.id}`, `jobs/${job.id}`);
  const answers = Object.fromEntries(await Promise.all(paths.map(async (at) => [at, await api('GET', `/v1/${at}`)])));
  return {
    tool: TOOL,
    tokenLogin: token.id,
    appKey: app.key,
    watch: watch.id,
    secret: watch.secret,
    job: job.id,
    answers,
  };
}

copyRelease();
const cli = (path) => import(join(release, 'dist/apps/cli/src', path));
const [{ Stack }, { temporaryEnvironment }] = [await cli('stack/stack.js'), await cli('stack/temporary.js')];
const [{ obtainProgram }, { pgDumpProgram }] = [await cli('programs/obtain.js'), await cli('programs/pg-dump.js')];
const settings = { TOOLDROP_MODEL: 'none', TOOLDROP_QUESTION_SECONDS: String(QUESTION_SECONDS) };
const context = { env: { ...(await temporaryEnvironment(process.env, home)), ...settings }, report: console.error };
const site = await startSite();
const stack = await Stack.start({ ...context, isTemporary: true });
try {
  const facts = await furnish(stack);
  await Promise.all(['api', 'worker'].map((part) => stack.parts.get(part).stop()));
  await stack.parts.get('temporal').stop();
  // As SQL, since Postgres's own files take 40 MB and fit one major version.
  const pgDump = await obtainProgram(pgDumpProgram(14), context);
  const dump = execFileSync(pgDump, ['--inserts', '--no-owner', stack.env.TOOLDROP_DATABASE_URL], { encoding: 'utf8' });
  const sql = dump.replace(/^(\\(un)?restrict |SET transaction_timeout).*\n/gm, '');

  fs.mkdirSync(target);
  fs.writeFileSync(join(target, 'postgres.sql.gz'), gzipSync(sql));
  for (const file of fs.readdirSync(join(home, 'temporal')).filter((each) => /^temporal\.db(-wal)?$/.test(each))) {
    fs.writeFileSync(join(target, `${file}.gz`), gzipSync(fs.readFileSync(join(home, 'temporal', file))));
  }
  const keys = { operator: stack.home.key('operator'), vault: stack.home.key('vault') };
  fs.writeFileSync(join(target, 'facts.json'), `${JSON.stringify({ keys, ...facts }, null, 2)}\n`);
} finally {
  await stack.stop();
  site.close();
  fs.rmSync(scratch, { recursive: true, force: true });
}
