// The real call path, workflows, Temporal and Postgres around a scripted healer.
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { captureTask, compileCapture, validateDraft } from '#engine/stages/stages';
import { captureForHeal, validateHeal } from '#engine/heal/stages';
import { AnswerNeeded } from '#engine/questions/types';
import { type ToolDefinition, ToolError } from '#recipes';
import { Installation } from '#services/temporal/installation';
import { whenAborted } from '#services/process/lifecycle';
import { Temporal } from '#services/temporal/temporal';
import { approveApp, endOf, EVENTUALLY, expectProblem, importTool } from './fixtures/api.js';
import { boardLogin, boardToolFile } from './fixtures/board.js';
import { readEverything } from './fixtures/leaks.js';
import { type Ledger, LEDGER_FALLBACK, ledgerRows, ledgerTool, startLedger } from './fixtures/ledger.js';
import { startScriptedWorker } from './fixtures/scripted-worker.js';
import { startSecondApi } from './fixtures/second-api.js';
import { type RequestOptions, startTestStack, type TestStack } from './support/stack.js';

vi.mock('#engine/heal/stages');
vi.mock('#engine/stages/stages');
vi.mock('../apps/worker/src/workflow-bundle.js', () => ({
  WORKFLOW_BUNDLE_PATH: `${import.meta.dirname}/../dist/apps/worker/workflow-bundle.js`,
}));

const REPORT = { proved: ['everything'], unproved: [], rejections: [], rows: [] };
const HOPELESS = { passed: false as const, rejections: [], canRetry: false, explanation: 'No rent of owner anywhere' };

let stack: TestStack;
let worker: Awaited<ReturnType<typeof startScriptedWorker>>;
let ledger: Ledger;
let tool: string;
let count = 0;

const temporal = () => worker.app.get(Temporal).client;
const at = (method: string, path: string, body?: unknown) => stack.api(method, `/v1/tools/${tool}/${path}`, body);
const call = (body: object = {}, options?: RequestOptions, api = stack.api) =>
  api('POST', `/v1/tools/${tool}/run`, { input: { year: '2021' }, ...body }, options);
const health = async () => (await at('GET', 'health')).body;
const heals = async () => (await stack.api('GET', `/v1/jobs?tool=${tool}&kind=heal`)).body.items;
const finish = async (path: string, body?: unknown) => endOf(stack, (await at('POST', path, body)).body.id);
const fileOf = (changes: Partial<ToolDefinition> = {}) => ({
  format: 1,
  droplet: `ledger-${count}`,
  name: 'entries',
  tool: { ...ledgerTool(ledger), ...changes },
});

async function notices() {
  const { items } = (await stack.api('GET', '/v1/webhook/deliveries')).body;
  const read = async ({ id }: { id: string }) => (await stack.api('GET', `/v1/webhook/deliveries/${id}`)).body;
  const all = await Promise.all(items.toReversed().map(read));
  return all.filter((each) => JSON.stringify(each).includes(tool)).map(({ type }) => type);
}

/** Holds the next capture until the function that it gives is called, or its stage is aborted. */
function holdCapture(): () => void {
  const release = new AbortController();
  vi.mocked(captureForHeal).mockImplementationOnce(async (_, { signal }) => {
    await Promise.race([whenAborted(release.signal), whenAborted(signal)]);
    signal.throwIfAborted();
    return {} as never;
  });
  return () => release.abort();
}

beforeAll(async () => {
  stack = await startTestStack({ TOOLDROP_MAX_BUILDS: '1' });
  worker = await startScriptedWorker(stack);
  await stack.api('PUT', '/v1/webhook', { url: `${stack.url}/healthz` });
});

beforeEach(async () => {
  vi.resetAllMocks();
  const stages = await import('#engine/heal/stages');
  for (const stage of [stages.captureForHeal, stages.compileHeal, captureTask, compileCapture]) {
    vi.mocked(stage).mockResolvedValue({} as never);
  }
  vi.mocked(validateHeal).mockImplementation(async () => ({ passed: true, tool: ledgerTool(ledger), report: REPORT }));
  ledger = await startLedger();
  count++;
  tool = await importTool(stack, fileOf());
});

