import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { identify } from '../../apps/cli/src/processes/table.js';
import { approveApp, EVENTUALLY, expectProblem } from '../fixtures/api.js';
import { callTool, connectMcp, failure, toolNames } from '../fixtures/mcp.js';
import { startModule, writeModule } from '../fixtures/modules.js';
import { stack } from '../support/shared-stack.js';

const NOTE_SCHEMA = { type: 'object', properties: { note: { type: 'string' } }, required: ['note'] };
const NOTES = `
let runs = 0;
export default {
  ...offering({
    add: () => ({ runs: ++runs }),
    echo: ({ value }) => value,
    fail() { throw new Error('the ink ran out'); },
    erase: (_, { storage }) => storage.update('erased', (count = 0) => count + 1),
    store: ({ op, args }, { storage }) => storage[op](...args),
    fill: ({ key, size }, { storage }) => storage.set(key, 'x'.repeat(size)),
    process: () => ({ pid: process.pid, env: process.env, argv: process.argv }),
  }, { add: { inputSchema: ${JSON.stringify(NOTE_SCHEMA)} }, erase: { isDestructive: true } }),
  actions: [{ title: 'Ring the bell', run: ({ storage }) => storage.update('rung', (count = 0) => count + 1) }],
};`;
const UNRULY = `
import { spawn } from 'node:child_process';
import { writeSync } from 'node:fs';
export default offering({
  pid: () => process.pid,
  helper: () => spawn('sleep', ['600']).pid,
  heed: (_, { signal, storage }) => new Promise((done) => (signal.onabort = () => done(storage.set('heard', true)))),
  heard: (_, { storage }) => storage.get('heard'),
  ignore: (_, { progress }) => sleep(600_000, progress('Begun.')),
  loop(_, { progress }) { progress('Begun.'); for (;;); },
  exit: () => process.exit(3),
  wipe: () => process.exit(4),
  reject: () => { Promise.reject(new Error('nobody caught this')); return sleep(600_000); },
  huge: () => 'x'.repeat(9 * 2 ** 20),
  print() { for (let line = 0; line < 1000; line++) console.log('x'.repeat(1000)); console.log('the end'); },
  garble: () => { writeSync(3, 'not a message\\n'); return sleep(600_000); },
  lie: () => ({ count: 'three' }),
}, { wipe: { isDestructive: true }, lie: { outputSchema: { type: 'object', properties: { count: { type: 'number' } } } } });`;
const PRYING = `
import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { defineDroplet } from 'tooldrop/sdk';
export default defineDroplet(offering({
  read: ({ path }) => ({ text: readFileSync(path, 'utf8') }),
  write: ({ path }) => writeFileSync(path, 'written'),
  link: ({ path, to }) => symlinkSync(to, path),
  program: () => String(execFileSync('true')),
  worker: () => void new Worker('', { eval: true }),
  signal: () => process.kill(process.ppid, 0),
  fetch: async ({ url }) => (await fetch(url)).status,
}));`;

/** A module that never ends loading, beside which the first tests run. */
let freezing: ReturnType<typeof startModule>;

const connect = async (...grants: string[]) => connectMcp(stack.url, await approveApp(stack, 'droplets', ...grants));
const run = (droplet: string, name: string, input = {}) =>
  stack.api('POST', `/v1/tools/droplet_${droplet}_${name}/run`, { input });
const resultOf = async (droplet: string, name: string, input = {}) => (await run(droplet, name, input)).body.result;
const stateOf = async (id: string) => (await stack.api('GET', `/v1/droplets/${id}`)).body;
const expectEnded = (pid: number) => expect.poll(() => identify(pid), EVENTUALLY).toBeUndefined();

beforeAll(async () => {
  await Promise.all([
    startModule(stack, 'notes', NOTES),
    startModule(stack, 'unruly', UNRULY, { permissions: { programs: true } }),
  ]);
  freezing = startModule(stack, 'freezer', 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0);');
});

