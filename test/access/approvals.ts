import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MAX_PENDING_PER_APP } from '#services/approvals/approval-requests';
import { Home } from '../../apps/cli/src/stack/home.js';
import { people } from './people.js';
import { approveApp, EVENTUALLY, expectProblem, importTool } from '../fixtures/api.js';
import { type Board, boardLogin, boardToolFile, startBoard } from '../fixtures/board.js';
import { readEverything } from '../fixtures/leaks.js';
import { callTool, connectMcp } from '../fixtures/mcp.js';
import { startSecondApi } from '../fixtures/second-api.js';
import { runCli } from '../support/cli.js';
import { stack } from '../support/shared-stack.js';
import type { RequestOptions } from '../support/stack.js';

let board: Board;
let tool: string;
let dropletCount = 0;

beforeAll(async () => {
  board = await startBoard();
  tool = await importTool(stack, boardToolFile(board.origin, 'write'));
});
afterEach(() => void (board.mode = 'accept'));
afterAll(() => board?.close());

const read = async (path: string, as?: RequestOptions) => (await stack.api('GET', path, undefined, as)).body;
const statusOf = async (id: string) => (await read(`/v1/approvals/${id}`)).status;
const newKey = () => ({ headers: { 'idempotency-key': randomUUID() } });
const run = (text: string, as?: RequestOptions, name = tool, login?: string) =>
  stack.api('POST', `/v1/tools/${name}/run`, { input: { text }, login }, as);
const decide = (id: string, decision = 'approve', api = stack.api) => api('POST', `/v1/approvals/${id}`, { decision });
const addLogin = async (user: string) =>
  (await stack.api('POST', '/v1/logins', boardLogin(board.origin, user))).body.id;
const untilArrived = (text: string) => expect.poll(() => board.writesOf(text).length, EVENTUALLY).toBe(1);

async function ask(as?: RequestOptions, name = tool, login?: string) {
  const text = randomUUID();
  const { status, body } = await run(text, as, name, login);
  expect(status, body.detail).toBe(202);
  return { text, id: body.approval.id as string };
}

/** A write tool in a droplet of its own, for a test that changes it. */
async function ownTool(query = '') {
  const file = boardToolFile(board.origin, 'write', `board${++dropletCount}`);
  return { file, name: await importTool(stack, file, query) };
}

function hold(route: string) {
  const release = board.hold(route);
  onTestFinished(release);
  return release;
}

