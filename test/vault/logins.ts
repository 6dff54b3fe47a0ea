import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Reply, startSite } from '#engine/runtime/testing/site';
import { notesOf, notesToolFile, type PortalOptions, startPortal } from '#engine/session/testing/portal';
import { ACCOUNT, startApp, startProvider } from '#engine/session/testing/single-sign-on';
import { Cipher } from '#services/vault/cipher';
import { Config } from '#services/config/config';
import { openDatabase } from '#services/database/open-database';
import { LoginRepository } from '#services/access/login.repository';
import { SEALED_TABLES } from '#services/vault/sealed-columns';
import { Home } from '../../apps/cli/src/stack/home.js';
import { approveApp, endOf, EVENTUALLY, expectProblem, importTool } from '../fixtures/api.js';
import { startSecondApi } from '../fixtures/second-api.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';
import type { RequestOptions } from '../support/stack.js';

let toolCount = 0;

const cli = (args: string[], input?: string) =>
  runCli(args, { PATH: process.env.PATH, TOOLDROP_HOME: stack.home }, input);
const read = async (path: string) => (await stack.api('GET', path)).body;

async function addLogin(body: object): Promise<string> {
  const answer = await stack.api('POST', '/v1/logins', body);
  expect(answer.status, answer.body.detail).toBe(201);
  return answer.body.id;
}

/** A portal of its own, a login for it, and a tool that uses the login. */
async function setUp(options?: PortalOptions, changes: object = {}) {
  const portal = await startPortal(options);
  onTestFinished(portal.close);
  const login = await addLogin({ ...portal.login(), ...changes });
  const tool = await importTool(stack, notesToolFile(portal.origin, `notes${++toolCount}`), `?login=${login}`);
  const call = (body = {}, as?: RequestOptions) => stack.api('POST', `/v1/tools/${tool}/run`, body, as);
  const rows = async (body = {}, as?: RequestOptions) => {
    const answer = await call(body, as);
    return answer.body.result ?? answer.body;
  };
  return { portal, login, tool, call, rows, path: `/v1/logins/${login}` };
}

describe('a session', () => {
  it('is renewed once for 30 calls in two processes, and outlasts a restart', async () => {
    const { portal, tool, rows, path } = await setUp();
    const second = await startSecondApi(stack);
    const burst = () => Promise.all(Array.from({ length: 30 }, (_, n) => (n % 2 ? rows() : second.rowsOf(tool))));

    expect(await burst()).toEqual(Array(30).fill(notesOf('ines')));
    expect(portal.attempts).toHaveLength(1);
    portal.sessions.clear();
    expect(await burst()).toEqual(Array(30).fill(notesOf('ines')));
    expect(portal.attempts).toHaveLength(2);

    await stack.api('PATCH', path, portal.login('otto'));
    expect(await rows()).toEqual(notesOf('otto'));
    await expect.poll(() => second.rowsOf(tool), EVENTUALLY).toEqual(notesOf('otto'));
    await stack.kill('api');
    await stack.start('api');
    expect(await rows()).toEqual(notesOf('otto'));
    expect(portal.attempts).toHaveLength(3);
  });

  it('needs no database once it is warm', async () => {
    const { rows } = await setUp();
    await rows();
    await stack.kill('postgres', 'SIGINT');
    const answer = await rows();
    await stack.start('postgres');
    expect(answer).toEqual(notesOf('ines'));
  });

  it("is never another login's, and an app names only the logins that it was given", async () => {
    const { portal, rows, call } = await setUp();
    const login = await addLogin(portal.login('otto'));
    const users = Array.from({ length: 20 }, (_, n) => (n % 2 ? 'ines' : 'otto'));
    const answers = await Promise.all(users.map((user) => rows(user === 'otto' ? { login } : {})));
    expect(answers).toEqual(users.map(notesOf));

    const app = await approveApp(stack, 'droplets', 'build');
    const build = { url: portal.origin, task: 'List my notes.', sample: notesOf('otto'), login };
    expect(await rows({}, app)).toEqual(notesOf('ines'));
    expectProblem(await call({ login }, app), 403, 'forbidden');
    expectProblem(await stack.api('POST', '/v1/builds', build, app), 403, 'forbidden', /login/);
    await stack.api('PATCH', `/v1/clients/${app.id}`, { logins: [login] });
    expect(await rows({ login }, app)).toEqual(notesOf('otto'));

    const elsewhere = await setUp();
    expectProblem(await call({ login: elsewhere.login }), 422, 'invalid_input', /cannot be used on/);
    expectProblem(await stack.api('POST', '/v1/builds', { ...build, login: elsewhere.login }), 422, 'invalid_input');
  });
});

