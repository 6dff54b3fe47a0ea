import 'reflect-metadata';
import type { INestApplicationContext } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Webhook } from 'standardwebhooks';
import { DataSource } from 'typeorm';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { listOrdersBuild, startDemoShop } from '#demo-shop';
import { Gate } from '#services/access/gate';
import { ChangeFeed } from '#services/database/change-feed';
import { OPERATOR_ID } from '#services/domain/policy';
import { searchLock } from '#services/execution/search-lock';
import { Catalog } from '#services/catalog/catalog';
import { Config } from '#services/config/config';
import { Installation } from '#services/temporal/installation';
import { startMailServer } from '#services/messages/testing/mail-server';
import { Temporal } from '#services/temporal/temporal';
import { Schedules } from '#services/watches/schedules';
import { WatchRunner } from '#services/watches/watch-runner';
import { admins, Notices } from '#services/events/notices';
import { WorkerModule } from '../apps/worker/src/worker.module.js';
import { approveApp, expectProblem, importTool } from './fixtures/api.js';
import { boardToolFile } from './fixtures/board.js';
import { readEverything } from './fixtures/leaks.js';
import {
  NEVER,
  plant,
  plantsToolFile,
  startNursery,
  startReceiver,
  startWatch,
  until,
  watchNursery,
} from './fixtures/watching.js';
import { startTestStack, type TestStack } from './support/stack.js';
import { messages } from './watches/messages.js';

const NOTHING = { created: [], updated: [], deleted: [] };
const DAY_MS = 86_400_000;

let stack: TestStack;
let mail: Awaited<ReturnType<typeof startMailServer>>;
/** A worker's services without its workflows, for what no request can cause. */
let services: INestApplicationContext;

const sql = (query: string, ...parameters: unknown[]) => services.get(DataSource).query(query, parameters);
const scheduleOf = (id: string) => services.get(Temporal).client.schedule.getHandle(`watch/${id}`);

beforeAll(async () => {
  mail = await startMailServer();
  stack = await startTestStack({ TOOLDROP_SMTP_URL: mail.url, TOOLDROP_MAIL_FROM: 'tooldrop@example.com' });
  services = await NestFactory.createApplicationContext(WorkerModule.with(new Config(stack.env)), { logger: false });
});

afterAll(async () => {
  await services?.close();
  await stack?.stop();
  await mail?.close();
});

