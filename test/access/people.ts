import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { type ApiError, Client, type Role, type UserDetails } from '#client';
import { EVENTUALLY, importTool } from '../fixtures/api.js';
import { type Board, boardLogin, boardToolFile } from '../fixtures/board.js';
import { callTool, connectMcp, toolNames } from '../fixtures/mcp.js';
import { runCli } from '../support/cli.js';
import type { TestStack } from '../support/stack.js';

const refused = (code: string) => ({ code }) satisfies Partial<ApiError>;
const greeting = (user: string) => [{ text: `Welcome, ${user}` }];

/** People with their roles and their own accounts, on another file's stack. */
export function people(running: () => { stack: TestStack; board: Board }): void {
  let stack: TestStack;
  let board: Board;
  let operator: Client;
  let house: string;
  let count = 0;

  beforeAll(async () => {
    ({ stack, board } = running());
    operator = new Client({ url: stack.url, key: stack.key });
    await operator.settings.change({ mcp: true });
    house = (await operator.logins.add(boardLogin(board.origin, 'house') as never)).id;
  });

  async function addPerson(name: string, role: Role = 'member', more: Partial<UserDetails> = {}) {
    const { id, key } = await operator.users.add({
      name,
      email: `${randomUUID()}@example.com`,
      roles: [role],
      ...more,
    });
    onTestFinished(() => operator.users.remove(id).catch(() => undefined));
    const api = operator.with({ key });
    const connect = async () =>
      (await api.logins.add({ ...(boardLogin(board.origin, name) as { url: string }), personal: true })).id;
    const addApp = (rights = {}) => api.apps.add({ name: `App of ${name}`, grants: ['droplets'], ...rights });
    return { id, key, api, connect, addApp };
  }

  async function addDroplet(rules = {}) {
    const id = `team${++count}`;
    const add = (kind: 'read' | 'write') => importTool(stack, boardToolFile(board.origin, kind, id), `?login=${house}`);
    const tools = { id, read: await add('read'), write: await add('write') };
    await operator.droplets.setRules(id, { actsAs: 'tool', ...rules });
    return tools;
  }

  const rowsOf = async (api: Client, tool: string, more = {}) =>
    ((await api.tools.run(tool, { input: {}, ...more })) as { result: unknown }).result;
  const ask = async (api: Client, tool: string, text: string = randomUUID(), headers = {}) =>
    api.request<{ approval: { id: string } }>('POST', `/v1/tools/${tool}/run`, { input: { text } }, { headers });

  it('opens no route to a member that does not say so', async () => {
    const member = await addPerson('mia');
    const app = await member.addApp({ grants: ['droplets', 'watch'] });
    const { paths } = await operator.request<{ paths: Record<string, object> }>('GET', '/openapi.json');
    const open: string[] = [];
    let { key } = member;
    for (const [path, operations] of Object.entries(paths)) {
      for (const method of Object.keys(operations).map((each) => each.toUpperCase())) {
        const send = (as: { key: string }) => stack.api(method, path.replace(/\{\w+\}/g, 'none'), undefined, as);
        if ((await send(app)).status !== 403) continue;
        const { status, body } = await send({ key });
        if (path === '/v1/me/key') key = body.key;
        if (status !== 403) open.push(`${method} ${path}`);
      }
    }
    // A member keeps their own apps, logins and webhook, by nearly every route that those have.
    expect(open.filter((route) => !/ \/v1\/(clients|logins|me\/webhook)/.test(route)).sort()).toEqual([
      'DELETE /v1/session',
      'GET /v1/about',
      'GET /v1/connections',
      'GET /v1/docs/{page}',
      'GET /v1/failures',
      'GET /v1/me',
      'GET /v1/oauth-requests/{id}',
      'GET /v1/runs',
      'GET /v1/runs/{id}',
      'GET /v1/settings',
      'GET /v1/standing-approvals',
      'GET /v1/statistics',
      'POST /v1/approvals/{id}',
      'POST /v1/me/key',
      'POST /v1/oauth-requests/{id}',
      'POST /v1/session',
      'POST /v1/sign-in-links',
    ]);
    await expect(member.api.users.me()).rejects.toMatchObject(refused('unauthorized'));
  });

  it("holds a member's switch, or their app's, to that member, and lets an admin switch for all", async () => {
    const { id, read } = await addDroplet();
    const [mia, noor] = [await addPerson('mia'), await addPerson('noor')];
    const mcp = await connectMcp(stack.url, await mia.addApp());
    const whoHasIt = () =>
      Promise.all(
        [mia.api, noor.api, operator].map(async (api) =>
          (await api.tools.list()).items.some(({ name }) => name === read),
        ),
      );

    await callTool(mcp, 'droplet_set_enabled', { id, enabled: false });
    expect(await whoHasIt()).toEqual([false, true, true]);
    expect(await toolNames(mcp, `droplet_${id}_`)).toEqual([]);
    await operator.droplets.setEnabled(id, false);
    await mia.api.droplets.setEnabled(id, true);
    expect(await whoHasIt()).toEqual([true, false, false]);
    expect(await rowsOf(mia.api, read)).toEqual(greeting('house'));
    await operator.droplets.setEnabled(id, false);
    expect(await whoHasIt()).toEqual([false, false, false]);
  });

  it('holds a person, and so their app, to single tools in calls, upkeep and approvals', async () => {
    const [{ read, write }, other] = [await addDroplet(), await addDroplet()];
    const held = await addPerson('hana', 'builder', { roles: ['builder', 'approver'], tools: [read, other.write] });
    const app = operator.with({ key: (await held.addApp({ tools: [read, write] })).key });
    expect((await app.tools.list()).items.map(({ name }) => name)).toEqual([read]);
    for (const attempt of [
      () => ask(app, write),
      () => held.api.tools.remove(write),
      () => held.api.versions.list(write),
    ]) {
      await expect(attempt()).rejects.toMatchObject(refused('forbidden'));
    }

    const [beyond, within] = [(await ask(operator, write)).approval.id, (await ask(operator, other.write)).approval.id];
    expect((await held.api.approvals.list()).items).toMatchObject([{ id: within, mayDecide: true }]);
    await expect(held.api.approvals.deny(beyond)).rejects.toMatchObject(refused('not_found'));
  });

  it('leads an agent to the page for a login, and there again once it has stopped', async () => {
    const { read } = await addDroplet({ actsAs: 'caller' });
    const mia = await addPerson('mia');
    const mcp = await connectMcp(stack.url, await mia.addApp());
    const connectUrl = `${stack.url}/#/connect/${encodeURIComponent(board.origin)}`;
    expect(await callTool(mcp, read)).toMatchObject({ isError: true, text: expect.stringContaining(connectUrl) });

    const login = await mia.connect();
    expect((await callTool(mcp, read)).json.result).toEqual(greeting('mia'));
    board.lapsed = 'mia';
    onTestFinished(() => void (board.lapsed = undefined));
    await expect(rowsOf(mia.api, read)).rejects.toMatchObject({ code: 'signed_out', connectUrl });
    await mia.api.logins.replace(login, boardLogin(board.origin, 'mia-anew'));
    expect(await rowsOf(mia.api, read)).toEqual(greeting('mia-anew'));
  });

  it("keeps one person's idempotency key, result and refusal from another, and from an admin", async () => {
    const { write } = await addDroplet({ actsAs: 'caller' });
    const [mia, noor] = [await addPerson('mia'), await addPerson('noor')];
    await Promise.all([mia.connect(), noor.connect()]);
    const [text, key] = [randomUUID(), { 'idempotency-key': 'the same' }];
    const [mias, noors] = [
      (await ask(mia.api, write, text, key)).approval,
      (await ask(noor.api, write, text, key)).approval,
    ];

    expect(await operator.approvals.approve(mias.id)).toMatchObject({
      result: null,
      meta: { notice: expect.any(String) },
    });
    expect((await mia.api.approvals.get(mias.id)).result).toEqual(expect.any(Object));
    expect((await mia.api.approvals.get(mias.id)).meta!.notice).toBeUndefined();
    board.mode = 'refuse';
    const told = await operator.approvals.approve(noors.id).catch((error: ApiError) => error.detail);
    expect(board.writesOf(text).map(({ user }) => user)).toEqual(['mia', 'noor']);

    const shownTo = async (api: Client) =>
      JSON.stringify([await api.approvals.list(), await api.runs.list(), await api.tools.failures()]);
    expect(await shownTo(noor.api)).toContain('The board is full');
    expect(`${told} ${JSON.stringify(await operator.approvals.get(noors.id))}`).not.toContain('The board is full');
    expect(JSON.stringify(await operator.runs.list({ tool: write }))).not.toContain('The board is full');
    expect(await shownTo(mia.api)).not.toContain('The board is full');
  });

  it("lets an admin stop a watch that runs with a personal login, but neither read nor redirect it, nor take its app's key", async () => {
    const { read } = await addDroplet({ actsAs: 'caller' });
    const mia = await addPerson('mia');
    await mia.connect();
    const { id } = await mia.api.watches.create({ tool: read, input: { topic: 'salaries' }, every: '1h' });
    await expect.poll(async () => (await mia.api.watches.get(id)).lastRun?.outcome, EVENTUALLY).toBe('baseline');
    expect(board.requests.at(-1)!.user).toBe('mia');

    const app = await mia.addApp();
    for (const attempt of [
      () => operator.watches.changes(id),
      () => operator.watches.change(id, { webhook: `${board.origin}/mine` }),
      () => operator.apps.replaceKey(app.id),
    ]) {
      await expect(attempt()).rejects.toMatchObject(refused('forbidden'));
    }
    const paused = await operator.watches.pause(id);
    expect([paused.status, paused.input]).toEqual(['paused', {}]);
  });

  it('keeps a tool that has a personal login from serving, or showing, that account to others', async () => {
    const [ada, noor] = [await addPerson('ada', 'admin'), await addPerson('noor')];
    const file = boardToolFile(board.origin, 'read', `team${++count}`);
    file.tool.examples = [{ topic: 'her secret project' }];
    const { name } = await ada.api.request<{ name: string }>('POST', '/v1/tools/import', file, {
      query: { login: await ada.connect() },
    });
    expect(await rowsOf(ada.api, name)).toEqual(greeting('ada'));
    await expect(rowsOf(operator, name)).rejects.toMatchObject(refused('login_required'));
    await noor.connect();
    expect(await rowsOf(noor.api, name)).toEqual(greeting('noor'));

    for (const route of ['test', 'heal', 'picture', 'corrections']) {
      await expect(operator.request('POST', `/v1/tools/${name}/${route}`, {})).rejects.toMatchObject(
        refused('forbidden'),
      );
    }
    const test = await ada.api.tools.test(name);
    expect(await operator.jobs.get(test.id, { wait: 30 })).toMatchObject({ isPrivate: true, log: [] });
    expect(JSON.stringify(await ada.api.versions.get(name, 1))).toContain('her secret project');
    await operator.users.remove(ada.id);
    const left = [await operator.versions.get(name, 1), await operator.droplets.export(file.droplet)];
    expect(JSON.stringify(left)).not.toContain('her secret project');
  });

  /** Reads the folder that `topic` names, by the id that it had in the tool's own account. */
  function folderToolFile() {
    const file = boardToolFile(board.origin, 'read', `team${++count}`);
    const refresh = [
      { op: 'http', url: '{{site}}/folders' },
      { op: 'map', path: '$[*]', fields: { label: '$.name', value: '$.id' } },
    ];
    const lookup = { op: 'lookup', input: 'topic', as: 'id', choices: { Inbox: 'inbox-of-house' }, refresh };
    file.tool.recipe.steps.splice(0, 1, lookup as never, { op: 'http', url: '{{site}}/messages/{{vars.id}}' });
    file.tool.examples = [{ topic: 'Inbox' }];
    return file;
  }

  it("takes the id behind a label from the caller's own account", async () => {
    const file = folderToolFile();
    const read = await importTool(stack, file, `?login=${house}`);
    await operator.droplets.setRules(file.droplet, { actsAs: 'caller' });
    const mia = await addPerson('mia');
    await mia.connect();
    await rowsOf(mia.api, read, { input: { topic: 'Inbox' } });
    expect(board.requests.at(-1)).toMatchObject({ route: 'GET /messages/inbox-of-mia', user: 'mia' });
  });

  it("sends no example of a personal tool with another's login, and believes no bare lack of rows", async () => {
    const [ada, noor] = [await addPerson('ada', 'admin'), await addPerson('noor')];
    const file = boardToolFile(board.origin, 'read', `team${++count}`);
    file.tool.recipe.steps[0] = { op: 'http', url: '{{site}}/{{input.topic}}' };
    file.tool.examples = [{ topic: 'her-merger' }];
    const { name } = await ada.api.request<{ name: string }>('POST', '/v1/tools/import', file, {
      query: { login: await ada.connect() },
    });
    await Promise.all([ada.api.tools.pin(name), noor.connect()]);
    board.texts = [];
    onTestFinished(() => void (board.texts = undefined));
    await expect(rowsOf(noor.api, name, { input: { topic: 'his-plans' } })).rejects.toMatchObject(
      refused('recipe_failed'),
    );
    const asked = board.requests.flatMap(({ route, user }) => (user === 'noor' ? route : []));
    expect(asked).toContain('GET /his-plans');
    expect(asked).not.toContain('GET /her-merger');
  });

  it('reads back a write only with a tool that its caller may call', async () => {
    const { id, write } = await addDroplet();
    const file = { ...boardToolFile(board.origin, 'read', id), name: 'witness' };
    file.tool.recipe.steps[0] = { op: 'http', url: '{{site}}/witness' };
    const witness = await importTool(stack, file, `?login=${house}`);
    const isReadBack = async ({ api }: { api: Client }) => {
      const { approval } = await ask(api, write);
      const before = board.requests.length;
      await api.request('POST', `/v1/approvals/${approval.id}`, { decision: 'approve' });
      return board.requests.slice(before).some(({ route }) => route === 'GET /witness');
    };
    const mia = await addPerson('mia', 'member', { tools: [write, witness] });
    expect(await isReadBack(mia)).toBe(true);
    expect(await isReadBack(await addPerson('hana', 'member', { tools: [write] }))).toBe(false);
    await operator.request('PATCH', `/v1/tools/${witness}`, { enabled: false });
    expect(await isReadBack(mia)).toBe(false);
  });

  it("keeps a personal call's input and error out of the heal that it starts", async () => {
    const file = boardToolFile(board.origin, 'read', `team${++count}`);
    file.tool.recipe.steps[0] = { op: 'http', url: '{{site}}/{{input.topic}}' };
    file.tool.examples = [{ topic: 'messages' }];
    const read = await importTool(stack, file, `?login=${house}`);
    await operator.droplets.setRules(file.droplet, { actsAs: 'caller' });
    const mia = await addPerson('mia');
    await mia.connect();
    await expect(rowsOf(mia.api, read, { input: { topic: 'garbled-salaries' } })).rejects.toMatchObject(
      refused('recipe_failed'),
    );

    const health = await operator.tools.health(read);
    expect(health.lastHeal!.endedAt).toBeDefined();
    expect(JSON.stringify([health, await operator.tools.failures()])).not.toContain('salaries');
    const askers = board.requests.flatMap(({ route, user }) => (route.includes('salaries') ? user : []));
    expect(new Set(askers)).toEqual(new Set(['mia']));
  });

  it("takes no row of a builder's own account into a shared correction", async () => {
    const { read } = await addDroplet({ actsAs: 'caller' });
    const bea = await addPerson('bea', 'builder');
    await bea.connect();
    const correcting = bea.api.request('POST', `/v1/tools/${read}/corrections`, {
      input: {},
      notRows: greeting('bea'),
    });
    await expect(correcting).rejects.toMatchObject({ detail: expect.stringMatching(/your own account/) });
  });

  it("lets no standing approval of one's own pass for a second pair of eyes", async () => {
    const { write } = await addDroplet({ approver: 'other' });
    const mia = await addPerson('mia');
    await operator.standingApprovals.give({ tool: write });
    expect(await ask(operator, write)).toMatchObject({ approval: { status: 'pending', mayDecide: false } });
    expect(await ask(mia.api, write)).toHaveProperty('result');
  });

  it('adds a person from the command line, and exports what they did after they are gone', async () => {
    const cli = async (args: string[]) => {
      const { code, stdout, stderr } = await runCli(args, {
        ...stack.env,
        TOOLDROP_URL: stack.url,
        TOOLDROP_API_KEY: stack.key,
      });
      expect(code, stderr).toBe(0);
      return stdout;
    };
    const added = JSON.parse(
      await cli(['users', 'add', '=Zoë, "Z"', 'Zoe@Example.com', '--roles', 'approver', '--json']),
    );
    const zoe = operator.with({ key: added.key });
    const twin = operator.users.add({ name: 'Twin', email: 'zoe@example.com', roles: [] });
    await expect(twin).rejects.toMatchObject(refused('conflict'));
    const { approval } = await ask(operator, (await addDroplet()).write);
    await zoe.approvals.deny(approval.id);
    await operator.users.remove(added.id);
    expect((await operator.approvals.get(approval.id)).decidedBy).toEqual({ id: added.id, name: added.name });

    const file = join(stack.home, 'audit.csv');
    await cli(['audit', 'export', file, '--user', added.id]);
    expect(readFileSync(file, 'utf8').split('\r\n')).toEqual([
      'id,time,type,actor,user,userName,client,clientName,data',
      expect.stringContaining(`,approval.denied,user,${added.id},"'=Zoë, ""Z""",,,`),
      '',
    ]);
    expect(await operator.audit.export('jsonl', { user: added.id, until: '2020-01-01T00:00:00Z' })).toBe('');
  });
}
