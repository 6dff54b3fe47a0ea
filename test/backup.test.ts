import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { Home } from '../apps/cli/src/stack/home.js';
import { temporaryEnvironment } from '../apps/cli/src/stack/temporary.js';
import { approveApp, expectProblem, importTool } from './fixtures/api.js';
import { type Board, boardLogin, boardToolFile, startBoard } from './fixtures/board.js';
import { connectMcp } from './fixtures/mcp.js';
import { startModule } from './fixtures/modules.js';
import { startSecondApi } from './fixtures/second-api.js';
import { until, watchNursery } from './fixtures/watching.js';
import { runCli } from './support/cli.js';
import { type RequestOptions, startTestStack, type TestStack } from './support/stack.js';

const NOTES = `export default offering({
  keep: (_, { storage }) => storage.set('note', 'kept').then(() => ({})),
  recall: async (_, { storage }) => ({ note: await storage.get('note') }),
});`;

const folder = mkdtempSync(join(tmpdir(), 'tooldrop-backup-'));
const [file, fileWithKeys] = [join(folder, 'first.tar.gz'), join(folder, 'second.tar.gz')];
const newHome = join(folder, 'new-home');

let first: TestStack;
let restored: TestStack;
let board: Board;
let before: Awaited<ReturnType<typeof fill>>;

const run = (stack: TestStack, tool: string, input: object = {}, options?: RequestOptions) =>
  stack.api('POST', `/v1/tools/${tool}/run`, { input }, options);
const approve = (stack: TestStack, id: string) => stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' });
const keyed = (key: string) => ({ headers: { 'idempotency-key': key } });
const vaultKeyOf = (home: string) => join(home, 'keys/vault.key');

async function cli(home: string, args: string[], settings: object = {}) {
  return runCli(args, { ...(await temporaryEnvironment(process.env, home)), ...settings });
}

async function expectDone(...given: Parameters<typeof cli>) {
  const { code, stderr } = await cli(...given);
  expect(code, stderr).toBe(0);
  return stderr;
}