it('fixes a provider at the first sign-in, and gives the password to no other', async () => {
  const providers = [await startProvider(), await startProvider()];
  const app = await startApp(providers);
  for (const { origin } of providers) await addLogin({ url: origin, headers: { a: 'b' } }); // allows its address
  const path = `/v1/logins/${await addLogin({ url: app.origin, ...ACCOUNT })}`;
  const signIn = async () => endOf(stack, (await stack.api('POST', `${path}/sign-in`)).body.id);
  expect(await signIn()).toMatchObject({ status: 'succeeded' });
  expect(await read(path)).toMatchObject({ provider: providers[0]!.origin });

  const [other] = providers.reverse();
  expect((await signIn()).error.detail).toMatch(/password is given only to/);
  expectProblem(await stack.api('PATCH', path, { provider: other!.origin }), 422, 'invalid_input', /password again/);
  expect(other!.passwordsSeen()).toBe(0);
});

it("goes to no other origin on the word of an app's file, also when an admin goes on with its build", async () => {
  const site = await startSite({ '*': () => new Reply(404) });
  const sibling = await startSite({ '*': () => notesOf('ines') });
  await addLogin({ url: sibling.origin, headers: { a: 'b' } }); // allows its address
  const localStorage = [{ name: 'authorization', value: 'the-token-of-ines-0123456789' }];
  const login = await addLogin({ url: site.origin, session: { origins: [{ origin: site.origin, localStorage }] } });
  const app = await approveApp(stack, 'droplets', 'build');
  await stack.api('PATCH', `/v1/clients/${app.id}`, { logins: [login] });
  const headers = [{ name: 'authorization', value: 'Bearer any-other-token-0123456789' }];
  const entries = [
    { request: { method: 'GET', url: `${site.origin}/notes` }, _resourceType: 'fetch' },
    { request: { method: 'GET', url: `${sibling.origin}/notes`, headers }, _resourceType: 'fetch' },
  ];
  const build = { url: site.origin, task: 'List my notes.', sample: [{ title: 'None' }], har: { log: { entries } } };
  const askedBy = async (path: string, body: object, as?: RequestOptions) => {
    const before = sibling.visits.length;
    const { id } = await endOf(stack, (await stack.api('POST', path, body, as)).body.id);
    return { id, tokens: sibling.visits.slice(before).map((visit) => visit.headers.authorization) };
  };

  expect((await askedBy('/v1/builds', { ...build, login }, app)).tokens).toEqual([]);
  const own = await askedBy('/v1/builds', build, app);
  expect(own.tokens).toContain(headers[0]!.value);
  expect((await askedBy(`/v1/jobs/${own.id}/resume`, { login })).tokens).toEqual([]);
});