describe('a write', () => {
  it('is previewed, announced, sent once on approval, and audited', async () => {
    await stack.api('PUT', '/v1/webhook', { url: `${board.origin}/hook` });
    onTestFinished(async () => void (await stack.api('DELETE', '/v1/webhook')));
    const app = await approveApp(stack, 'droplets');
    const { id, text } = await ask(app);
    expect(await read(`/v1/approvals/${id}`, app)).toMatchObject({
      status: 'pending',
      advice: expect.stringMatching(/Wait/),
      client: { id: app.id, name: 'Test app' },
      preview: { method: 'POST', url: `${board.origin}/messages`, body: { text } },
    });
    const notices = () => board.requests.flatMap(({ route, body }) => (route === 'POST /hook' ? JSON.parse(body) : []));
    await expect.poll(notices, EVENTUALLY).toMatchObject([{ type: 'approval.pending', data: { approval: id, tool } }]);
    expect(board.requests).toHaveLength(1);

    const waiting = read(`/v1/approvals/${id}?wait=60`, app);
    const { body: answer } = await decide(id);
    expect(answer).toMatchObject({ result: { id: expect.any(String) }, meta: { version: 1 } });
    expect(await waiting).toMatchObject({ status: 'succeeded', ...answer });
    for (const decision of ['approve', 'deny']) expectProblem(await decide(id, decision), 409, 'conflict', /succeeded/);
    expect(board.writesOf(text)).toMatchObject([{ body: JSON.stringify({ text }) }]);
    expect((await read(`/v1/audit?client=${app.id}`)).items).toMatchObject([
      { type: 'write.succeeded', data: { approval: id, tool, version: 1 } },
      { type: 'approval.approved', actor: 'operator' },
      { type: 'approval.requested', actor: 'app' },
      { type: 'client.approved' },
    ]);
  });

  it('is never sent once denied, and asks nobody about a bad input', async () => {
    const key = newKey();
    const { id, text } = await ask(key);
    expect(await decide(id, 'deny')).toMatchObject({ status: 200, body: { status: 'denied' } });
    expectProblem(await decide(id), 409, 'conflict', /denied/);
    expect((await run(text, key)).body.approval).toMatchObject({ id, status: 'denied' });
    expect(board.writesOf(text)).toEqual([]);

    expectProblem(await stack.api('POST', `/v1/tools/${tool}/run`, {}), 422, 'invalid_input', /text is required/);
    expectProblem(await run(text, {}, tool, 'nobody'), 422, 'invalid_input', /no login/);
    expectProblem(await run(text, { headers: { 'idempotency-key': 'k'.repeat(256) } }), 422, 'invalid_input');
    expect((await read('/v1/approvals')).items[0].id).toBe(id);
  });

  it('tells its caller why it was denied, and keeps the reason encrypted', async () => {
    const as = { ...(await approveApp(stack, 'droplets')), ...newKey() };
    const { id, text } = await ask(as);
    const reason = `Not before ${randomUUID()}`;
    const approving = await stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve', reason });
    expectProblem(approving, 422, 'invalid_input', /reason/);
    const env = { ...process.env, TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: stack.key };
    expect((await runCli(['approvals', 'deny', id, '--reason', reason], env)).code).toBe(0);

    const told = { status: 'denied', reason, advice: expect.stringContaining(reason) };
    expect((await run(text, as)).body.approval).toMatchObject(told);
    expect((await runCli(['approvals', '--status', 'decided', '--client', as.id], env)).stdout).toContain(reason);
    expect((await readEverything(stack))(reason)).toEqual([]);
  });

  it('is seen only by its own app, which cannot decide it', async () => {
    const [app, other] = [await approveApp(stack, 'droplets', 'delete'), await approveApp(stack, 'droplets')];
    const { id } = await ask(app);
    expectProblem(await stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' }, app), 403, 'forbidden');
    expectProblem(await stack.api('GET', `/v1/approvals/${id}`, undefined, other), 404, 'not_found');
    expect(await read(`/v1/approvals?client=${app.id}`, other)).toEqual({ items: [] });
    expect((await read('/v1/approvals?status=pending', app)).items).toMatchObject([{ id }]);
  });

  it('is stored encrypted, and can be sent after the keys were rotated', async () => {
    const { id, text } = await ask();
    expect((await readEverything(stack))(text)).toEqual([]);
    const home = new Home(stack.home);
    home.addVaultKey();
    expect((await run(text)).body.approval.id).toBe(id);
    expect((await stack.api('POST', '/v1/vault/rotate')).body).toMatchObject({ unreadable: 0 });
    home.writeKeys('vault', home.key('vault').split('\n', 1));
    expect((await decide(id)).status).toBe(200);
    expect(board.writesOf(text)).toHaveLength(1);
  });
});

describe('an edit', () => {
  it('is previewed with what the record holds, and is not sent once that has changed', async () => {
    const file = boardToolFile(board.origin, 'write', `board${++dropletCount}`);
    const edits = { text: { read: { op: 'map', path: '$.messages[*]', fields: { value: '$.text' } } } };
    Object.assign(file.tool.recipe.steps.at(-1)!, { write: { edits } });
    const { id, text } = await ask(undefined, await importTool(stack, file));
    const { preview } = await read(`/v1/approvals/${id}`);
    expect(preview.changes).toEqual([{ field: 'text', before: 'Welcome, guest', after: text }]);

    board.news = '!';
    onTestFinished(() => void (board.news = ''));
    expectProblem(await decide(id), 409, 'conflict', /changed since the preview/);
    expect([await statusOf(id), board.writesOf(text)]).toEqual(['failed', []]);
  });
});

describe('a repeated call', () => {
  it("joins its own app's pending approval, in whatever order its keys come", async () => {
    const [app, other] = [await approveApp(stack, 'droplets'), await approveApp(stack, 'droplets')];
    const idOf = async (input: object, as: RequestOptions) =>
      (await stack.api('POST', `/v1/tools/${tool}/run`, { input }, as)).body.approval.id;
    const input = { text: randomUUID(), topic: 'news' };
    const [id, ...twins] = await Promise.all([1, 2, 3, 4].map(() => idOf(input, app)));
    expect([...twins, await idOf({ topic: input.topic, text: input.text }, app)]).toEqual([id, id, id, id]);
    expect(await idOf(input, other)).not.toBe(id);
    expect(await idOf({ ...input, topic: 'sport' }, app)).not.toBe(id);
    // The first key names the approval that had none; a second key is a second call.
    expect(await idOf(input, { ...app, ...newKey() })).toBe(id);
    expect(await idOf(input, { ...app, ...newKey() })).not.toBe(id);
  });

  it.each([
    ['accept', 200, 'succeeded'],
    ['refuse', 422, 'failed'],
    ['drop', 502, 'unknown'],
  ] as const)('with its Idempotency-Key gets the first outcome, when the site does %s', async (mode, http, status) => {
    const key = newKey();
    const { id, text } = await ask(key);
    board.mode = mode;
    const first = await decide(id);
    expect([first.status, await statusOf(id)]).toEqual([http, status]);
    if (mode === 'drop') expectProblem(first, 502, 'outcome_unknown');

    board.mode = 'accept';
    const outcome = { ...first.body, ...(http !== 200 && { requestId: expect.any(String), next: expect.any(String) }) };
    expect(await run(text, key)).toMatchObject({ status: http, body: outcome });
    expect(board.writesOf(text)).toHaveLength(1);
    expectProblem(await run('Another text', key), 422, 'invalid_input', /Idempotency-Key/);
    expect((await run(text, { ...(await approveApp(stack, 'droplets')), ...key })).body.approval.id).not.toBe(id);
  });

  it('is all that an app can add once it has too many pending', async () => {
    const app = await approveApp(stack, 'droplets');
    const asked = await Promise.all(Array.from({ length: MAX_PENDING_PER_APP }, () => ask(app)));
    expectProblem(await run('One more', app), 429, 'rate_limited');
    expect((await run(asked[0]!.text, app)).status).toBe(202);
    await stack.api('DELETE', `/v1/clients/${app.id}`);
    expect((await read(`/v1/approvals?client=${app.id}&status=denied&limit=500`)).items).toHaveLength(asked.length);
  });
});

describe('an approval', () => {
  type Change = (on: Awaited<ReturnType<typeof ownTool>> & { app: string }) => Promise<unknown>;
  const setRights =
    (rights: object): Change =>
    ({ app }) =>
      stack.api('PATCH', `/v1/clients/${app}`, rights);

  it.each<[string, Change, string, string]>([
    ['the app lost its grant', setRights({ grants: [] }), 'forbidden', 'failed'],
    ['the app is held to other droplets', setRights({ droplets: ['other'] }), 'forbidden', 'failed'],
    ['the app lost the login', setRights({ isHeldToLogins: true }), 'forbidden', 'failed'],
    ['the app is revoked', ({ app }) => stack.api('DELETE', `/v1/clients/${app}`), 'conflict', 'denied'],
    ['MCP is off', () => stack.api('PATCH', '/v1/settings', { mcp: false }), 'forbidden', 'failed'],
    [
      'the droplet is off',
      ({ file }) => stack.api('PATCH', `/v1/droplets/${file.droplet}`, { enabled: false }),
      'unknown_tool',
      'failed',
    ],
    ['the tool has a new version', ({ file }) => importTool(stack, file, '?replace=true'), 'conflict', 'expired'],
    [
      'another tool has its name and version',
      ({ name, file }) => stack.api('DELETE', `/v1/tools/${name}`).then(() => importTool(stack, file)),
      'conflict',
      'expired',
    ],
  ])('sends nothing once %s', async (_, change, code, status) => {
    const [app, own] = [await approveApp(stack, 'droplets'), await ownTool(`?login=${await addLogin('ines')}`)];
    const { id, text } = await ask(app, own.name);
    expect((await read(`/v1/approvals/${id}`)).obstacle).toBeUndefined();
    await change({ ...own, app: app.id });
    const before = await read(`/v1/approvals/${id}`);
    expect(before.obstacle?.code).toBe(before.status === 'pending' ? code : undefined);
    expect([(await decide(id)).body.code, await statusOf(id)]).toEqual([code, status]);
    expect(board.writesOf(text)).toEqual([]);
  });

  it('is marked once its login has been deleted', async () => {
    const login = await addLogin('otto');
    const { id } = await ask({}, tool, login);
    await stack.api('DELETE', `/v1/logins/${login}`);
    expect((await read(`/v1/approvals/${id}`)).obstacle.detail).toMatch(/login .* deleted/);
    await decide(id, 'deny');
  });

  it('is judged again just before the write leaves', async () => {
    const app = await approveApp(stack, 'droplets');
    const { id, text } = await ask(app);
    const [release, seen] = [hold('GET /messages'), board.requests.length];
    const deciding = decide(id);
    await expect.poll(() => board.requests.length, EVENTUALLY).toBeGreaterThan(seen);
    await stack.api('DELETE', `/v1/clients/${app.id}`);
    release();
    expectProblem(await deciding, 403, 'forbidden', /revoked/);
    expect(board.writesOf(text)).toEqual([]);
  });

  it('is sent as the login that was asked for', async () => {
    const { name } = await ownTool(`?login=${await addLogin('ines')}`);
    const { id, text } = await ask({}, name, await addLogin('otto'));
    const own = (await run(text, {}, name)).body.approval.id;
    for (const each of [id, own]) await decide(each);
    expect(board.writesOf(text).map(({ user }) => user)).toEqual(['otto', 'ines']);
  });

  it('goes on when the operator hangs up', async () => {
    const { id, text } = await ask();
    const [release, hangUp] = [hold('POST /messages'), new AbortController()];
    const headers = { authorization: `Bearer ${stack.key}` };
    const request = { method: 'POST', headers, body: '{"decision":"approve"}', signal: hangUp.signal };
    const deciding = fetch(`${stack.url}/v1/approvals/${id}`, request);
    await untilArrived(text);
    hangUp.abort();
    await expect(deciding).rejects.toThrow();
    expect((await run(text)).body.approval).toMatchObject({ id, status: 'sending' });
    release();
    expect((await read(`/v1/approvals/${id}?wait=60`)).status).toBe('succeeded');
  });

  it('expires, and is unknown when the site outlasts the time limit', async () => {
    const hasty = await startSecondApi(stack, { TOOLDROP_APPROVAL_SECONDS: '1', TOOLDROP_CALL_SECONDS: '2' });
    const { approval } = (await hasty.api('POST', `/v1/tools/${tool}/run`, { input: { text: 'Too late' } })).body;
    const { id, text } = await ask();
    hold('POST /messages');
    expectProblem(await decide(id, 'approve', hasty.api), 502, 'outcome_unknown');
    expect([await statusOf(id), board.writesOf(text).length]).toEqual(['unknown', 1]);

    expectProblem(await decide(approval.id), 409, 'conflict', /expired/);
    expect(board.writesOf('Too late')).toEqual([]);
  });
});

describe('a standing approval', () => {
  const give = (order: object) => stack.api('POST', '/v1/standing-approvals', order);

  it('lets through one version, app and login, until it is revoked', async () => {
    const [app, other, own] = [
      await approveApp(stack, 'droplets'),
      await approveApp(stack, 'droplets'),
      await ownTool(),
    ];
    const login = await addLogin('otto');
    await stack.api('PATCH', `/v1/clients/${app.id}`, { logins: [login] });
    const { body: standing } = await give({ tool: own.name, client: app.id });

    const [text, keyed] = [randomUUID(), { ...app, ...newKey() }];
    const answers = await Promise.all([1, 2, 3].map(() => run(text, keyed, own.name)));
    expect(answers.map(({ status }) => status)).toContain(200);
    expect([(await run(text, keyed, own.name)).status, board.writesOf(text).length]).toEqual([200, 1]);
    expect((await read('/v1/approvals', app)).items).toMatchObject([{ standingApproval: standing.id }]);
    await ask(other, own.name);
    await ask(app, own.name, login);

    await importTool(stack, own.file, '?replace=true');
    await ask(app, own.name);
    expect((await read(`/v1/standing-approvals?tool=${own.name}`)).items).toMatchObject([{ status: 'outdated' }]);
    expectProblem(await give({ tool: own.name, version: 1 }), 409, 'conflict');

    const { body: forAll } = await give({ tool: own.name, version: 2 });
    expect((await run('Hello', other, own.name)).status).toBe(200);
    await stack.api('DELETE', `/v1/standing-approvals/${forAll.id}`);
    await ask(other, own.name);
    const types = (await read('/v1/audit?type=standing')).items.map(({ type }: { type: string }) => type);
    expect(types).toEqual(['standing.revoked', 'standing.given', 'standing.given']);
  });

  it('is made once by a request that is sent twice, and leaves no twin when it is revoked', async () => {
    const { name: tool } = await ownTool();
    const [first, second] = await Promise.all([give({ tool }), give({ tool })]);
    expect(second.body).toEqual(first.body);
    expect((await give({ tool, expiresAt: new Date(Date.now() + 3_600_000) })).body.id).not.toBe(first.body.id);
    await stack.api('DELETE', `/v1/standing-approvals/${first.body.id}`);
    expect((await read(`/v1/standing-approvals?tool=${tool}`)).items).toEqual([]);
  });

  it("answers an agent's retry with the first outcome, and sends again only for a new key", async () => {
    const [app, { name }, input] = [await approveApp(stack, 'droplets'), await ownTool(), { text: randomUUID() }];
    await give({ tool: name });
    const client = await connectMcp(stack.url, app);
    const { json: first } = await callTool(client, name, input);
    const meta = { repeatOf: expect.any(String), notice: expect.stringMatching(/nothing was sent/) };
    expect((await callTool(client, name, input)).json).toMatchObject({ result: first.result, meta });
    expect(board.writesOf(input.text)).toHaveLength(1);

    const { json: second } = await callTool(client, 'run_tool', { name, input, idempotencyKey: 'again' });
    const repeated = await client.callTool({ name, arguments: input, _meta: { idempotencyKey: 'again' } });
    expect(repeated.structuredContent).toEqual(second);
    expect(board.writesOf(input.text)).toHaveLength(2);
  });

  it('is refused for a destructive tool, a read and a time that has passed', async () => {
    const toolOf = (kind: 'read' | 'destroy') => importTool(stack, boardToolFile(board.origin, kind));
    expectProblem(await give({ tool: await toolOf('destroy') }), 422, 'invalid_input', /destructive/);
    expectProblem(await give({ tool: await toolOf('read') }), 422, 'invalid_input', /needs no approval/);
    expectProblem(await give({ tool, expiresAt: '2020-01-01T00:00:00Z' }), 422, 'invalid_input', /future/);
  });
});

describe('people', () => people(() => ({ stack, board })));

it('with two APIs, one of them killed while it sends, the site sees each write at most once', async () => {
  const second = await startSecondApi(stack);
  const [raced, key] = [randomUUID(), newKey()];
  const apis = [stack.api, second.api, stack.api, second.api];
  const asked = await Promise.all(
    apis.map((api) => api('POST', `/v1/tools/${tool}/run`, { input: { text: raced } }, key)),
  );
  const ids = [...new Set(asked.map(({ body }) => body.approval.id))];
  expect(ids).toHaveLength(1);
  const decided = await Promise.all(apis.map((api) => decide(ids[0], 'approve', api)));
  expect(decided.map(({ status }) => status).sort()).toEqual([200, 409, 409, 409]);

  const cutKey = newKey();
  const [cut, unsent, surviving, waiting] = [await ask(cutKey), await ask(), await ask(), await ask()];
  const releaseWrites = hold('POST /messages');
  const survivor = decide(surviving.id, 'approve', second.api);
  const lost = [decide(cut.id).catch(() => 'lost')];
  await Promise.all([untilArrived(cut.text), untilArrived(surviving.text)]);
  const [releaseReads, seen] = [hold('GET /messages'), board.requests.length];
  lost.push(decide(unsent.id).catch(() => 'lost'));
  await expect.poll(() => board.requests.length, EVENTUALLY).toBeGreaterThan(seen);

  await stack.kill('api');
  expect(await Promise.all(lost)).toEqual(['lost', 'lost']);
  await stack.start('api');
  const statuses = await Promise.all([cut, unsent, surviving, waiting].map(({ id }) => statusOf(id)));
  expect(statuses).toEqual(['unknown', 'failed', 'sending', 'pending']);
  releaseWrites();
  releaseReads();

  expectProblem(await run(cut.text, cutKey), 502, 'outcome_unknown', /stopped/);
  expectProblem(await decide(cut.id), 409, 'conflict');
  expect([(await survivor).status, (await decide(waiting.id)).status]).toEqual([200, 200]);
  const texts = [raced, cut.text, unsent.text, surviving.text, waiting.text];
  expect(texts.map((text) => board.writesOf(text).length)).toEqual([1, 1, 0, 1, 1]);
  expect((await read('/v1/audit?type=write.unknown')).items[0].data.approval).toBe(cut.id);
});
