import { randomBytes, randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Config } from '#services/config/config';
import { buildWorkflowId } from '#services/temporal/job-contract';
import { Temporal } from '#services/temporal/temporal';
import { openDatabase } from '#services/database/open-database';
import { Cipher } from '#services/vault/cipher';
import { placeOf, SEALED_TABLES } from '#services/vault/sealed-columns';
import { temporalVersionIn } from '../apps/cli/src/stack/temporal.js';
import { endOf } from './fixtures/api.js';
import { until } from './fixtures/watching.js';
import { startSite } from './homes/site.mjs';
import { unpackHome } from './homes/unpack.js';
import { startTestStack, type TestStack } from './support/stack.js';

let site: Awaited<ReturnType<typeof startSite>>;
let home: Awaited<ReturnType<typeof unpackHome>>;
let stack: TestStack;

beforeAll(async () => {
  site = await startSite();
  home = await unpackHome('0.1.0');
  stack = await startTestStack({ TOOLDROP_HOME: home.path });
});

afterAll(async () => {
  await stack?.stop();
  site?.close();
  if (home) rmSync(home.path, { recursive: true, force: true });
});

describe('a home that release 0.1.0 wrote', () => {
  const read = async (path: string) => (await stack.api('GET', `/v1/${path}`)).body;
  const arrivals = () => site.sailings.map(({ vessel, docked }: Record<string, string>) => ({ vessel, docked }));
  const call = async (body = {}, key?: string) => {
    const answer = await stack.api('POST', `/v1/tools/${home.facts.tool}/run`, body, { key });
    return answer.body.result ?? answer.body;
  };

  it('answers all that it answered then', async () => {
    // These move on with the clock, or with the ports of the day.
    const lasting = (key: string, value: unknown) =>
      ['nextRunAt', 'lastRun', 'workflow', 'usage'].includes(key) ? undefined : value;
    for (const [path, answer] of Object.entries(home.facts.answers)) {
      expect(await read(path), path).toMatchObject(JSON.parse(JSON.stringify(answer, lasting)));
    }
    expect(temporalVersionIn(home.path)).toMatch(/^\d+\.\d+$/);
  });

  it('has its operator as the first admin, whose all that it holds is', async () => {
    const me = await read('me');
    expect(me).toMatchObject({ roles: ['admin'], isOperator: true, isAlone: true });
    expect((await read('users')).items).toMatchObject([{ id: me.id }]);
    for (const kind of ['clients', 'jobs', 'watches']) {
      expect(new Set((await read(kind)).items.map(({ user }: { user: string }) => user)), kind).toEqual(
        new Set([me.id]),
      );
    }
    expect((await read('audit?type=client.approved')).items[0].user).toEqual({ id: me.id, name: me.name });
    expect((await read('logins')).items.map(({ personal }: { personal: boolean }) => personal)).toEqual([false, false]);
  });

  it('moves its open job and its schedules to queues of its own', async () => {
    const temporal = new Temporal(new Config(stack.env));
    onTestFinished(() => temporal.onApplicationShutdown());
    const { workflow, schedule } = temporal.client;
    const job = await read(`jobs/${home.facts.job}`);
    await until(async () => {
      const { taskQueue } = await workflow.getHandle(buildWorkflowId(job)).describe();
      expect(taskQueue).toMatch(/^tooldrop-\w{12}$/);
      const { action } = await schedule.getHandle(`watch/${home.facts.watch}`).describe();
      expect(action.taskQueue).toBe(`${taskQueue}-watches`);
      await expect(schedule.getHandle('daily-tests').describe()).rejects.toThrow();
    });
  });

  it("runs its tool with the saved session, with an app's key and token, and with the password", async () => {
    expect(await call()).toEqual(arrivals());
    expect(await call({ login: home.facts.tokenLogin }, home.facts.appKey)).toEqual(arrivals());
    expect(site.signIns).toBe(0);
    site.session = 'second-session-of-the-pilot';
    expect([await call(), site.signIns]).toEqual([arrivals(), 1]);
  });

  it('finishes the job that was waiting, once it has its answer', async () => {
    const { id, question: first } = await read(`jobs/${home.facts.job}`);
    const answer = async (question: typeof first) => {
      expect(question.text).toBe(first.text);
      const option = question.options.find(({ label }: { label: string }) => label.includes('Time in'));
      await stack.api('POST', `/v1/jobs/${id}/answers`, { question: question.id, answer: option.id });
      return endOf(stack, id);
    };
    const job = await answer(first);
    // A compiler that finds other columns than the release did asks again, and does not guess which was meant.
    expect(job.status === 'waiting' ? await answer(job.question) : job).toMatchObject({
      status: 'succeeded',
      report: { rows: site.sailings.map(({ vessel, docked }: Record<string, string>) => ({ vessel, time: docked })) },
    });
  });

  it("compares with its watch's baseline, and signs with its secret", async () => {
    const before = arrivals()[0];
    site.sailings[0].docked = '08:55';
    expect((await stack.api('POST', `/v1/watches/${home.facts.watch}/run`)).status).toBeLessThan(300);
    await until(() => expect(site.deliveries).toHaveLength(1));
    const { body, headers } = site.deliveries[0];
    expect(new Webhook(home.facts.secret).verify(body, headers)).toMatchObject({
      data: { created: [], updated: [{ before, after: arrivals()[0] }], deleted: [] },
    });
  });
});