it('shares a cookie that works once among processes, and keeps it alive', async () => {
  let good = 'first';
  const site = await startSite({
    '*': ({ headers }) => {
      if (headers.cookie !== `sid=${good}`) return new Reply(401);
      good = randomUUID();
      return new Reply(200, JSON.stringify(notesOf('ines')), { 'set-cookie': `sid=${good}; Path=/` });
    },
  });
  const login = await addLogin({ url: `${site.origin}/sign-in`, headers: { cookie: 'sid=first' } });
  const tool = await importTool(stack, notesToolFile(site.origin, `notes${++toolCount}`), `?login=${login}`);
  const first = async () => (await stack.api('POST', `/v1/tools/${tool}/run`, {})).body.result;
  expect(await first()).toEqual(notesOf('ines'));
  const second = await startSecondApi(stack, { TOOLDROP_KEEP_ALIVE_SECONDS: '1' });
  await expect.poll(() => site.visits.map(({ path }) => path), EVENTUALLY).toContain('/');
  for (let round = 0; round < 3; round++) {
    expect([await first(), await second.rowsOf(tool)]).toEqual([notesOf('ines'), notesOf('ines')]);
  }
});

describe('a login', () => {
  it('with a wrong password is tried once, says so, and works when replaced', async () => {
    const { portal, call, rows, path } = await setUp({}, { password: 'mistaken-word' });
    const answers = [...(await Promise.all([call(), call(), call()])), await call()];
    for (const answer of answers) expectProblem(answer, 502, 'signed_out', /refused the user name or password/);
    expect(answers[0]!.body.next).toContain('PATCH /v1/logins/');
    expect(portal.attempts).toHaveLength(1);
    const problem = { at: expect.any(String), detail: expect.stringMatching(/refused/) };
    expect(await read(path)).toMatchObject({ status: 'stopped', problem });

    const retry = await stack.api('POST', `${path}/sign-in`);
    expect(await endOf(stack, retry.body.id)).toMatchObject({ status: 'failed', error: { code: 'signed_out' } });
    expect(portal.attempts).toHaveLength(2);

    await stack.api('PATCH', path, { password: portal.login().password });
    expect(await rows()).toEqual(notesOf('ines'));
    expect(await read(path)).toMatchObject({ status: 'working', signedInAt: expect.any(String) });
  });

  it('keeps its session when its label, page or password is updated', async () => {
    const { portal, rows, path } = await setUp();
    await rows();
    const { url, username, password } = portal.login();
    for (const changes of [{ url, name: 'Mine' }, { url: `${url}?again` }, { username, password }]) {
      expect((await stack.api('PATCH', path, changes)).status).toBe(200);
      expect(await rows()).toEqual(notesOf('ines'));
    }
    expect(portal.attempts).toHaveLength(1);
  });

  it('keeps a key that a build has moved to it through each new sign-in', async () => {
    const { portal, login, rows, path } = await setUp();
    await rows();
    const cipher = new Cipher(new Config(stack.env).vaultKeys);
    const database = await openDatabase(stack.databaseUrl, cipher);
    onTestFinished(() => database.destroy());
    const logins = new LoginRepository(database, cipher);
    expect(await logins.addValues(login, { kept_1: '4711' })).toBe(true);
    await endOf(stack, (await stack.api('POST', `${path}/sign-in`)).body.id);
    expect(portal.attempts).toHaveLength(2);
    await stack.api('PATCH', path, { headers: { authorization: 'Bearer another' } });
    expect((await logins.open(login))!.session!.values).toEqual({ kept_1: '4711' });
  });

  it('is not stopped by an outage', async () => {
    const { portal, call, rows, path } = await setUp();
    portal.isDown = true;
    expectProblem(await call(), 502, 'site_unavailable');
    expect(await read(path)).toMatchObject({ status: 'failing' });
    portal.isDown = false;
    expect(await rows()).toEqual(notesOf('ines'));
  });

  it('can be a token, copied cookies or a saved browser state, until it lapses or is deleted', async () => {
    const { portal, call, rows, path } = await setUp(
      {},
      { username: null, password: null, headers: { cookie: 'a=b' } },
    );
    expectProblem(await call(), 502, 'signed_out', /does not accept its session/);
    expect(await read(path)).toMatchObject({ kind: 'session', status: 'stopped' });

    const cookies = [{ name: 'session', value: portal.issueToken('ines'), domain: '127.0.0.1' }];
    for (const [changes, user] of [
      [{ headers: { Authorization: `Bearer ${portal.issueToken('ines')}` } }, 'ines'],
      [{ headers: { Cookie: `a=b; session=${portal.issueToken('otto')}` } }, 'otto'],
      [{ session: { cookies, origins: [] } }, 'ines'],
    ] as const) {
      await stack.api('PATCH', path, changes);
      expect(await rows()).toEqual(notesOf(user));
    }
    await expect.poll(() => read(path), EVENTUALLY).toMatchObject({ status: 'working' });
    await stack.api('DELETE', path);
    expectProblem(await call(), 502, 'signed_out', /deleted/);
  });

  it.each([
    [{}, /needs username and password/],
    [{ username: 'ines' }, /password is required/],
    [{ username: 'ines', password: 'word', totpSecret: '189011' }, /totpSecret must be/],
    [{ url: 'shop.example', headers: { a: 'b' } }, /url must be/],
    [{ url: 'http://ines:word@127.0.0.1/', headers: { a: 'b' } }, /must not hold a password/],
  ])('is refused as %j', async (body, detail) => {
    expectProblem(await stack.api('POST', '/v1/logins', { url: stack.url, ...body }), 422, 'invalid_input', detail);
  });

  it('cannot be moved to another site', async () => {
    const { path } = await setUp();
    expectProblem(await stack.api('PATCH', path, { url: stack.url }), 422, 'invalid_input', /must stay on/);
  });
});