describe.concurrent('a watch', () => {
  it('sends nothing for a redesign with the same data, heals its tool, and goes on', async ({ onTestFinished }) => {
    const [shop, receiver] = await Promise.all([startDemoShop(), startReceiver()]);
    onTestFinished(() => shop.close());
    const { tool } = await stack.build(listOrdersBuild(shop.origin));
    const watch = await startWatch(stack, { tool, input: { status: 'open' }, webhook: receiver.url });

    shop.design = 'redesigned';
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged' });
    await until(async () => expect((await stack.api('GET', `/v1/tools/${tool}`)).body.version).toBe(2));
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged', version: 2 });

    shop.orders.find(({ status }) => status === 'open')!.total = 1.5;
    await watch.run();
    await watch.delivered();
    expect(receiver.events(watch.secret)).toMatchObject([
      { data: { ...NOTHING, updated: [{ after: { total: 1.5 } }] } },
    ]);
  });

  it('runs by itself, and sends one signed event for one change', async () => {
    const { site, receiver, tool, watch } = await watchNursery(stack, { cron: undefined, every: '5s' });
    site.rows = [plant(2, 15), plant(3)];
    await receiver.got(1);
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged', key: ['id'], rowCount: 2 });

    const updated = [{ before: plant(2), after: plant(2, 15) }];
    const data = { watch: watch.id, tool, created: [plant(3)], updated, deleted: [plant(1)] };
    const [event, ...more] = receiver.events(watch.secret);
    expect([event, more]).toEqual([{ type: 'watch.changed', timestamp: expect.any(String), data }, []]);
    expect(await watch.history()).toEqual([{ ...event, id: receiver.ids()[0], sequence: 1 }]);
    expect((await stack.api('GET', `/v1/runs?tool=${tool}`)).body.items[0]).toMatchObject({ via: 'watch' });

    expect((await watch.api('DELETE')).status).toBe(204);
    expectProblem(await watch.api('GET'), 404, 'not_found');
    await expect(scheduleOf(watch.id).describe()).rejects.toThrow();
  });

  it('sends nothing for the same rows, a new order or a short outage, and tells once of a long one', async () => {
    const { site, receiver, watch } = await watchNursery(stack, { failAfter: 2 });
    site.rows.reverse();
    site.status = 503;
    expect(await watch.run()).toMatchObject({ outcome: 'failed', error: { code: 'site_unavailable' } });
    site.status = 200;
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged' });
    expect(await watch.history()).toEqual([]);

    site.status = 401;
    for (let run = 0; run < 3; run++) await watch.run();
    expect(await watch.read()).toMatchObject({ status: 'failing', failures: 3 });
    site.status = 200;
    site.rows.push(plant(3));
    await watch.run();
    await watch.delivered();
    expect(receiver.events(watch.secret)).toMatchObject([
      { type: 'watch.failing', data: { watch: watch.id, failures: 2, error: { code: 'signed_out' } } },
      { type: 'watch.recovered', data: { failures: 3 } },
      { type: 'watch.changed', data: { ...NOTHING, created: [plant(3)] } },
    ]);
  });

  it('makes no event of a new key, ignored field, input or version, and misses none for it', async () => {
    const { site, watch } = await watchNursery(stack, { webhook: undefined, ignore: ['views'] });
    site.rows[0]!.views = 7;
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged' });
    await watch.api('PATCH', '', { key: 'name', ignore: [] });
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged', key: ['name'] });
    const asked = await watch.runAfter(() => watch.api('PATCH', '', { input: { q: '2' } }));
    expect(asked).toMatchObject({ outcome: 'baseline', rowCount: 1 });

    site.rows[1] = { ...plant(2, 5), color: 'green' };
    await importTool(
      stack,
      plantsToolFile(site.origin, { name: 'string', price: 'number', color: 'string' }),
      '?replace=true',
    );
    expect(await watch.run()).toMatchObject({ outcome: 'changed', version: 2 });
    const updated = [{ before: { price: 20 }, after: { price: 5 } }];
    expect(await watch.history()).toMatchObject([{ data: { ...NOTHING, updated } }]);
    expect((await watch.read('/deliveries')).items).toMatchObject([{ status: 'unsent' }]);

    await importTool(stack, plantsToolFile(site.origin, { price: 'number' }), '?replace=true');
    expect((await watch.run()).error.detail).toMatch(/key: .* has no field "name"/);
  });

  it('sends only what meets its condition, and reports a key that is not one', async () => {
    const where = [{ field: 'price', is: 'below', value: 10 }];
    const { site, watch } = await watchNursery(stack, { key: 'name', where, only: ['created'] });
    site.rows = [plant(1, 5), plant(2), plant(3)];
    expect(await watch.run()).toMatchObject({ outcome: 'filtered' });
    site.rows.push(plant(3, 9));
    await watch.run();
    const warnings = [expect.stringMatching(/2 rows share their key \(name\)/)];
    expect(await watch.history()).toMatchObject([{ data: { ...NOTHING, created: [plant(3, 9)], warnings } }]);
  });

  it('does not take a row that slipped between pages, or past its limit, for deleted', async () => {
    const { site, watch } = await watchNursery(
      stack,
      {},
      [1, 2, 3, 4, 5].map((id) => plant(id)),
    );
    site.beforePage = (page) => page === 1 && site.rows[0]!.id === 1 && site.rows.shift();
    await watch.run();
    await watch.run();
    expect(await watch.history()).toMatchObject([{ data: { ...NOTHING, deleted: [plant(1)] } }]);

    await watch.runAfter(() => watch.api('PATCH', '', { limit: 2 }));
    site.rows.unshift(plant(6));
    await watch.run();
    expect((await watch.read('/changes?after=1')).items).toMatchObject([{ data: { ...NOTHING, created: [plant(6)] } }]);
  });

  it('does not take a row that was pushed onto the next page for new', async () => {
    const rows = [1, 2, 3, 4, 5].map((id) => plant(id));
    const { site, watch } = await watchNursery(stack, {}, rows);
    site.beforePage = (page) => page === 1 && site.rows[0]!.id === 1 && site.rows.unshift(plant(6));
    await watch.run();
    await watch.run();
    expect(await watch.history()).toMatchObject([{ data: { ...NOTHING, created: [plant(6)] } }]);
  });

  it('reports a large change only once a second reading has found it too', async () => {
    const rows = [plant(1), plant(2)];
    const { site, watch } = await watchNursery(stack, {}, rows);
    const spoiled = [rows.map((row) => ({ ...row, price: 7 })), rows];
    site.beforePage = () => (site.rows = spoiled.shift() ?? site.rows);
    expect(await watch.run()).toMatchObject({ outcome: 'unchanged' });
    let price = 1;
    site.beforePage = () => (site.rows = rows.map((row) => ({ ...row, price: price++ })));
    await watch.run();
    expect(await watch.history()).toMatchObject([{ data: { ...NOTHING, updated: { length: 2 } } }]);
  });

  it('takes turns with other processes at a site that keeps its search', async () => {
    const [site, { signal }] = ['http://kept.example', new AbortController()];
    const [ours, theirs] = [searchLock(stack.databaseUrl), searchLock(stack.databaseUrl)];
    const expectWait = (isAlone: boolean) =>
      expect(theirs(site, isAlone, AbortSignal.timeout(200))).rejects.toMatchObject({ code: 'timeout' });
    const shared = await Promise.all([ours(site, false, signal), theirs(site, false, signal)]);
    await expectWait(true);
    await Promise.all(shared.map((unlock) => unlock()));
    const unlock = await ours(site, true, signal);
    await expectWait(false);

    await sql(`SELECT pg_terminate_backend(pid, 5000) FROM pg_locks WHERE locktype = 'advisory'
      AND objid = (hashtextextended('search at ${site}', 0) & 4294967295)::oid`);
    await expect(unlock()).rejects.toMatchObject({ code: 'service_unavailable' });
    const again = await ours(site, true, signal);
    await again();
    const nowhere = Object.assign(new URL(stack.databaseUrl), { pathname: '/missing' }).href;
    await expect(searchLock(nowhere)(site, true, signal)).rejects.toMatchObject({ code: 'service_unavailable' });
  });

  it('is paused, retimed and resumed, and then tells what it has missed', async () => {
    const { site, watch } = await watchNursery(stack);
    expect((await watch.api('POST', '/pause')).body).toMatchObject({ status: 'paused', pausedBy: 'request' });
    expect((await scheduleOf(watch.id).describe()).state.paused).toBe(true);
    expectProblem(await watch.api('POST', '/run'), 409, 'conflict', /paused/);
    site.rows.pop();
    expect(await watch.runAfter(() => watch.api('POST', '/resume'))).toMatchObject({ outcome: 'changed' });

    for (const timing of [{ cron: '30 9 13 * fri', timeZone: 'asia/kolkata' }, { every: '300d12h' }]) {
      const { nextRunAt } = (await watch.api('PATCH', '', timing)).body;
      await until(async () =>
        expect((await scheduleOf(watch.id).describe()).info.nextActionTimes[0]).toEqual(new Date(nextRunAt)),
      );
    }
  });

  it.for([
    ['30 2 * * *', 'Europe/Berlin'],
    ['0 1 * * *', 'America/New_York'],
    ['0 0 * * *', 'America/Santiago'],
    ['30 23 * * *', 'America/Santiago'],
  ])('at "%s" in %s runs once on each day of a year', async ([cron, timeZone]) => {
    const { watch } = await watchNursery(stack, { cron, timeZone });
    const start = Math.floor(Date.now() / 1000);
    const { startTime } = await services.get(Temporal).connection.workflowService.listScheduleMatchingTimes({
      namespace: 'default',
      scheduleId: `watch/${watch.id}`,
      startTime: { seconds: start as never },
      endTime: { seconds: (start + 370 * 86_400) as never },
    });
    const dayOf = new Intl.DateTimeFormat('en-CA', { timeZone });
    const days = startTime.map(({ seconds }) => Date.parse(dayOf.format(Number(seconds) * 1000)) / DAY_MS);
    expect(days.slice(0, 366)).toEqual(Array.from({ length: 366 }, (_, at) => days[0]! + at));
  });

  it('is left alone by another installation in its namespace, which has queues of its own', async ({
    onTestFinished,
  }) => {
    const { watch } = await watchNursery(stack);
    const { schedule } = services.get(Temporal).client;
    await until(async () => {
      const listed = [];
      for await (const { scheduleId } of schedule.list()) listed.push(scheduleId);
      expect(listed).toContain(`watch/${watch.id}`);
    });
    await sql('CREATE DATABASE other');
    const url = Object.assign(new URL(stack.databaseUrl), { pathname: '/other' }).href;
    const config = new Config({ ...stack.env, TOOLDROP_DATABASE_URL: url });
    const other = await NestFactory.createApplicationContext(WorkerModule.with(config), { logger: false });
    onTestFinished(() => other.close());

    await other.get(Schedules).reconcile(new AbortController().signal);
    const { action } = await scheduleOf(watch.id).describe();
    expect(action.taskQueue).toBe(services.get(Installation).watchQueue);
    for (const queue of ['jobQueue', 'healQueue', 'watchQueue'] as const) {
      expect(other.get(Installation)[queue]).not.toBe(services.get(Installation)[queue]);
    }
  });

  it('gives one id to a change that several runs find at once', async () => {
    const { site, watch } = await watchNursery(stack);
    await services.get(Catalog).refresh();
    const before = site.requests;
    site.rows.pop();
    site.beforePage = () => until(() => expect(site.requests).toBeGreaterThanOrEqual(before + 3));
    await Promise.all([1, 2, 3].map(() => services.get(WatchRunner).run(watch.id, new AbortController().signal)));
    expect(await watch.history()).toHaveLength(1);
  });

  it('is refused with the cause', async () => {
    const { origin } = await startNursery();
    const tool = await importTool(stack, plantsToolFile(origin));
    const write = await importTool(stack, boardToolFile(origin, 'write'));
    const cases: [object, RegExp][] = [
      [{ tool: write }, /write tool/],
      [{ every: '1s' }, /every must be at least 5s/],
      [{ every: 'often' }, /every must be a whole number/],
      [{ every: undefined }, /every .* or cron/],
      [{ webhook: 'ftp://127.0.0.1/hook' }, /webhook must be a URL that starts with http/],
      [{ webhook: 'http://' }, /webhook is not a valid URL/],
      [{ webhook: origin.replace('//', '//me:secret@') }, /user name or password/],
      [{ input: {} }, /input.q is required/],
      [{ key: ['id', 'sku'] }, /key: .* no field "sku"/],
      [{ key: 'id', ignore: ['id'] }, /part of the key/],
      [{ where: [{ field: 'price', is: 'cheap' }] }, /where\[0\].is/],
      [{ where: [{ field: 'price', is: 'below', value: 'ten' }] }, /must be a number or an ISO date/],
      [{ login: 'none' }, /no login/],
    ];
    const create = (order: object) =>
      stack.api('POST', '/v1/watches', { tool, input: { q: '' }, every: '1h', ...order });
    for (const [order, cause] of cases) expectProblem(await create(order), 422, 'invalid_input', cause);
    expectProblem(await create({ tool: 'droplet_no_such' }), 404, 'unknown_tool');
    expect((await stack.api('GET', `/v1/watches?tool=${tool}`)).body.items).toEqual([]);
  });

  it("of an app is the app's alone, posts only where it may, and runs only while it has the grant", async () => {
    const { site, receiver, tool, watch: operators } = await watchNursery(stack);
    const app = await approveApp(stack, 'droplets', 'watch');
    const order = { tool, input: { q: 'Plant' } };
    const unnamed = (await startReceiver()).url;
    for (const webhook of [unnamed, unnamed.replace('127.0.0.1', 'localhost'), site.origin]) {
      const answer = await stack.api('POST', '/v1/watches', { ...order, every: '1h', webhook }, app);
      expectProblem(answer, 403, 'forbidden', /loopback/);
    }
    const watch = await startWatch(stack, { ...order, webhook: receiver.url }, app);
    expect((await stack.api('GET', '/v1/watches', undefined, app)).body.items).toMatchObject([{ id: watch.id }]);
    for (const route of [
      'GET ',
      'PATCH ',
      'DELETE ',
      'POST /pause',
      'POST /secret',
      'GET /changes',
      'GET /deliveries',
    ]) {
      const [method, path] = route.split(' ');
      expectProblem(await stack.api(method!, `/v1/watches/${operators.id}${path}`, undefined, app), 404, 'not_found');
    }

    const { items } = (await stack.api('GET', '/v1/receivers')).body;
    await stack.api('DELETE', `/v1/receivers/${items.find(({ origin }: URL) => `${origin}/hook` === receiver.url).id}`);
    expect((await watch.api('POST', '/test')).body.attempts).toMatchObject([
      { error: expect.stringMatching(/loopback/) },
    ]);
    expect(receiver.requests).toEqual([]);

    await stack.api('PATCH', `/v1/clients/${app.id}`, { grants: ['droplets'] });
    const { requests } = site;
    expect(await watch.run()).toMatchObject({ outcome: 'failed', error: { code: 'forbidden' } });
    expect(site.requests).toBe(requests);
    await stack.api('DELETE', `/v1/clients/${app.id}`);
    expectProblem(await watch.api('GET'), 404, 'not_found');
  });

  it('keeps no rows of a run during which its app lost the tool, and sends none that were waiting', async () => {
    const { site, receiver, tool } = await watchNursery(stack, { where: [{ field: 'price', is: 'below', value: 0 }] });
    const app = await approveApp(stack, 'droplets', 'watch');
    const watch = await startWatch(stack, { tool, input: { q: 'Plant' }, webhook: receiver.url }, app);
    receiver.answer = () => 500;
    site.rows.push(plant(3));
    await watch.run();
    await receiver.got(1);

    site.rows[0] = plant(1, 11);
    site.beforePage = () => stack.api('PATCH', `/v1/clients/${app.id}`, { droplets: ['another'] });
    expect(await watch.run()).toMatchObject({ outcome: 'failed', error: { code: 'forbidden' } });
    await until(async () => expect((await watch.read()).deliveryProblem.error).toMatch(/^Not sent.*held to/));
  });

  it('does not start on a right that was taken a moment ago', async () => {
    const { tool } = await watchNursery(stack);
    const app = await approveApp(stack, 'droplets', 'watch');
    const watch = await startWatch(stack, { tool, input: { q: 'Plant' } }, app);
    const [gate, feed] = [services.get(Gate), services.get(ChangeFeed)];
    const owner = { userId: OPERATOR_ID, clientId: app.id };
    for (let round = 0; round < 20; round++) {
      const grants = round % 2 ? ['droplets'] : ['droplets', 'watch'];
      await sql('UPDATE clients SET grants = $2 WHERE id = $1', app.id, grants);
      await feed.catchUpOnRights();
      expect(gate.readmit(owner)).toMatchObject({ grants });
    }
    expect(await watch.run()).toMatchObject({ outcome: 'failed', error: { code: 'forbidden' } });
  });
});