async function expectRefusal(message: RegExp, ...given: Parameters<typeof cli>) {
  expect(await cli(...given)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
}

async function query(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** Something of every kind, with a job and an approval open. */
async function fill(stack: TestStack) {
  const login = (await stack.api('POST', '/v1/logins', boardLogin(board.origin, 'ada'))).body.id;
  await importTool(stack, boardToolFile(board.origin, 'read'));
  const reads = await importTool(stack, boardToolFile(board.origin, 'read'), `?replace=true&login=${login}`);
  const writes = await importTool(stack, boardToolFile(board.origin, 'write'));
  const trusted = await importTool(stack, boardToolFile(board.origin, 'write', 'trusted'));
  expect((await stack.api('POST', '/v1/standing-approvals', { tool: trusted })).status).toBe(201);
  const [app, watching] = await Promise.all([approveApp(stack, 'droplets'), watchNursery(stack)]);
  const person = (await stack.api('POST', '/v1/users', { name: 'Mia', email: 'mia@example.com', roles: ['admin'] }))
    .body;
  const herApp = (await stack.api('POST', '/v1/clients', { name: 'Hers', grants: ['droplets'] }, person)).body;
  await startModule(stack, 'notes', NOTES);
  await startModule(stack, 'agreed', NOTES, { permissions: { programs: true } });
  symlinkSync('index.mjs', join(stack.home, 'droplets/notes/linked.mjs'));
  symlinkSync(folder, join(stack.home, 'droplets/notes/elsewhere'));
  await run(stack, 'droplet_notes_keep');
  const approval = (await run(stack, writes, { text: 'Once' }, keyed('once'))).body.approval.id;
  await stack.kill('worker');
  const job = (await stack.api('POST', `/v1/tools/${reads}/test`)).body.id;
  return { login, reads, writes, trusted, app, person, herApp, approval, job, ...watching };
}

beforeAll(async () => {
  [first, board] = await Promise.all([startTestStack({}, false), startBoard()]);
  before = await fill(first);
});

afterAll(async () => {
  await Promise.all([first?.stop(), restored?.stop(), board?.close()]);
  rmSync(folder, { recursive: true, force: true });
});

it('backs a running stack up to a private file that holds no key and no secret', async () => {
  const said = await expectDone(first.home, ['backup', file]);
  expect(said).toContain((await first.api('GET', '/v1/vault')).body.keyId);
  expect(said).toMatch(/Left out .*elsewhere/);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const contents = gunzipSync(readFileSync(file)).toString('latin1');
  const secrets = [readFileSync(vaultKeyOf(first.home), 'utf8').trim(), first.key, before.app.key, 'token-of-ada'];
  expect(contents).toContain(before.reads);
  expect(secrets.filter((secret) => contents.includes(secret))).toEqual([]);

  // What the backup knows nothing of.
  expect((await approve(first, before.approval)).status).toBe(200);
  expect((await run(first, before.trusted, { text: 'Later' }, keyed('later'))).status).toBe(200);
});

it('restores into a new home only with the vault key, and over no data unasked', async () => {
  await Promise.all([
    expectRefusal(/needs its vault key/, newHome, ['restore', file]),
    expectRefusal(/already running/, first.home, ['restore', file, '--replace']),
    expectRefusal(/exists already/, first.home, ['backup', file]),
  ]);
  expect(existsSync(join(newHome, 'postgres'))).toBe(false);
  // The home's file opens a backup from any number of rotations ago.
  for (let count = 0; count < 2; count++)
    await expectDone(first.home, ['vault', 'rotate'], { TOOLDROP_URL: first.url, TOOLDROP_API_KEY: first.key });
  await expectDone(newHome, ['restore', file, '--vault-key', vaultKeyOf(first.home)]);
  await expectRefusal(/holds data/, newHome, ['restore', file]);
});

it('serves no app and uses no login there until the operator has confirmed it', async () => {
  before.site.rows[0]!.price = 1;
  restored = await startTestStack({ TOOLDROP_HOME: newHome }, false);
  const { reads, app, login } = before;
  const confirm = (...args: string[]) =>
    expectDone(newHome, args, { TOOLDROP_URL: restored.url, TOOLDROP_API_KEY: restored.key });
  const asked = board.requests.length;
  await restored.api('PATCH', `/v1/clients/${app.id}`, { grants: ['droplets'] });
  expectProblem(await run(restored, reads, {}, app), 403, 'forbidden', /paused/);
  await expect(connectMcp(restored.url, app)).rejects.toThrow(/paused/);
  expectProblem(await restored.api('POST', `/v1/clients/${app.id}/confirm`, undefined, app), 403, 'forbidden');
  await confirm('clients', 'confirm', app.id);
  expect((await run(restored, reads, {}, app)).body).toMatchObject({
    code: 'signed_out',
    detail: expect.stringMatching(/paused/),
  });
  expect(board.requests).toHaveLength(asked);
  await confirm('login', 'confirm', login);
});

it('lets no person in there, an admin and their apps neither, until they are confirmed', async () => {
  const { reads, person, herApp } = before;
  const confirming = `/v1/users/${person.id}/confirm`;
  expectProblem(await restored.api('POST', confirming, undefined, person), 403, 'forbidden', /person is paused/);
  await restored.api('POST', `/v1/clients/${herApp.id}/confirm`);
  expectProblem(await run(restored, reads, {}, herApp), 403, 'forbidden', /app's person is paused/);
  await restored.api('POST', confirming);
  for (const caller of [person, herApp]) expect((await run(restored, reads, {}, caller)).status).toBe(200);
});

it('serves its tools, logins, apps and modules from there', async () => {
  const { reads, app } = before;
  expect((await run(restored, reads, {}, app)).body).toMatchObject({ result: [{ text: 'Welcome, ada' }] });
  expect((await restored.api('GET', `/v1/tools/${reads}/versions`)).body.items).toHaveLength(2);
  expect((await run(restored, 'droplet_notes_recall')).body.result).toEqual({ note: 'kept' });
  expect(readdirSync(join(newHome, 'droplets/notes')).sort()).toEqual(['droplet.json', 'index.mjs', 'linked.mjs']);
});

it("runs no module on the backup's word that its permissions were agreed to", async () => {
  expect((await run(restored, 'droplet_agreed_keep')).status).toBeGreaterThanOrEqual(400);
  expect((await restored.api('GET', '/v1/droplets/agreed')).body.asksTo).toHaveLength(1);
  await restored.api('PATCH', '/v1/droplets/agreed', { enabled: true, permissions: { programs: true } });
  expect((await run(restored, 'droplet_agreed_keep')).status).toBe(200);
});

it('is another installation than its original, with queues and schedules of its own', async () => {
  const [original, copy] = await Promise.all(
    [first, restored].map(async (stack) => ({
      id: (await query(stack.databaseUrl, 'SELECT id FROM installation'))[0].id,
      schedule: (await stack.api('GET', `/v1/watches/${before.watch.id}/schedule`)).body.url.split('/').at(-1),
    })),
  );
  expect(copy!.id).not.toBe(original!.id);
  expect(copy!.schedule).toContain(copy!.id);
});

it('ends the job that was running, and sends no write a second time', async () => {
  expect((await restored.api('GET', `/v1/jobs/${before.job}`)).body).toMatchObject({
    status: 'failed',
    error: { detail: expect.stringMatching(/restored from a backup/) },
  });
  expectProblem(await approve(restored, before.approval), 409, 'conflict', /unknown/);
  expectProblem(await run(restored, before.writes, { text: 'Once' }, keyed('once')), 502, 'outcome_unknown');
  expect((await run(restored, before.trusted, { text: 'Later' }, keyed('later'))).status).toBe(202);
  expect([board.writesOf('Once').length, board.writesOf('Later').length]).toEqual([1, 1]);
  expect((await restored.api('GET', '/v1/audit?type=backup.restored')).body.items).toMatchObject([
    { data: { approvals: 1, standingApprovals: 1, jobs: 1, apps: 2, users: 1, logins: 1 } },
  ]);
});

it('runs its watches again on a new Temporal, from their baselines', async () => {
  const { receiver, watch } = before;
  await until(() =>
    expect(receiver.events(watch.secret)).toMatchObject([{ data: { updated: [{ after: { price: 1 } }] } }]),
  );
});

it('backs an outside database up with its keys, and restores it into another that nobody uses', async () => {
  const url = Object.assign(new URL(first.databaseUrl), { pathname: '/outside' }).href;
  const [home, outside] = [join(folder, 'outside-home'), { TOOLDROP_DATABASE_URL: url }];
  const source = { TOOLDROP_DATABASE_URL: first.databaseUrl };
  await query(first.databaseUrl, 'CREATE DATABASE outside');
  await expectDone(first.home, ['backup', fileWithKeys, '--with-keys'], source);
  await Promise.all([
    expectRefusal(/in use/, join(folder, 'unused-home'), ['restore', fileWithKeys, '--replace'], source),
    expectDone(home, ['restore', fileWithKeys], outside),
  ]);
  expect(readFileSync(vaultKeyOf(home))).toEqual(readFileSync(vaultKeyOf(first.home)));
  expect(readFileSync(join(home, 'keys/operator.key'), 'utf8').trim()).toBe(first.key);
  expect(await query(url, 'SELECT FROM approvals')).toHaveLength(2);

  await expectRefusal(/DATABASE_URL holds data/, join(folder, 'unused-home'), ['restore', fileWithKeys], outside);
  expect(await expectDone(home, ['restore', file, '--replace'], outside)).toMatch(/held before is in/);
  expect(await query(url, 'SELECT FROM approvals, restored_from_backup')).toEqual([]);
  expect(await query(url, 'SELECT FROM approvals')).toHaveLength(1);
});

it("restores without the vault's key, gives up what that encrypted, and keeps the home's operator key", async () => {
  const url = Object.assign(new URL(first.databaseUrl), { pathname: '/keyless' }).href;
  const home = new Home(join(folder, 'keyless-home'));
  const [operatorKey, vaultKey] = [home.key('operator'), home.key('vault')];
  const settings = { TOOLDROP_DATABASE_URL: url, TOOLDROP_VAULT_KEY: vaultKey };
  await query(first.databaseUrl, 'CREATE DATABASE keyless');
  const said = await expectDone(home.path, ['restore', fileWithKeys, '--without-vault-key'], settings);
  expect(said).toContain('must be made again');
  expect([home.key('operator'), home.key('vault')]).toEqual([operatorKey, vaultKey]);

  const { api } = await startSecondApi(first, { ...settings, TOOLDROP_VAULT_KEY_FILE: '', TOOLDROP_HOME: home.path });
  expect((await api('GET', `/v1/tools/${before.reads}/versions`)).body.items).toHaveLength(2);
  const plants = await api('POST', `/v1/tools/${before.tool}/run`, { input: { q: 'Plant' } });
  expect(plants.body.result).toEqual(before.site.rows);
  await api('POST', `/v1/logins/${before.login}/confirm`);
  expect((await api('POST', `/v1/tools/${before.reads}/run`, { input: {} })).body.detail).toMatch(/VAULT_KEY/);
  expect((await api('DELETE', `/v1/logins/${before.login}`)).status).toBe(204);
});