afterEach(() => ledger.close());

afterAll(async () => {
  await worker?.stop();
  await stack?.stop();
});

describe('a call whose recipe fails', () => {
  it('waits for a heal that builds do not hold up, which gets the good results and the failure', async () => {
    vi.mocked(captureTask).mockImplementation((_, { signal }) => whenAborted(signal) as never);
    const build = await stack.api('POST', '/v1/builds', { url: ledger.origin, task: 'Wait.', sample: [{ a: 'b' }] });
    await call({ input: { year: '1999' } });
    ledger.key = 'lines';
    const { body } = await call();
    await stack.api('DELETE', `/v1/jobs/${build.body.id}`);

    const [heal] = await heals();
    expect(body).toMatchObject({
      result: ledgerRows('2021'),
      meta: { version: 2, heal: { status: 'healed', job: heal.id, failedVersion: 1 } },
    });
    expect(vi.mocked(captureForHeal).mock.calls[0]![0]).toMatchObject({
      results: [{ input: { year: '1999' }, rows: ledgerRows('1999') }],
      failure: { input: { year: '2021' } },
    });
    await expect.poll(notices, EVENTUALLY).toEqual(['tool.healed']);
    expect((await readEverything(stack))('Rent of guest in 1999')).toEqual([]);

    const query = new URL((await health()).workflowsUrl).searchParams.get('query')!;
    expect((await temporal().workflow.count(query)).count).toBe(1);
    const { raw } = await temporal().workflow.getHandle(heal.workflow.id).describe();
    expect(Number(raw.executionConfig!.workflowExecutionTimeout!.seconds)).toBe(300);
  });

  it("gets the browser's answer, with the heal behind it", async () => {
    await importTool(stack, fileOf({ fallback: LEDGER_FALLBACK }), '?replace=true');
    const release = holdCapture();
    ledger.key = 'lines';
    const { body } = await call();
    expect(body).toMatchObject({ result: ledgerRows('2021'), meta: { version: 2, strategy: 'browser_script' } });
    await expect.poll(async () => (await health()).health, EVENTUALLY).toBe('healing');
    release();
    await expect.poll(async () => (await call()).body.meta.version, EVENTUALLY).toBe(3);
  });

  it("names the job when its wait ends first, which an app may follow without seeing another login's data", async () => {
    const login = async (user: string) =>
      (await stack.api('POST', '/v1/logins', boardLogin(ledger.origin, user))).body.id;
    const [owners, apps] = [await login('owner'), await login('visitor')];
    await importTool(stack, fileOf(), `?replace=true&login=${owners}`);
    const app = await approveApp(stack, 'droplets', 'build');
    await stack.api('PATCH', `/v1/clients/${app.id}`, { logins: [apps] });
    expect((await call({ login: apps }, app)).body.result).toEqual(ledgerRows('2021', 'visitor'));
    vi.mocked(validateHeal).mockImplementation(
      async (...[, , , { report }]) => (report(HOPELESS.explanation), HOPELESS),
    );
    const release = holdCapture();
    ledger.key = 'lines';

    const early = await call({ login: apps, wait: 0 }, app);
    expectProblem(early, 504, 'timeout');
    const path = `/v1/jobs/${early.body.job}`;
    expectProblem(await stack.api('DELETE', path, undefined, app), 403, 'forbidden');
    const late = call({ login: apps }, app);
    release();
    expectProblem(await late, 502, 'recipe_failed');
    const { body: seen } = await stack.api('GET', path, undefined, app);
    expect(seen).toMatchObject({ kind: 'heal', status: 'failed', error: { code: 'build_failed' } });
    expect(JSON.stringify([seen, (await late).body])).not.toMatch(/owner|workflow/);
    expect(JSON.stringify((await stack.api('GET', path)).body.log)).toContain('owner');
    expect(vi.mocked(captureForHeal).mock.calls[0]![0]).toMatchObject({ results: [], failure: undefined });
  });

  it.each([503, 429])('leaves the version alone after a %i, as does a test', async (status) => {
    ledger.status = status;
    expectProblem(await call(), 502, 'site_unavailable');
    expect((await finish('test')).error.code).toBe('site_unavailable');
    expect([await heals(), await health()]).toMatchObject([[], { version: 1, health: 'unverified' }]);
  });
});