describe.concurrent('delivery', () => {
  it('keeps ids and order while a receiver is down, and gives up after a day', async () => {
    const { site, receiver, watch } = await watchNursery(stack);
    receiver.answer = (response) => (response.destroy(), 500);
    for (const id of [3, 4, 5]) {
      site.rows = [plant(id)];
      await watch.run();
    }
    const [first, second, third] = (await watch.history()).map(({ id }) => id);
    await receiver.got(2);
    expect(new Set(receiver.ids())).toEqual(new Set([first]));

    await sql(
      'UPDATE webhook_events SET queued_at = $2, next_attempt_at = $2 WHERE id = $1',
      first,
      new Date(Date.now() - DAY_MS),
    );
    await until(() => expect(receiver.ids()).toContain(second));
    receiver.answer = () => 200;
    await watch.delivered();
    expect([...new Set(receiver.ids())]).toEqual([first, second, third]);
    const { items } = await watch.read('/deliveries');
    expect(items).toMatchObject([{ status: 'delivered' }, { status: 'delivered' }, { id: first, status: 'failed' }]);
    expect(items[2].attempts[0].error).toBe('connection closed');

    expect((await watch.api('POST', `/deliveries/${first}/redeliver`)).status).toBe(202);
    await watch.delivered();
    expect(receiver.ids().at(-1)).toBe(first);
    expect(receiver.events(watch.secret).at(-1)).toEqual(receiver.events(watch.secret)[0]);
    const page = await watch.read('/changes?after=0&limit=2');
    expect((await watch.read(`/changes?after=0&cursor=${page.next}`)).items).toMatchObject([{ id: third }]);
    expect((await watch.read('/changes?limit=1')).items).toMatchObject([{ id: third }]);
  });

  it('pauses at a 410, and loses nothing by it', async () => {
    const { site, receiver, watch } = await watchNursery(stack);
    receiver.answer = () => 410;
    site.rows.pop();
    await watch.run();
    await until(async () => expect(await watch.read()).toMatchObject({ pausedBy: 'receiver', pendingDeliveries: 1 }));
    const moved = await startReceiver();
    expect((await watch.api('PATCH', '', { webhook: moved.url })).body.status).toBe('active');
    await watch.delivered();
    expect(moved.ids()).toEqual(receiver.ids());
  });

  it('is not held up by the receiver of another watch, and lets a stuck event be given up', async () => {
    const [slow, quick] = await Promise.all([watchNursery(stack), watchNursery(stack)]);
    slow.receiver.answer = NEVER;
    for (const { site, watch, receiver } of [slow, quick]) {
      site.rows.pop();
      await watch.run();
      await receiver.got(1);
    }
    const [id] = slow.receiver.ids();
    expect((await slow.watch.api('POST', `/deliveries/${id}/give-up`)).body).toMatchObject({
      status: 'failed',
      attempts: [],
    });
    expectProblem(await slow.watch.api('POST', `/deliveries/${id}/give-up`), 409, 'conflict');
  });

  it('sends a test, and signs with the old secret too while a rotation overlaps', async () => {
    const { receiver, watch } = await watchNursery(stack);
    const { secret } = (await watch.api('POST', '/secret')).body;
    expect((await watch.api('POST', '/test')).body).toMatchObject({ status: 'delivered', attempts: [{ status: 204 }] });
    for (const each of [watch.secret, secret]) expect(receiver.events(each)).toMatchObject([{ type: 'webhook.test' }]);

    const newest = (await watch.api('POST', '/secret', { overlapSeconds: 0 })).body.secret;
    await watch.api('POST', '/test');
    const { body, headers } = receiver.requests[1]!;
    expect(new Webhook(newest).verify(body, headers)).toMatchObject({ data: { watch: watch.id } });
    for (const old of [watch.secret, secret]) expect(() => new Webhook(old).verify(body, headers)).toThrow();
    expect(await watch.history()).toEqual([]);
  });
});

