import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Config } from '#services/config/config';
import type { Installation } from '#services/temporal/installation';
import { BuildQueue } from '#services/temporal/build-queue';
import { Temporal } from '#services/temporal/temporal';
import { liveRecords } from '../apps/cli/src/processes/records.js';
import { Home } from '../apps/cli/src/stack/home.js';
import { connect } from '../apps/worker/src/operation/connect.js';
import { approveApp, endOf, importTool } from './fixtures/api.js';
import { type Board, boardToolFile, startBoard } from './fixtures/board.js';
import { writeModule } from './fixtures/modules.js';
import { startTemporalFront } from './fixtures/temporal-front.js';
import { plant, watchNursery } from './fixtures/watching.js';
import { apiAt, startTestStack, type TestStack } from './support/stack.js';

const folder = mkdtempSync(join(tmpdir(), 'tooldrop-test-'));
let front: Awaited<ReturnType<typeof startTemporalFront>>;
let stack: TestStack;
let board: Board;
let one: TestStack['api'];
let other: TestStack['api'];
let tool: string;

// All four processes start at once on an empty database, so they also meet at the migrations.
beforeAll(async () => {
  [front, board] = await Promise.all([startTemporalFront(folder), startBoard()]);
  stack = await startTestStack(front.settings, true);
  [one, other] = [apiAt(stack.urls[0]!, stack.key), apiAt(stack.urls[1]!, stack.key)];
  tool = await importTool(stack, boardToolFile(board.origin, 'read'));
});
afterAll(async () => {
  board?.close();
  await stack?.stop();
  await front?.stop();
  rmSync(folder, { recursive: true, force: true });
});

const run = (api: TestStack['api'], name: string, key?: string) => api('POST', `/v1/tools/${name}/run`, {}, { key });

describe('two APIs', () => {
  it('agree at once on keys, grants and tools', async () => {
    await one('PATCH', '/v1/settings', { mcp: true });
    const { id, key } = (await one('POST', '/v1/clients', { name: 'App', grants: ['droplets'] })).body;
    expect((await run(other, tool, key)).status).toBe(200);
    await other('PATCH', `/v1/clients/${id}`, { grants: [] });
    expect((await run(one, tool, key)).status).toBe(403);
    await one('DELETE', `/v1/clients/${id}`);
    expect((await run(other, tool, key)).status).toBe(401);

    const { name } = (await one('POST', '/v1/tools/import', boardToolFile(board.origin, 'read', 'fresh'))).body;
    expect((await run(other, name)).status).toBe(200);
    expect((await one('GET', '/v1/runs')).body.items[0]).toMatchObject({ tool: name });
    await other('DELETE', `/v1/tools/${name}`);
    expect((await run(one, name)).status).toBe(404);
  });

  it('answer a change only when the slower one has it', async () => {
    const app = await approveApp(stack, 'droplets');
    const database = new pg.Client(stack.databaseUrl);
    await database.connect();
    onTestFinished(() => database.end());
    const { pid } = liveRecords(new Home(stack.home).records).find(({ file }) => file.includes('/api-2.'))!;
    await database.query('LISTEN peers');
    const isAsking = new Promise((resolve) => database.once('notification', () => resolve('asking')));

    process.kill(pid, 'SIGSTOP');
    const revoked = one('PATCH', `/v1/clients/${app.id}`, { grants: [] });
    const first = await Promise.race([isAsking, revoked]).finally(() => process.kill(pid, 'SIGCONT'));
    expect(first).toBe('asking');
    await revoked;
    expect((await run(other, tool, app.key)).status).toBe(403);
  });

  it('both run a module that one of them has installed', async () => {
    const source = writeModule(folder, 'echo', "export default offering({ say: () => 'hello' });");
    await one('POST', '/v1/droplets', { folder: source });
    await one('PATCH', '/v1/droplets/echo', { enabled: true });
    expect((await run(other, 'droplet_echo_say')).body).toMatchObject({ result: 'hello' });
  });

  it("take each other's sign-in links, which name the scheme of the proxy", async () => {
    const { url } = (await one('POST', '/v1/sign-in-links', {}, { headers: { 'x-forwarded-proto': 'https' } })).body;
    expect(url).toMatch(/^https:/);
    const { token } = (await other('POST', '/v1/sign-in-links/redeem', {}, { key: url.split('/').at(-1) })).body;
    expect((await one('GET', '/v1/settings', undefined, { key: token })).status).toBe(200);
  });
});