it('gives what the release stored the forms of today', async () => {
  const cipher = new Cipher(new Config(stack.env).vaultKeys);
  const server = await openDatabase(stack.databaseUrl, cipher);
  await server.query('CREATE DATABASE earlier').finally(() => server.destroy());
  const url = Object.assign(new URL(stack.databaseUrl), { pathname: '/earlier' }).href;
  const startWith = async (...keys) => (await openDatabase(url, new Cipher(() => keys))).destroy();
  const [[key], mislaidKey] = [new Config(stack.env).vaultKeys(), randomBytes(32)];
  const mislaid = new Cipher(() => [mislaidKey]);
  const database = await openDatabase(url, cipher);
  onTestFinished(() => database.destroy());
  const isMigrated = async () =>
    (await database.query(`SELECT FROM migrations WHERE name LIKE 'ReleasedForms%'`)).length > 0;
  while (await isMigrated()) await database.undoLastMigration();

  const [id, lost, tool] = [randomUUID(), randomUUID(), 'droplet_library_books'];
  const seal = (table, column, value) => cipher.seal(value, placeOf(table, column, id));
  const [state, question] = ['State (filter 1)', { id: 'which', text: 'Which list?' }];
  const inferred = {
    sample: [
      { title: 'Emma', [state]: 'Lent' },
      { title: 'Heidi', [state]: 'free' },
    ],
    filters: [{ field: state, is: 'equal', value: 'lent' }],
  };
  const rows = [
    ['droplets', { id: 'library', enabled: true }],
    ['tools', { name: tool, droplet_id: 'library', version: 1 }],
    ['versions', { id, tool_name: tool, number: 1, reason: 'build', definition: { site: 'https://library.test' } }],
    [
      'jobs',
      { id, status: 'waiting', stage: 'compile', may_replace: false, question, questions: JSON.stringify([question]) },
    ],
    [
      'captures',
      {
        job_id: id,
        request: '',
        capture: await seal('captures', 'capture', { capture: { inferred } }),
        draft: await seal('captures', 'draft', { inferred }),
      },
    ],
    [
      'watches',
      { id, tool_name: tool, timing: {}, settings: '', baseline: await seal('watches', 'baseline', { rows: [] }) },
    ],
    ['webhooks', { id, target: await seal('webhooks', 'target', { url: 'https://desk.test/' }) }],
    [
      'webhooks',
      { id: lost, target: await mislaid.seal({ url: 'https://late.test/' }, placeOf('webhooks', 'target', lost)) },
    ],
  ] as const;
  for (const [table, row] of rows) {
    const places = Object.keys(row).map((_, at) => `$${at + 1}`);
    await database.query(
      `INSERT INTO ${table} (${Object.keys(row).join()}) VALUES (${places.join()})`,
      Object.values(row),
    );
  }
  await expect(startWith(randomBytes(32))).rejects.toThrow(/another TOOLDROP_VAULT_KEY, so it was not upgraded/);
  expect(await isMigrated()).toBe(false);
  await startWith(key);

  const stored = async (table, column, row = id) =>
    (await database.query(`SELECT ${column} FROM ${table} WHERE ${SEALED_TABLES[table].key} = $1`, [row]))[0][column];
  const open = async (table, column) => cipher.open(await stored(table, column), placeOf(table, column, id));
  const known = [
    { row: { title: 'Emma' }, value: 'Lent' },
    { row: { title: 'Heidi' }, value: 'free' },
  ];
  const conditions = [{ name: state, tests: [{ is: 'equal', value: 'lent', ignoreCase: true }], known }];
  const converted = { inferred: { sample: [{ title: 'Emma' }], conditions } };
  expect(await open('captures', 'draft')).toEqual(converted);
  expect(await open('captures', 'capture')).toEqual({ capture: converted });
  expect(await open('jobs', 'interview')).toEqual({ open: question, asked: [question] });
  expect(await stored('jobs', 'question')).toBe('{"id":"which"}');
  expect(await open('watches', 'baseline')).toEqual({ rows: [], site: 'https://library.test' });
  expect(await open('webhooks', 'target')).toEqual({ url: 'https://desk.test/', format: 'webhook' });

  await startWith(key, mislaidKey);
  expect(await cipher.open(await stored('webhooks', 'target', lost), placeOf('webhooks', 'target', lost))).toEqual({
    url: 'https://late.test/',
    format: 'webhook',
  });
});