describe('a heal that does not publish', () => {
  it('degrades the tool and backs off, until the site recovers or the operator heals it', async () => {
    vi.mocked(validateHeal).mockResolvedValueOnce(HOPELESS);
    ledger.key = 'lines';
    expectProblem(await call(), 502, 'recipe_failed', /The heal did not mend it/);
    expectProblem(await call(), 502, 'recipe_failed', /none starts by itself for \d+ min/);
    expect(await heals()).toHaveLength(1);
    expect(await health()).toMatchObject({ health: 'degraded', problem: { detail: HOPELESS.explanation } });
    await expect.poll(notices, EVENTUALLY).toEqual(['tool.degraded']);

    ledger.key = 'entries';
    await call();
    await expect
      .poll(async () => (await stack.api('GET', `/v1/tools/${tool}`)).body.health, EVENTUALLY)
      .toBe('healthy');
    ledger.key = 'lines';
    expect(await finish('heal')).toMatchObject({ status: 'succeeded', version: 2 });
  });

  it('does not degrade it when the site went down, or works again', async () => {
    vi.mocked(captureForHeal).mockRejectedValueOnce(new ToolError('site_unavailable', 'Down'));
    ledger.key = 'lines';
    expectProblem(await call(), 502, 'site_unavailable');
    vi.mocked(captureForHeal).mockResolvedValueOnce({ isWorking: true });
    expect((await finish('heal')).status).toBe('succeeded');
    expect([await health(), await notices()]).toMatchObject([{ health: 'healthy', version: 1 }, []]);
  });

  it("ends at its time limit, as does its caller's wait", async () => {
    const { api } = await startSecondApi(stack, { TOOLDROP_HEAL_SECONDS: '2' });
    holdCapture();
    ledger.key = 'lines';
    const answer = await call({ wait: 1000 }, undefined, api);
    expectProblem(answer, 504, 'timeout');
    expect((await endOf(stack, answer.body.job)).error.code).toBe('timeout');
    await Promise.all(vi.mocked(captureForHeal).mock.calls.map(([, { signal }]) => whenAborted(signal)));
    expect((await health()).version).toBe(1);
  });

  it('asks the operator, for longer when the operator started it', async () => {
    const question = { key: 'field/text', kind: 'field' as const, text: 'Which?', evidence: '', options: [] };
    const minutesOf = (job: { question: { expiresAt: string } }) =>
      (Date.parse(job.question.expiresAt) - Date.now()) / 60_000;
    vi.mocked(captureForHeal).mockRejectedValue(new AnswerNeeded(question));
    ledger.key = 'lines';
    const automatic = await endOf(stack, (await call({ wait: 0 })).body.job);
    expect(minutesOf(automatic)).toBeLessThanOrEqual(1);
    await stack.api('DELETE', `/v1/jobs/${automatic.id}`);

    const asking = await finish('heal');
    expect(minutesOf(asking)).toBeGreaterThan(5);
    vi.mocked(captureForHeal).mockResolvedValue({} as never);
    await stack.api('POST', `/v1/jobs/${asking.id}/answers`, { question: asking.question.id, answer: 'none' });
    expect(await endOf(stack, asking.id)).toMatchObject({ status: 'succeeded', version: 2 });
  });
});

