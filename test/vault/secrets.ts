import 'reflect-metadata';
import { randomBytes, randomUUID } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { Reply, startSite } from '#engine/runtime/testing/site';
import { notesOf, notesToolFile, type Portal, type PortalOptions, startPortal } from '#engine/session/testing/portal';
import { Cipher } from '#services/vault/cipher';
import { placeOf } from '#services/vault/sealed-columns';
import { Config } from '#services/config/config';
import { openDatabase } from '#services/database/open-database';
import { endOf, EVENTUALLY, importTool } from '../fixtures/api.js';
import { readEverything, tablesHolding } from '../fixtures/leaks.js';
import { startSecondApi } from '../fixtures/second-api.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';

async function portalWith(options?: PortalOptions) {
  const portal = await startPortal(options);
  onTestFinished(portal.close);
  return portal;
}

const notesBuild = ({ origin }: Portal, name: string) => ({
  url: `${origin}/notes`,
  task: 'List my notes.',
  droplet: 'built',
  name,
  sample: notesOf('ines').slice(0, 2),
});
const rowsOf = async (tool: string) => (await stack.api('POST', `/v1/tools/${tool}/run`, {})).body.result;
const loginsFor = async ({ origin }: Portal) =>
  (await stack.api('GET', '/v1/logins')).body.items.filter(({ site }: { site: string }) => site === origin);

async function expectNowhere(secrets: string[]) {
  const placesOf = await readEverything(stack);
  expect(secrets.flatMap(placesOf)).toEqual([]);
}

it('builds and calls behind a sign-in, and keeps the password, the mailed code and the token nowhere', async () => {
  const portal = await portalWith({ code: 'mailed' });
  const { body: login } = await stack.api('POST', '/v1/logins', portal.login());
  const { id, status, question } = await stack.build({ ...notesBuild(portal, 'by_login'), login: login.id });
  expect(status).toBe('waiting');
  await stack.api('POST', `/v1/jobs/${id}/answers`, { question: question.id, answer: portal.mailedCodes[0] });
  const job = await endOf(stack, id);
  expect(job.status, job.error?.detail).toBe('succeeded');
  expect(await rowsOf(job.tool)).toEqual(notesOf('ines'));
  expect(portal.attempts).toHaveLength(1);

  // The portal's refusal repeats what was typed.
  const { body: wrong } = await stack.api('POST', '/v1/logins', { ...portal.login(), password: 'a mistaken word' });
  expect((await stack.build({ ...notesBuild(portal, 'refused'), login: wrong.id })).error.code).toBe('signed_out');
  await expectNowhere([portal.login().password, 'a mistaken word', ...portal.mailedCodes, ...portal.sessions.keys()]);
});

it('moves the cookie of a cURL command to the vault, unless the build fails', async () => {
  const portal = await portalWith();
  const curl = `curl '${portal.origin}/notes' -b 'session=${portal.issueToken('ines')}'`;
  const failed = await stack.build({ ...notesBuild(portal, 'hopeless'), curl, sample: [{ id: 'nothing like it' }] });
  expect(failed.status).toBe('failed');
  expect(await loginsFor(portal)).toEqual([]);

  const { url, task, sample } = notesBuild(portal, 'by_curl');
  const args = ['build', url, '--task', task, '--sample', JSON.stringify(sample), '--curl', '-', '--json'];
  const { code, stdout, stderr } = await runCli(args, { TOOLDROP_HOME: stack.home }, `\uFEFF${curl}\r\n`);
  expect(code, stderr).toBe(0);
  const job = JSON.parse(stdout);
  expect(await loginsFor(portal)).toMatchObject([{ id: job.login, kind: 'session' }]);
  expect(await rowsOf(job.tool)).toEqual(notesOf('ines'));
  await expectNowhere([...portal.sessions.keys()]);
});