describe('what an app gets of a droplet', () => {
  it('is nothing until MCP is on, the app is approved and it may browse droplets', async () => {
    const { body: early } = await stack.api('POST', '/v1/clients', { name: 'Early', grants: ['droplets'] });
    await expect(connectMcp(stack.url, early)).rejects.toThrow(/switched off/);
    await expect(connectMcp(stack.url, await approveApp(stack, 'delete'))).rejects.toThrow(/Browse and manage/);
    await expect(connectMcp(stack.url, { key: 'unknown' })).rejects.toThrow(/unauthorized/);
    expect(await toolNames(await connectMcp(stack.url, early))).toContain('droplet_notes_add');
  });

  it('is each tool as droplet_<id>_<name>, with its summary and its schema, which the arguments must fit', async () => {
    const client = await connect();
    const listed = (await client.listTools()).tools.find(({ name }) => name === 'droplet_notes_add');
    expect(listed).toMatchObject({ title: 'add', description: 'About add.', inputSchema: NOTE_SCHEMA });
    expect(await callTool(client, 'droplet_notes_add', { note: 7 })).toMatchObject(
      failure(/notes.*note must be string/),
    );
    expect((await callTool(client, 'droplet_notes_add', { note: 'A heron.' })).json).toEqual({ runs: 1 });
  });

  it.each([
    ['Two herons.', undefined],
    ['{"broken":', undefined],
    [{ herons: 2 }, { herons: 2 }],
    ['{"herons":2}', { herons: 2 }],
    ['"heron"', { result: 'heron' }],
    [['heron'], { result: ['heron'] }],
    [undefined, { result: null }],
  ])('is text, or structured content for JSON: %j', async (value, json) => {
    const answer = await callTool(await connect(), 'droplet_notes_echo', { value });
    expect(answer).toMatchObject({ json, text: json ? JSON.stringify(json) : value });
  });

  it('is a failed call that names the droplet, for an error', async () => {
    expect(await callTool(await connect(), 'droplet_notes_fail')).toMatchObject(failure(/droplet notes.*ink ran out/));
    expectProblem(await run('notes', 'fail'), 502, 'droplet_failed', /droplet notes.*ink ran out/);
  });

  it("is still there after a request to delete one of a module's tools", async () => {
    expectProblem(await stack.api('DELETE', '/v1/tools/droplet_notes_fail'), 422, 'invalid_input', /Uninstall/);
    expect(await stateOf('notes')).toMatchObject({ enabled: true });
  });

  it('is a timeout that cancels the task, for a slow call', async () => {
    const client = await connect();
    const pid = await resultOf('unruly', 'pid');
    expect(await callTool(client, 'droplet_unruly_heed')).toMatchObject(failure(/unruly failed \(timeout\)/));
    expect(await resultOf('unruly', 'heard')).toBe(true);
    expect(await resultOf('unruly', 'pid')).toBe(pid);
  });

  it('is its tools as they are after any droplet has changed', async () => {
    const source = `import { existsSync } from 'node:fs';
      export default { get mcpTools() { return [tool(existsSync('grown') ? 'after' : 'before')]; }, performMCPTool() {} };`;
    const { folder } = await startModule(stack, 'growing', source);
    const client = await connect();
    expect(await toolNames(client, 'droplet_growing_')).toEqual(['before']);
    writeFileSync(join(folder, 'grown'), '');
    await callTool(client, 'droplet_set_enabled', { id: 'world-clock', enabled: false });
    await expect.poll(() => toolNames(client, 'droplet_growing_'), EVENTUALLY).toEqual(['after']);
  });

  it('is at most 32 tools and none that breaks a rule, and only the operator sees why', async () => {
    const source = `export default { performMCPTool() {}, mcpTools: [
      tool('Capital'), tool('untitled', { title: '' }), tool('unsaid', { summary: ' ' }), tool('listed', { inputSchema: [] }),
      tool('lax', { inputSchema: { properties: { anything: true } } }),
      ...Array.from({ length: 32 }, (_, index) => tool('n' + index)) ] };`;
    const { leftOut } = await startModule(stack, 'crowd', source);
    const client = await connect();
    expect(await toolNames(client, 'droplet_crowd_')).toEqual([
      'lax',
      ...Array.from({ length: 31 }, (_, n) => `n${n}`),
    ]);
    const reasons = { Capital: /name/, untitled: /title/, unsaid: /summary/, listed: /JSON object/, n31: /at most 32/ };
    expect(leftOut).toMatchObject(
      Object.entries(reasons).map(([name, reason]) => ({ name, reason: expect.stringMatching(reason) })),
    );
    expect((await callTool(client, 'droplet_search_store', { query: 'crowd' })).text).not.toMatch(/leftOut|folder/);
  });

  it('is nothing if it needs a later API, and only actions if it declares an earlier one', async () => {
    writeModule(join(stack.home, 'droplets'), 'future', NOTES, { minAPI: '1.100.0' });
    const client = await connect();
    const switched = await callTool(client, 'droplet_set_enabled', { id: 'future', enabled: true });
    expect(switched).toMatchObject(failure(/needs droplet API 1.100.0/));
    const past = await startModule(stack, 'past', NOTES, { minAPI: '1.9' });
    expect(past).toMatchObject({ tools: [], actions: ['Ring the bell'] });
    expect(past.leftOut[0].reason).toMatch(/minAPI 1.21.0/);
    expect((await toolNames(client)).join()).not.toMatch(/future|past/);
  });

  it('is each action under its title, without arguments, by the handler that REST runs', async () => {
    const client = await connect();
    const action = { droplet: 'notes', title: 'Ring the bell' };
    const listed = (await client.listTools()).tools.find(({ name }) => name === 'droplet_run_action');
    expect(listed?.description).toContain(JSON.stringify(action));
    expect((await callTool(client, 'droplet_run_action', action)).json).toEqual({ result: 1 });
    expect((await stack.api('POST', '/v1/droplets/notes/actions', { title: action.title })).body.result).toBe(2);
    expect(await callTool(client, 'droplet_run_action', { ...action, loud: true })).toMatchObject(failure(/"loud"/));
    expect(await callTool(client, 'droplet_run_action', { ...action, title: 'Fly' })).toMatchObject(
      failure(/Ring the/),
    );
  });

  it('is a destructive tool only with "Delete and clear items", and each call asks', async () => {
    const plain = await connect();
    expect(await toolNames(plain)).not.toContain('droplet_notes_erase');
    expect(await callTool(plain, 'droplet_notes_erase')).toMatchObject(failure(/Delete and clear items/));

    const client = await connect('delete');
    for (const count of [1, 2]) {
      const asked = await callTool(client, 'droplet_notes_erase');
      expect(asked).toMatchObject(failure(/approval.*get_job/s));
      const [id] = /[\da-f-]{36}/.exec(asked.text)!;
      expect((await callTool(client, 'get_job', { id })).json.status).toBe('pending');
      const outcome = callTool(client, 'get_job', { id, wait: 45 });
      await stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' });
      expect((await outcome).json).toMatchObject({ status: 'succeeded', result: count });
    }
  });
});