describe('versions', () => {
  it('are rolled back to a pin, which nothing replaces until it is lifted', async () => {
    ledger.key = 'lines';
    await call();
    const { body: restored } = await at('POST', 'rollback', { note: 'Wrong rows.' });
    expect(restored).toMatchObject({ version: 3, reason: 'rollback', note: 'Restores version 1. Wrong rows.' });
    expect(restored.diff.steps).toMatchObject([{ kind: 'changed', index: 1, properties: ['path'] }]);
    expect((await at('GET', 'compare?from=1')).body).toMatchObject({ to: 3, steps: [], properties: [] });

    expectProblem(await call(), 502, 'recipe_failed', /pinned/);
    const build = {
      url: ledger.origin,
      task: 'Again.',
      sample: [{ a: 'b' }],
      droplet: `ledger-${count}`,
      name: 'entries',
    };
    for (const refused of [
      await at('POST', 'heal'),
      await stack.api('POST', '/v1/tools/import?replace=true', fileOf()),
      await stack.api('POST', '/v1/builds', build),
    ]) {
      expectProblem(refused, 409, 'conflict', /pinned/);
    }
    expect(await health()).toMatchObject({ health: 'degraded', isPinned: true, version: 3 });

    expect((await at('POST', 'summary', { title: 'Renamed' })).body).toMatchObject({ status: 'succeeded', version: 4 });
    expect(await health()).toMatchObject({ health: 'degraded', isPinned: true, version: 4 });

    await at('DELETE', 'pin');
    expect((await call()).body.meta.version).toBe(5);
    expectProblem(await at('POST', 'rollback', { version: 9 }), 404, 'not_found');
    expectProblem(await at('GET', 'versions/first'), 404, 'not_found');
  });

  it('that arrive during a heal answer its callers, and are not overwritten by it', async () => {
    const release = holdCapture();
    ledger.key = 'lines';
    const waiting = call();
    await vi.waitFor(() => expect(captureForHeal).toHaveBeenCalled(), EVENTUALLY);
    await importTool(stack, fileOf(), '?replace=true');
    expect((await waiting).body.meta.version).toBe(2);
    release();
    expect((await endOf(stack, (await heals())[0].id)).error.code).toBe('conflict');
    await expect.poll(health, EVENTUALLY).toMatchObject({ version: 2, health: 'healthy' });
  });

  it('come from edits that pass validation, and from no others', async () => {
    expect(await finish('summary', { summary: 'Better.' })).toMatchObject({ kind: 'edit', version: 2 });
    const wrong = fileOf(ledgerTool({ ...ledger, key: 'guess' }));
    expect((await finish('recipe', wrong)).error.code).toBe('build_failed');
    ledger.key = 'guess';
    expect((await finish('recipe?note=Renamed', wrong)).version).toBe(3);

    const [third, second] = (await at('GET', 'versions')).body.items;
    expect(third).toMatchObject({ isActive: true, reason: 'import', note: 'Renamed', evidence: { rejections: [] } });
    expect(second.diff.properties).toContainEqual({
      property: 'summary',
      before: wrong.tool.summary,
      after: 'Better.',
    });
    expectProblem(await at('POST', 'recipe', { ...wrong, name: 'other' }), 422, 'invalid_input', /other/);
    expectProblem(await at('POST', 'fields', { name: 'text' }), 409, 'conflict');
  });

  it('undo no edit and break no watch unless that is confirmed', async () => {
    const wider = structuredClone(fileOf());
    const { properties } = wider.tool.outputSchema.items as { properties: Record<string, object> };
    const { fields } = wider.tool.recipe.steps[1] as { fields: Record<string, unknown> };
    [properties.again, fields.again] = [properties.text!, fields.text];
    await importTool(stack, wider, '?replace=true');
    expectProblem(await at('POST', 'fields', { name: 'more' }), 409, 'needs_confirmation', /edited in version 2/);
    await finish('summary', { title: 'My entries' });

    const order = { name: 'Rent', tool, input: { year: '2021' }, every: '1d', key: 'again' };
    const { body: watch } = await stack.api('POST', '/v1/watches', order);
    expectProblem(await at('POST', 'rollback', { version: 1 }), 409, 'needs_confirmation', /"Rent" needs .*"again"/);
    expect((await at('POST', 'rollback', { version: 1, force: true })).body).toMatchObject({
      version: 4,
      note: 'Restores version 1. The field "again" is dropped.',
      tool: { title: 'My entries' },
    });
    await stack.api('DELETE', `/v1/watches/${watch.id}`);
  });

  it('of a write tool are edited and healed without a request to its site', async () => {
    const file = boardToolFile(ledger.origin, 'write');
    vi.mocked(captureTask).mockResolvedValue({ moments: [] });
    vi.mocked(compileCapture).mockResolvedValue({ candidates: [] });
    vi.mocked(validateDraft).mockResolvedValue({ passed: true, tool: file.tool, report: REPORT });
    const order = {
      url: ledger.origin,
      task: 'Post.',
      inputs: { text: 'Hi' },
      authority: 'write',
      droplet: 'board',
      name: 'write',
    };
    ({ tool } = await stack.build(order));
    expectProblem(await at('POST', 'test'), 422, 'invalid_input', /write tool/);
    expectProblem(await at('POST', 'recipe', { ...file, tool: ledgerTool(ledger) }), 422, 'invalid_input', /authority/);
    expect((await finish('summary', { title: 'Post' })).version).toBe(2);
    expect(await finish('heal')).toMatchObject({ kind: 'heal', version: 3 });
    expect(vi.mocked(captureTask).mock.lastCall![0]).toMatchObject({ task: 'Post.', authority: 'write' });
    expect([(await stack.api('GET', `/v1/tools/${tool}`)).body.title, ledger.requests]).toEqual(['Post', []]);
  });
});