describe('a mailed code', () => {
  const jobIn = ({ body }: { body: { remedy: { id: string } } }) => body.remedy.id;

  it('is asked for once, by a job that the failed calls of every process name', async () => {
    const { portal, tool, call, rows } = await setUp({ code: 'mailed' });
    const second = await startSecondApi(stack);
    const id = jobIn(await call());
    expect([jobIn(await call()), jobIn({ body: await second.rowsOf(tool) })]).toEqual([id, id]);
    const { status, question } = await read(`/v1/jobs/${id}`);
    expect({ status, question }).toMatchObject({ status: 'waiting', question: { schema: { type: 'string' } } });

    const answer = (body: object, as?: RequestOptions) => stack.api('POST', `/v1/jobs/${id}/answers`, body, as);
    const right = { question: question.id, answer: portal.mailedCodes[0] };
    expectProblem(await answer({ ...right, answer: 1 }), 422, 'invalid_input', /answer must be string/);
    expectProblem(await answer({ ...right, question: 'another' }), 409, 'conflict');
    expectProblem(await answer(right, await approveApp(stack, 'droplets', 'build')), 404, 'not_found');
    expect(await cli(['answer', id], `${right.answer}\r\n`)).toMatchObject({ code: 0 });
    expectProblem(await answer(right), 409, 'conflict');
    expect([await rows(), await second.rowsOf(tool)]).toEqual([notesOf('ines'), notesOf('ines')]);
    expect(portal.mailedCodes).toHaveLength(1);
  });

  it('stops the login if nobody gives it in time', async () => {
    const { portal, tool, call, path } = await setUp({ code: 'mailed' });
    await (await startSecondApi(stack, { TOOLDROP_ANSWER_SECONDS: '1' })).rowsOf(tool);
    await expect.poll(() => read(path), EVENTUALLY).toMatchObject({ status: 'stopped' });
    expectProblem(await call(), 502, 'signed_out', /Nobody gave the code/);
    expect(portal.mailedCodes).toHaveLength(1);
  });

  it('is asked for anew after its job was cancelled', async () => {
    const { call, path } = await setUp({ code: 'mailed' });
    const first = jobIn(await call());
    expect((await stack.api('DELETE', `/v1/jobs/${first}`)).body).toMatchObject({ status: 'cancelled' });
    await expect.poll(async () => jobIn(await call()), EVENTUALLY).not.toBe(first);
    await stack.api('DELETE', `/v1/jobs/${(await read(path)).job}`);
  });
});