describe("a module's storage", () => {
  const store = (op: string, ...args: unknown[]) => run('notes', 'store', { op, args });

  it("is the droplet's own, keeps any JSON, and outlasts its process", async () => {
    const value = { b: 'nul \u0000', a: ['𝄞', null] };
    await store('set', 'ключ', value);
    await startModule(stack, 'twin', NOTES);
    expect(await resultOf('twin', 'store', { op: 'keys', args: [] })).toEqual([]);
    const { pid } = await resultOf('notes', 'process');
    await stack.api('PATCH', '/v1/droplets/notes', { enabled: false });
    await expectEnded(pid);
    await stack.api('PATCH', '/v1/droplets/notes', { enabled: true });
    expect(JSON.stringify((await store('get', 'ключ')).body.result)).toBe(JSON.stringify(value));
    await store('delete', 'ключ');
    expect((await store('keys')).body.result).not.toContain('ключ');
  });

  it('loses no update among calls at once', async () => {
    const ring = () => stack.api('POST', '/v1/droplets/twin/actions', { title: 'Ring the bell' });
    await Promise.all(Array.from({ length: 10 }, ring));
    expect(await resultOf('twin', 'store', { op: 'get', args: ['rung'] })).toBe(10);
  });

  it('refuses what is past its limits', async () => {
    expectProblem(await store('set', 'a\u0000', 1), 502, 'droplet_failed', /control character/);
    expectProblem(await run('twin', 'fill', { key: 'big', size: 2 ** 20 }), 502, 'droplet_failed', /1 MiB/);
    const fill = (key: number) => run('twin', 'fill', { key: String(key), size: 2 ** 20 - 2 });
    for (let key = 0; key < 15; key++) await fill(key);
    expectProblem(await fill(15), 502, 'droplet_failed', /full/);
    expect((await fill(14)).status).toBe(200);
    expect((await stateOf('twin')).storage.keys).toBe(16);
  });
});