it('moves a key under a name that no list knows to a login of its own', async () => {
  const [key, rows] = ['q7Zk20xPa91LmB4c', [{ berth: 'A1' }, { berth: 'B2' }, { berth: 'C3' }]];
  const site = await startSite({
    '/': () => '<p>Harbour',
    '/berths': ({ query }) => (query.klucz === key ? rows : new Reply(403)),
  });
  const curl = `curl '${site.origin}/berths?klucz=${key}'`;
  const job = await stack.build({ url: site.origin, task: 'List the berths.', sample: rows.slice(0, 2), curl });
  expect(job.status, job.error?.detail).toBe('succeeded');
  expect(await rowsOf(job.tool)).toEqual(rows);
  expect((await stack.api('GET', `/v1/tools/${job.tool}/export`)).body.tool.recipe.steps[0].query).toEqual({
    klucz: expect.stringMatching(/^\{\{session\.\w+\}\}$/),
  });
  await expectNowhere([key]);
});

it("moves a recording's sign-in to the vault", async () => {
  const portal = await portalWith();
  const { username, password } = portal.login();
  const steps = [
    { type: 'navigate', url: `${portal.origin}/enter` },
    { type: 'change', selectors: [['[name=user]']], value: username },
    { type: 'change', selectors: [['[type=password]']], value: password },
    { type: 'keyDown', key: 'Enter' },
  ];
  const job = await stack.build({ ...notesBuild(portal, 'by_recording'), recording: { steps } });
  expect(job.status, job.error?.detail).toBe('succeeded');
  expect(await loginsFor(portal)).toMatchObject([{ id: job.login, kind: 'password' }]);
  expect(await rowsOf(job.tool)).toEqual(notesOf('ines'));
  await expectNowhere([password, ...portal.sessions.keys()]);
});

it('keeps no row in the clear, though jobs, errors and examples quote them', async () => {
  const portal = await portalWith();
  const quoted = 'Counted the oars';
  const file = notesToolFile(portal.origin, 'quoting');
  const title = { type: 'string', description: `One of the site's choices: ${quoted}.`, examples: [quoted] };
  const inputSchema = { type: 'object', properties: { title } };
  const lookup = { op: 'lookup', input: 'title', as: 'title', choices: { [quoted]: '7' } };
  const recipe = { ...file.tool.recipe, steps: [lookup, ...file.tool.recipe.steps] };
  const summary = `Lists notes. Takes title (such as ${quoted}).`;
  const checks = { fields: { title: { always: quoted } } };
  const tool = await importTool(stack, {
    ...file,
    tool: { ...file.tool, summary, inputSchema, recipe, examples: [{ title: quoted }], checks },
  });
  await stack.api('POST', `/v1/tools/${tool}/run`, { fields: [quoted] });

  const places = (await readEverything(stack))(quoted);
  expect(places).toEqual(expect.arrayContaining(['/v1/runs', `/v1/tools/${tool}/export`]));
  expect(places.filter((place) => !place.startsWith('/v1/'))).toEqual([]);
  const { log, report } = (await stack.api('GET', '/v1/jobs?status=succeeded&kind=build')).body.items[0];
  for (const said of [log.at(-1).text, JSON.stringify(report).slice(0, 40)]) {
    expect(await tablesHolding(stack.databaseUrl, said)).toEqual([]);
  }
});