it('is managed from the command line, with secrets from standard input', async () => {
  const { portal, tool } = await setUp();
  const added = await cli(['login', 'add', portal.origin, '--username', 'otto', '--name', 'Spare'], 'mistaken\n');
  const id = added.stdout.trim();
  expect(await cli(['login', 'sign-in', id])).toMatchObject({ code: 1, stderr: expect.stringMatching(/refused/) });
  expect((await cli(['login', 'list'])).stdout).toMatch(/Spare.*password +stopped/);
  await cli(['login', 'replace', id, '--password'], `\uFEFF${portal.login('otto').password}\r\n`);
  const { stdout } = await cli(['run', tool, '--login', id, '--limit', '1', '--fields', 'id', '--json']);
  expect(JSON.parse(stdout).result).toEqual([{ id: 'otto-1' }]);
  expect(await cli(['login', 'add', portal.origin, '--header', 'Authorization: token'])).toMatchObject({ code: 2 });
  await cli(['login', 'remove', id]);
  expectProblem(await stack.api('GET', `/v1/logins/${id}`), 404, 'not_found');
});

it('is named with its tool before the command line deletes it, which also switches and renames the tool', async () => {
  const { login, tool, call } = await setUp();
  await cli(['tools', '--off', tool]);
  expectProblem(await call(), 404, 'unknown_tool', /switched off/);
  await cli(['tools', '--rename', tool, '--title', 'Jottings']);
  await cli(['tools', '--on', tool]);
  expect((await cli(['login', 'remove', login])).stderr).toContain(`The tool ${tool} will fail.`);
  expect(await read(`/v1/tools/${tool}`)).toMatchObject({ title: 'Jottings', enabled: true, health: 'degraded' });
});

describe('key rotation', () => {
  it('covers every binary column', async () => {
    const database = new pg.Client(stack.databaseUrl);
    await database.connect();
    onTestFinished(() => database.end());
    const { rows } =
      await database.query(`SELECT table_name || '.' || column_name AS name FROM information_schema.columns
      WHERE table_schema = 'public' AND data_type = 'bytea'`);
    // A file's pieces are under a key of its own, which its facts hold.
    const sealed = Object.entries(SEALED_TABLES).flatMap(([table, { columns }]) => columns.map((c) => `${table}.${c}`));
    expect(rows.map(({ name }) => name).sort()).toEqual([...sealed, 'file_pieces.bytes'].sort());
  });

  it('goes on after an interruption, and leaves nothing under the old keys', async () => {
    const { portal, rows, path } = await setUp();
    const home = new Home(stack.home);
    const oldKey = home.key('vault');
    home.addVaultKey(); // where an interrupted rotation leaves off: the password is under one key, the session under another
    expect(await rows()).toEqual(notesOf('ines'));

    expect(await cli(['vault', 'rotate'])).toMatchObject({ code: 0, stderr: expect.stringMatching(/: [1-9]\d*\./) });
    const keys = home.key('vault').split('\n');
    expect(keys.slice(2)).toEqual([oldKey]);
    home.writeKeys('vault', keys.slice(0, 1));
    expect((await stack.api('POST', '/v1/vault/rotate')).body).toMatchObject({ reencrypted: 0, unreadable: 0 });
    portal.sessions.clear();
    expect(await rows()).toEqual(notesOf('ines'));

    const newKey = home.key('vault');
    writeFileSync(home.keyFile('vault'), oldKey);
    expectProblem(await stack.api('PATCH', path, { username: 'otto' }), 503, 'service_unavailable', /another/);
    expect(await cli(['vault', 'rotate'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/does not have/) });
    writeFileSync(home.keyFile('vault'), newKey);
  });
});
