import { DataSource } from 'typeorm';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { RevokedClients } from '#services/database/migrations/revoked-clients';
import { approveApp, EVENTUALLY, expectProblem, importTool } from '../fixtures/api.js';
import { type Board, boardLogin, boardToolFile, startBoard } from '../fixtures/board.js';
import { readEverything } from '../fixtures/leaks.js';
import { stack } from '../support/shared-stack.js';
import type { RequestOptions } from '../support/stack.js';

let board: Board;

beforeAll(async () => void (board = await startBoard()));
afterAll(() => board?.close());

const read = async (path: string, as?: RequestOptions) => (await stack.api('GET', path, undefined, as)).body;
const setRights = (id: string, rights: object) => stack.api('PATCH', `/v1/clients/${id}`, rights);
const typesOf = async (query: string) =>
  (await read(`/v1/audit?${query}`)).items.map(({ type }: { type: string }) => type).reverse();

describe('an unknown app', () => {
  const ask = (body: object = { name: 'Desk' }, headers = {}) =>
    stack.api('POST', '/v1/client-requests', body, { key: null, headers });
  const collect = ({ id, token }: { id: string; token: string | null }) =>
    stack.api('POST', `/v1/client-requests/${id}/key`, undefined, { key: token });
  const decide = (id: string, body: object) => stack.api('POST', `/v1/client-requests/${id}`, body);

  it('can ask only while MCP is on, in plain words, and not from a web page', async () => {
    expectProblem(await ask(), 403, 'forbidden', /switched off/);
    await stack.api('PATCH', '/v1/settings', { mcp: true });
    expectProblem(await ask(undefined, { origin: 'https://example.com' }), 403, 'forbidden', /pages/);
    expectProblem(await ask({ name: 'Desk\u202e' }), 422, 'invalid_input', /control characters/);
    expect(await read('/v1/client-requests')).toEqual({ items: [] });
  });

  it('waits for the operator, and then collects its key once', async () => {
    await stack.api('PUT', '/v1/webhook', { url: `${board.origin}/hook` });
    const { body: request } = await ask({ name: 'Desk', grants: ['droplets', 'delete'], reason: 'To tidy up.' });
    expect(await collect(request)).toMatchObject({ status: 202, body: { status: 'pending' } });
    expectProblem(await stack.api('GET', '/v1/tools', undefined, { key: request.token }), 401, 'unauthorized');
    expect((await read('/v1/client-requests?status=pending')).items).toEqual([{ ...request, token: undefined }]);
    await expect
      .poll(() => board.requests.map(({ body }) => JSON.parse(body)), EVENTUALLY)
      .toMatchObject([{ type: 'client.requested', data: { request: request.id, name: 'Desk' } }]);
    await stack.api('DELETE', '/v1/webhook');

    await decide(request.id, { decision: 'approve' });
    expectProblem(await decide(request.id, { decision: 'approve' }), 409, 'conflict');
    for (const token of [null, stack.key]) expectProblem(await collect({ ...request, token }), 401, 'unauthorized');
    const answers = await Promise.all([collect(request), collect(request)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);

    const app = answers.find(({ status }) => status === 200)!.body;
    expect((await read('/v1/clients')).items).toMatchObject([{ id: app.id, name: 'Desk', grants: ['droplets'] }]);
    expect(await read('/v1/tools', app)).toHaveProperty('items');
    expect(await typesOf(`client=${app.id}`)).toEqual(['client.approved', 'client.key_collected']);
    expect([app.key, request.token].flatMap(await readEverything(stack))).toEqual([]);
  });

  it('gets no key when it is denied, or revoked before it collects', async () => {
    const [{ body: denied }, { body: revoked }] = [await ask(), await ask()];
    await decide(denied.id, { decision: 'deny' });
    expectProblem(await collect(denied), 403, 'forbidden', /denied/);
    expectProblem(await decide(denied.id, { decision: 'approve' }), 409, 'conflict');

    const { client } = (await decide(revoked.id, { decision: 'approve', grants: ['droplets', 'watch'] })).body;
    expect((await read(`/v1/clients/${client}`)).grants).toEqual(['droplets', 'watch']);
    await stack.api('DELETE', `/v1/clients/${client}`);
    expectProblem(await collect(revoked), 403, 'forbidden', /revoked/);
  });

  it('is told to slow down', async () => {
    const apis = stack.urls.length; // each counts for itself
    const answers = await Promise.all(Array.from({ length: 30 * apis }, () => ask()));
    const limited = answers.find(({ headers }) => headers.has('retry-after'))!;
    expectProblem(limited, 429, 'rate_limited');
    expect(answers.filter(({ status }) => status === 202).length).toBeLessThanOrEqual(10 * apis);
  });
});

describe('an approved app', () => {
  it('keeps its name once revoked, also if an earlier release revoked it', async () => {
    const app = await approveApp(stack, 'droplets');
    await stack.api('DELETE', `/v1/clients/${app.id}`);
    const named = expect.objectContaining({ id: app.id, name: 'Test app' });
    expect((await read('/v1/revoked-clients')).items).toContainEqual(named);

    const database = await new DataSource({ type: 'postgres', url: stack.databaseUrl }).initialize();
    onTestFinished(() => database.destroy());
    await database.transaction(async ({ queryRunner }) => {
      await new RevokedClients().down(queryRunner!);
      await new RevokedClients().up(queryRunner!);
    });
    expect((await read('/v1/revoked-clients')).items).toContainEqual(named);
  });

  it('keeps its rights when its key is replaced, and all of it is audited', async () => {
    const app = await approveApp(stack, 'droplets');
    await setRights(app.id, { grants: ['droplets', 'watch'] });
    const { body: rekeyed } = await stack.api('POST', `/v1/clients/${app.id}/key`);
    expect(await read('/v1/tools', app)).toMatchObject({ code: 'unauthorized' });
    expect(await read('/v1/tools', rekeyed)).toHaveProperty('items');
    await stack.api('DELETE', `/v1/clients/${app.id}`);

    const types = ['approved', 'changed', 'key_replaced', 'revoked'].map((type) => `client.${type}`);
    expect(await typesOf(`client=${app.id}`)).toEqual(types);
    const first = await read(`/v1/audit?client=${app.id}&limit=2`);
    const [changed] = (await read(`/v1/audit?client=${app.id}&cursor=${first.next}`)).items;
    expect(await read(`/v1/audit/${changed.id}`)).toMatchObject({
      clientName: 'Test app',
      data: {
        grants: ['droplets', 'watch'],
        before: { grants: ['droplets'] },
        after: { grants: ['droplets', 'watch'] },
      },
    });
  });

  it('held to droplets neither sees, switches nor builds into another, until the hold is lifted', async () => {
    for (const droplet of ['mine', 'theirs']) await importTool(stack, boardToolFile(board.origin, 'read', droplet));
    const app = await approveApp(stack, 'droplets', 'build');
    expectProblem(await setRights(app.id, { droplets: ['Not an id'] }), 422, 'invalid_input');
    expectProblem(await setRights(app.id, { droplets: 'mine' }), 422, 'invalid_input');
    await setRights(app.id, { droplets: ['mine'] });

    for (const path of ['/v1/droplets', '/v1/tools']) {
      expect(JSON.stringify(await read(path, app))).toMatch(/^(?!.*theirs).*mine/);
    }
    const build = { url: board.origin, task: 'List the messages.', sample: [{ text: 'Welcome' }] };
    for (const [method, path, body] of [
      ['GET', '/v1/droplets/theirs'],
      ['GET', '/v1/droplets/absent'],
      ['GET', '/v1/tools/droplet_theirs_read'],
      ['PATCH', '/v1/droplets/theirs', { enabled: false }],
      ['POST', '/v1/builds', { ...build, droplet: 'theirs' }],
      ['POST', '/v1/builds', build],
    ] as const) {
      expectProblem(await stack.api(method, path, body, app), 403, 'forbidden', /held to these droplets: mine/);
    }
    expect((await setRights(app.id, { droplets: 'all' })).body.droplets).toBe('all');
    expect(await read('/v1/droplets/theirs', app)).toMatchObject({ enabled: true });
  });

  it('cannot reach a private site once the operator has closed it', async () => {
    const tool = await importTool(stack, boardToolFile(board.origin, 'read', 'closed'));
    const app = await approveApp(stack, 'droplets', 'build');
    const site = (await read('/v1/sites')).items.find(({ origin }: { origin: string }) => origin === board.origin);
    await stack.api('PATCH', `/v1/sites/${site.id}`, { isAllowed: false });
    const seen = board.requests.length;
    const build = { url: board.origin, task: 'List the messages.' };
    expectProblem(await stack.api('POST', '/v1/builds', build, app), 403, 'forbidden', /loopback/);
    expectProblem(await stack.api('POST', `/v1/tools/${tool}/run`, {}, app), 403, 'forbidden', /loopback/);
    expect(board.requests).toHaveLength(seen);
    await stack.api('PATCH', `/v1/sites/${site.id}`, { isAllowed: true });
    expect((await stack.api('POST', `/v1/tools/${tool}/run`, {}, app)).status).toBe(200);
  });

  it("uses a tool's own login, unless it is held to its own", async () => {
    const addLogin = async (user: string) =>
      (await stack.api('POST', '/v1/logins', boardLogin(board.origin, user))).body.id;
    const [ines, otto] = [await addLogin('ines'), await addLogin('otto')];
    const tool = await importTool(stack, boardToolFile(board.origin, 'read', 'private'), `?login=${ines}`);
    const app = await approveApp(stack, 'droplets');
    const greeting = async (login?: string) => {
      const { body } = await stack.api('POST', `/v1/tools/${tool}/run`, { login }, app);
      return body.result?.[0].text ?? body.code;
    };
    const outcomes = async (rights: object) => {
      await setRights(app.id, rights);
      const isListed = JSON.stringify(await read('/v1/tools', app)).includes(tool);
      return [isListed, await greeting(), await greeting(ines), await greeting(otto)];
    };
    const [asInes, asOtto, no] = ['Welcome, ines', 'Welcome, otto', 'forbidden'];
    expect(await outcomes({})).toEqual([true, asInes, asInes, no]);
    expect(await outcomes({ isHeldToLogins: true })).toEqual([false, no, no, no]);
    expect(await outcomes({ logins: [otto] })).toEqual([true, no, no, asOtto]);
    expect(await outcomes({ logins: [ines] })).toEqual([true, asInes, asInes, no]);
  });
});

it('audits a change with its values before and after, and without a secret', async () => {
  const latest = async (type: string) => (await read(`/v1/audit?type=${type}`)).items[0].data;
  const tool = await importTool(stack, boardToolFile(board.origin, 'read', 'audited'));
  const order = { tool, input: { topic: 'secret-1' }, every: '1d', webhook: `${board.origin}/secret-2` };
  const { id } = (await stack.api('POST', '/v1/watches', order)).body;
  await stack.api('PATCH', `/v1/watches/${id}`, { input: { topic: 'secret-3' }, every: '2h' });
  await stack.api('DELETE', `/v1/watches/${id}`);
  const { before, after, changed } = await latest('watch.changed');
  expect([before, after]).toEqual([{ schedule: 'every 1d' }, { schedule: 'every 2h' }]);
  expect(changed).toContain('input');

  await stack.api('PATCH', '/v1/droplets/audited', { enabled: false });
  expect(await latest('droplet.switched')).toMatchObject({ before: { enabled: true }, after: { enabled: false } });
  const login = (await stack.api('POST', '/v1/logins', boardLogin(board.origin, 'secret-4'))).body.id;
  await stack.api('PATCH', `/v1/logins/${login}`, { headers: { authorization: 'secret-5' } });
  expect((await latest('login.replaced')).changed).toEqual(['headers']);
  expect(JSON.stringify(await read('/v1/audit?limit=500'))).not.toMatch(/secret-\d|keyHash/);
});