describe("a module's permissions", () => {
  const switchOn = (id: string, more = {}, app = {}) =>
    stack.api('PATCH', `/v1/droplets/${id}`, { enabled: true, ...more }, app);
  const expectDenied = async (...call: Parameters<typeof run>) =>
    expectProblem(await run(...call), 502, 'droplet_failed', /permission|signals/);
  function scratchFolder() {
    const folder = mkdtempSync(join(tmpdir(), 'tooldrop-module-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    return folder;
  }

  it('are reading its own folder and the network, and no more', async () => {
    await startModule(stack, 'prying', PRYING);
    expect((await resultOf('prying', 'read', { path: 'droplet.json' })).text).toContain('prying');
    expect(await resultOf('prying', 'fetch', { url: `${stack.url}/healthz` })).toBe(200);
    for (const path of [join(stack.home, 'keys/vault.key'), '../../keys/operator.key', '../notes/index.mjs']) {
      await expectDenied('prying', 'read', { path });
    }
    await expectDenied('prying', 'write', { path: 'droplet.json' });
    for (const name of ['program', 'worker', 'signal']) await expectDenied('prying', name);
  });

  it('hold for a folder that is a link, and are not widened by a link in the folder', async () => {
    const source = writeModule(scratchFolder(), 'linked', PRYING);
    symlinkSync(source, join(stack.home, 'droplets/linked'));
    expect((await switchOn('linked')).body).toMatchObject({ status: 'running' });
    await expectDenied('linked', 'read', { path: join(stack.home, 'keys/vault.key') });
    await stack.api('DELETE', '/v1/droplets/linked');

    for (const [id, target] of Object.entries({ outward: '../../keys', upward: '.', dangling: '../../later' })) {
      symlinkSync(target, join(writeModule(join(stack.home, 'droplets'), id, PRYING), 'way'));
      expect((await switchOn(id)).body).toMatchObject({ status: 'failed', problem: expect.stringMatching(/link way/) });
    }
  });

  it('grow only by what its manifest asks and the operator agrees to', async () => {
    const [folder, app] = [scratchFolder(), await approveApp(stack, 'droplets')];
    const [path, permissions] = [join(folder, 'note'), { write: [folder] }];
    writeModule(join(stack.home, 'droplets'), 'asking', PRYING, { permissions });
    expectProblem(await switchOn('asking'), 409, 'conflict', new RegExp(`may write ${folder}`));
    expectProblem(await switchOn('asking', {}, app), 403, 'forbidden');
    expectProblem(await switchOn('asking', { permissions }, app), 403, 'forbidden');
    expectProblem(await switchOn('asking', { permissions: { programs: true } }), 409, 'conflict', /does not ask/);
    expect((await switchOn('asking', { permissions })).body).toMatchObject({ status: 'running', asksTo: [] });
    await run('asking', 'write', { path });
    expect(readFileSync(path, 'utf8')).toBe('written');
    await expectDenied('asking', 'link', { path: `${path}-link`, to: stack.home });

    const greedy = writeModule(scratchFolder(), 'asking', PRYING, { permissions: { ...permissions, programs: true } });
    const { body } = await stack.api('POST', '/v1/droplets', { folder: greedy, replace: true });
    expect(body).toMatchObject({ status: 'off', tools: [], problem: expect.stringMatching(/may run programs/) });
  });

  it("never take in toolDrop's home", async () => {
    const { problem } = await startModule(stack, 'sweeping', PRYING, {
      permissions: { read: [join(stack.home, '..')] },
    });
    expect(problem).toMatch(/own data or keys/);
  });
});

describe('a module that misbehaves', () => {
  it('was given no key, and no other secret of the environment', async () => {
    const { env, argv } = await resultOf('notes', 'process');
    expect(Object.keys(env).filter((name) => /TOOLDROP|OTHER_TOKEN/.test(name))).toEqual([]);
    expect(JSON.stringify([env, argv])).not.toContain(stack.key);
  });

  it('holds up no other while it throws, exits or freezes at load, and the operator sees why', async () => {
    const thrower = await startModule(stack, 'thrower', 'throw new Error("no ink at all");');
    expect(thrower).toMatchObject({ status: 'failed', tools: [], problem: expect.stringMatching(/no ink at all/) });
    expect((await startModule(stack, 'leaver', 'process.exit(7);')).problem).toMatch(/exit code 7/);
    expect((await run('notes', 'echo')).status).toBe(200);
    expect((await freezing).problem).toMatch(/did not load within 6 seconds/);
    expect(await startModule(stack, 'thrower', NOTES)).toMatchObject({ status: 'running' });
  });

  it.each([
    ['exit', /exit code 3/],
    ['reject', /nobody caught this/],
    ['garble', /own channel/],
    ['huge', /larger than 8 MiB/],
    ['lie', /result.count must be number/],
  ])('fails only the call when it does this: %s', async (name, cause) => {
    expectProblem(await run('unruly', name), 502, 'droplet_failed', cause);
    expect((await run('unruly', 'pid')).status).toBe(200);
  });

  it('shows the operator its last fault and the end of what it printed', async () => {
    await run('unruly', 'print');
    await expect.poll(async () => (await stateOf('unruly')).output, EVENTUALLY).toMatch(/the end\n$/);
    const { output, lastFault } = await stateOf('unruly');
    expect(output.length).toBeLessThanOrEqual(8000);
    expect(lastFault.detail).toMatch(/own channel/);
  });

  it('leaves the outcome of a destructive call unknown when it ends during it', async () => {
    const { id } = (await run('unruly', 'wipe')).body.approval;
    expectProblem(await stack.api('POST', `/v1/approvals/${id}`, { decision: 'approve' }), 502, 'outcome_unknown');
  });

  it.each(['ignore', 'loop'])('is ended with what it started when a cancelled task goes on: %s', async (name) => {
    const [pid, helper] = [await resultOf('unruly', 'pid'), await resultOf('unruly', 'helper')];
    const giveUp = new AbortController();
    const options = { signal: giveUp.signal, onprogress: () => giveUp.abort() };
    const call = (await connect()).callTool({ name: `droplet_unruly_${name}` }, undefined, options);
    await expect(call).rejects.toThrow(/abort/);
    await Promise.all([expectEnded(pid), expectEnded(helper)]);
    expect(await resultOf('unruly', 'pid')).toEqual(expect.any(Number));
  });
});