it('marks a write tool whose recipe fails as degraded, and leaves its heal to the operator', async () => {
  const file = boardToolFile(ledger.origin, 'write', 'broken-board');
  file.tool.recipe.steps[0] = { op: 'http', url: '{{site}}/api', save: { token: '$.token' } };
  tool = await importTool(stack, file);
  const { approval } = (await call({ input: { text: 'Hi' } })).body;
  expectProblem(await stack.api('POST', `/v1/approvals/${approval.id}`, { decision: 'approve' }), 502, 'recipe_failed');
  await expect.poll(notices, EVENTUALLY).toEqual(['approval.pending', 'tool.degraded']);
  expect([(await health()).health, await heals(), ledger.requests]).toEqual(['degraded', [], ['GET /api']]);
  expectProblem(await at('POST', 'heal'), 422, 'invalid_input', /imported/);
});

describe('tests', () => {
  it('or calls with rows make an imported tool healthy, and nothing else does', async () => {
    expect((await finish('summary', { summary: 'Better.' })).version).toBe(2);
    expect((await health()).health).toBe('unverified');
    await finish('test');
    expect((await health()).health).toBe('healthy');

    await importTool(stack, fileOf(), '?replace=true');
    expect((await stack.api('GET', `/v1/tools/${tool}`)).body.health).toBe('unverified');
    await call();
    await expect.poll(health, EVENTUALLY).toMatchObject({ version: 3, health: 'healthy' });
  });

  it("of a site's tools report what they saw", async () => {
    const site = (await stack.api('GET', '/v1/sites')).body.items.find(
      ({ origin }: Ledger) => origin === ledger.origin,
    );
    const { items } = (await stack.api('POST', `/v1/sites/${site.id}/test`)).body;
    expect(items).toMatchObject([{ kind: 'test', tool }]);
    expect(await endOf(stack, items[0].id)).toMatchObject({
      status: 'succeeded',
      report: { rows: ledgerRows('2020') },
    });
  });

  it('run on the daily schedule, and heal a tool before a caller meets the break', async () => {
    for (const { id } of (await stack.api('GET', '/v1/droplets')).body.items) {
      await stack.api('PATCH', `/v1/droplets/${id}`, { enabled: id === `ledger-${count}` });
    }
    ledger.key = 'lines';
    await temporal().schedule.getHandle(worker.app.get(Installation).own('daily-tests')).trigger();
    await expect.poll(async () => (await health()).version, EVENTUALLY).toBe(2);
    const { lastTest, lastHeal } = await health();
    expect(lastTest.error).toMatchObject({ code: 'recipe_failed', job: lastHeal.id });
  });
});

it('fails a broken call without waiting while Temporal is down, and does not blame the tool', async () => {
  await stack.kill('temporal');
  expect((await call()).status).toBe(200);
  ledger.key = 'lines';
  expectProblem(await call(), 502, 'recipe_failed', /The heal could not run/);
  expect((await health()).health).toBe('healthy');
  await stack.start('temporal');
});