it('encrypts what an earlier release kept in the clear, and runs no tool without its checks', async () => {
  const cipher = new Cipher(new Config(stack.env).vaultKeys);
  const url = Object.assign(new URL(stack.databaseUrl), { pathname: '/earlier' }).href;
  const server = await openDatabase(stack.databaseUrl, cipher);
  await server.query('CREATE DATABASE earlier').finally(() => server.destroy());
  const database = await openDatabase(url, cipher);
  onTestFinished(() => database.destroy());
  const isSealed = async () => (await database.query(`SELECT FROM migrations WHERE name LIKE 'SealedRecords%'`)).length;
  while (await isSealed()) await database.undoLastMigration();

  const [quoted, tool, id, at] = ['Mended a net', 'droplet_portal_old', randomUUID(), new Date().toISOString()];
  const error = { code: 'recipe_failed', detail: `no row is like "${quoted}"` };
  const [line, report] = [{ at, stage: 'compile', text: quoted }, { rows: [{ title: quoted }] }];
  const change = { reason: 'heal', note: quoted, basedOn: id };
  const checks = { fields: { title: { always: quoted } } };
  const definition = { ...notesToolFile('https://portal.example', 'old').tool, examples: [{ title: quoted }], checks };
  const log = `${JSON.stringify(line)}\n`.repeat(2);
  const call = { tool_name: tool, version: 1, via: 'rest', error };
  const rows = {
    droplets: { id: 'portal', enabled: true },
    tools: { name: tool, droplet_id: 'portal', version: 1, problem: error, degraded_at: at },
    versions: { id, tool_name: tool, number: 1, reason: 'heal', note: quoted, definition },
    jobs: {
      id,
      kind: 'heal',
      status: 'failed',
      stage: 'compile',
      may_replace: true,
      log,
      report,
      error,
      change,
      ended_at: at,
    },
    runs: { ...call, duration_ms: 4, started_at: at },
    webhooks: { id, target: await cipher.seal({ url: 'https://hook.example/' }, placeOf('webhooks', 'target', id)) },
    logins: { id, url: 'https://portal.example/', status: 'failing', problem: { at, detail: quoted } },
    approvals: {
      ...call,
      id,
      status: 'failed',
      revision: id,
      is_destructive: false,
      fingerprint: 'f',
      request: '',
      expires_at: at,
    },
  };
  for (const [table, row] of Object.entries(rows)) {
    const places = Object.keys(row).map((_, index) => `$${index + 1}`);
    await database.query(
      `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${places.join()})`,
      Object.values(row),
    );
  }
  expect(await tablesHolding(url, quoted)).toHaveLength(6);

  const { api } = await startSecondApi(stack, { TOOLDROP_DATABASE_URL: url });
  const read = async (path: string) => (await api('GET', `/v1/${path}`)).body;
  expect(await tablesHolding(url, quoted)).toEqual([]);
  expect(await read(`jobs/${id}`)).toMatchObject({ log: [line, line], report, error });
  expect(await read(`tools/${tool}/versions/1`)).toMatchObject({ note: quoted, tool: definition });
  expect(await read(`tools/${tool}/health`)).toMatchObject({ problem: error });
  expect(await read(`approvals/${id}`)).toMatchObject({ error });
  expect(await read(`logins/${id}`)).toMatchObject({ problem: { detail: quoted } });
  expect((await read('runs')).items).toMatchObject([{ error }]);

  const stranger = await startSecondApi(stack, {
    TOOLDROP_DATABASE_URL: url,
    TOOLDROP_VAULT_KEY: randomBytes(32).toString('base64'),
  });
  expect(await stranger.rowsOf(tool)).toMatchObject({
    code: 'service_unavailable',
    detail: expect.stringMatching(/examples and checks/),
  });
  expect((await stranger.api('GET', '/v1/jobs')).body.items).toMatchObject([{ id, status: 'failed' }]);
});

it('would find a secret in each of those places', async () => {
  const portal = await portalWith();
  const planted = 'a planted & "telling" value';
  const file = notesToolFile(portal.origin, 'planted');
  const tool = await importTool(stack, { ...file, tool: { ...file.tool, summary: btoa(`x${planted}`) } });
  appendFileSync(join(stack.home, 'logs/api.log'), `${encodeURIComponent(planted)}\n`);
  expect((await readEverything(stack))(planted)).toEqual([`/v1/tools/${tool}/export`, 'table versions', 'api.log']);

  // A job's id is what a workflow does carry, as a payload.
  const { id } = await stack.build(notesBuild(portal, 'signed_out'));
  await expect.poll(async () => (await readEverything(stack))(`"${id}"`), EVENTUALLY).toContain('temporal');
});