describe('a Temporal with TLS, client certificates and a key', () => {
  it('runs jobs, watches and deliveries, and its key reaches no log', async () => {
    const { id } = (await one('POST', `/v1/tools/${tool}/test`)).body;
    const { site, receiver, watch } = await watchNursery(stack);
    site.rows.push(plant(3));
    await watch.run();
    await receiver.got(1);
    expect(receiver.events(watch.secret)[0].data.created).toEqual([plant(3)]);
    expect(await endOf(stack, id)).toMatchObject({ status: 'succeeded' });

    expect([...front.methods]).toEqual(expect.arrayContaining(['CreateSchedule', 'PollActivityTaskQueue']));
    const logs = readdirSync(join(stack.home, 'logs')).map((name) => readFileSync(join(stack.home, 'logs', name)));
    expect(logs.join()).not.toContain(front.settings.TOOLDROP_TEMPORAL_API_KEY);
  });

  function clientWith(settings: NodeJS.ProcessEnv) {
    const config = new Config({ ...stack.env, ...settings });
    const temporal = new Temporal(config);
    onTestFinished(() => temporal.onApplicationShutdown());
    return { config, queue: new BuildQueue(config, temporal, { jobQueue: 'tooldrop' } as Installation) };
  }

  it.each([
    ['a wrong key', () => ({ TOOLDROP_TEMPORAL_API_KEY: 'wrong' }), 'TOOLDROP_TEMPORAL_API_KEY'],
    ['another CA', () => ({ TOOLDROP_TEMPORAL_TLS_CA_FILE: front.stranger.cert }), 'TLS_CA_FILE'],
    ['another name', () => ({ TOOLDROP_TEMPORAL_TLS_SERVER_NAME: 'other.test' }), 'TLS_SERVER_NAME'],
    ['no TLS at the address', () => ({ TOOLDROP_TEMPORAL_ADDRESS: front.plainAddress }), 'does not speak TLS'],
    [
      'no client certificate',
      () => ({ TOOLDROP_TEMPORAL_TLS_CERT_FILE: '', TOOLDROP_TEMPORAL_TLS_KEY_FILE: '' }),
      'TLS_CERT_FILE',
    ],
  ])('tells the API and the worker of %s', async (_, settings, advice) => {
    const { config, queue } = clientWith(settings());
    await Promise.all([
      expect(queue.assertServed()).rejects.toThrow(advice),
      expect(connect(config, AbortSignal.timeout(20_000))).rejects.toThrow(advice),
    ]);
  });

  it('tells of a namespace that does not exist', async () => {
    const { queue } = clientWith({ TOOLDROP_TEMPORAL_NAMESPACE: 'absent' });
    await expect(queue.assertServed()).rejects.toThrow('no namespace');
  });

  it.each([
    [() => ({ TOOLDROP_TEMPORAL_TLS_KEY_FILE: '' }), 'must be set together'],
    [() => ({ TOOLDROP_TEMPORAL_TLS_KEY_FILE: front.stranger.key }), 'must be the key of the certificate'],
    [() => ({ TOOLDROP_TEMPORAL_TLS_CA_FILE: front.stranger.key }), 'CA_FILE must be a file with a certificate'],
    [() => ({ TOOLDROP_TEMPORAL_TLS_CA_FILE: join(folder, 'absent') }), 'must be a file that can be read (ENOENT)'],
    [() => ({ TOOLDROP_TEMPORAL_TLS: 'off' }), 'must not be "off"'],
  ])('refuses settings that cannot work (%#)', (settings, message) => {
    expect(() => clientWith(settings())).toThrow(message);
  });
});