messages(() => ({ stack, mail }));

it('loses no change and doubles no id when the worker is killed, and mends the schedules when it starts', async () => {
  const [unstored, unsent, unanswered, often] = await Promise.all([
    watchNursery(stack),
    watchNursery(stack),
    watchNursery(stack),
    watchNursery(stack, { cron: undefined, every: '5s' }),
  ]);
  const notices = await startReceiver();
  const { secret } = (await stack.api('PUT', '/v1/webhook', { url: notices.url })).body;
  const changed = [unstored, unsent, unanswered];
  for (const { site } of changed) site.rows.pop();

  unanswered.receiver.answer = NEVER;
  await unanswered.watch.run();
  await unanswered.receiver.got(1);
  // Locks stop one run as it stores its event, and another's delivery just before its request.
  await services.get(DataSource).transaction(async (locks) => {
    await locks.query('LOCK TABLE receivers');
    await locks.query('SELECT FROM webhooks WHERE id = $1 FOR UPDATE', [unstored.watch.id]);
    await unsent.watch.run();
    await unstored.watch.api('POST', '/run');
    const waiting = async () =>
      JSON.stringify(await sql(`SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock'`));
    for (const table of ['receivers', 'webhooks']) await until(async () => expect(await waiting()).toContain(table));
    await stack.kill('worker');
  });
  unanswered.receiver.answer = () => 200;
  expect([unstored, unsent].flatMap(({ receiver }) => receiver.requests)).toEqual([]);

  // Nobody hears of this notice, and nobody mends these schedules, until a worker starts.
  await services.get(Notices).send('tool.degraded', { tool: often.tool }, admins);
  await scheduleOf(unsent.watch.id).delete();
  await scheduleOf(unanswered.watch.id).pause();
  const orphan = await stack.api('POST', '/v1/watches', { tool: often.tool, input: { q: '' }, every: '1d' });
  await sql('DELETE FROM watches WHERE id = $1', orphan.body.id);
  const { numActionsSkippedOverlap: skipped } = (await scheduleOf(often.watch.id).describe()).info;
  await until(async () => {
    const { info } = await scheduleOf(often.watch.id).describe();
    expect(info.numActionsSkippedOverlap).toBeGreaterThan(skipped);
    expect(info.runningActions).toHaveLength(1);
  });

  await stack.start('worker');
  for (const { receiver, watch } of changed) {
    await receiver.got(1);
    await watch.delivered();
    const history = await watch.history();
    expect(history).toMatchObject([{ data: { ...NOTHING, deleted: [plant(2)] } }]);
    expect(new Set(receiver.ids())).toEqual(new Set([history[0].id]));
  }
  await notices.got(1);
  expect(notices.events(secret)).toMatchObject([{ type: 'tool.degraded', data: { tool: often.tool } }]);
  await until(async () => {
    for (const { watch } of changed) expect((await scheduleOf(watch.id).describe()).state.paused).toBe(false);
    await expect(scheduleOf(orphan.body.id).describe()).rejects.toThrow();
  });
  await often.watch.api('DELETE');
});

it('keeps rows, inputs, addresses and secrets encrypted', async () => {
  const [input, name, token] = ['an-input-of-note', 'an-input-of-note-and-a-row', 'a-token-in-an-address'];
  const webhook = `${(await startReceiver()).url}/${token}`;
  const { site, watch } = await watchNursery(stack, { input: { q: input }, webhook }, [{ ...plant(1), name }]);
  for (const price of [1, 2]) {
    site.rows[0]!.price = price;
    await watch.run();
  }
  await watch.delivered();
  const placesWith = await readEverything(stack);
  expect([input, token, watch.secret.slice(6)].flatMap(placesWith)).toEqual([]);
});
