import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { liveRecords } from '../../apps/cli/src/processes/records.js';
import { Home } from '../../apps/cli/src/stack/home.js';
import { expectProblem, importTool } from '../fixtures/api.js';
import { startTestStack, type TestStack } from '../support/stack.js';
import { type HostileSite, hostileToolFile, startHostileSite, type Way } from './hostile-site.js';
import { CHUNKED, chunks, rawRequest } from './raw-request.js';

const HEAP_MB = 512;
const RESIDENT_MB = 1000;
const CALL_SECONDS = 30;
const TOO_LARGE = /larger than the limit of 20 MB/;
const BOMBS = ['gzip', 'deflate', 'brotli', 'stacked'];

let stack: TestStack;
let site: HostileSite;
let pids: Record<string, number>;

function pidsOf({ home }: TestStack): Record<string, number> {
  const records = liveRecords(new Home(home).records);
  return Object.fromEntries(records.map(({ file, pid }) => [basename(file).split('.')[0], pid]));
}

function peakMb(part: string): number {
  return Math.round(Number(/^VmHWM:\s*(\d+)/m.exec(readFileSync(`/proc/${pids[part]}/status`, 'utf8'))![1]) / 1024);
}

const call = (way: Way, path: string) =>
  stack.api('POST', `/v1/tools/droplet_hostile_${way}/run`, { input: { path }, wait: 0 });

async function expectServing(way: Way = 'html'): Promise<void> {
  expect((await call(way, 'fine')).body.result).toEqual([{ id: '1' }, { id: '2' }]);
  expect(pidsOf(stack)).toEqual(pids);
  for (const part of ['api', 'worker']) expect(peakMb(part), `the ${part}'s peak in MB`).toBeLessThan(RESIDENT_MB);
}

beforeAll(async () => {
  const env = { NODE_OPTIONS: `--max-old-space-size=${HEAP_MB}`, TOOLDROP_CALL_SECONDS: String(CALL_SECONDS) };
  [stack, site] = await Promise.all([startTestStack(env, false), startHostileSite()]);
  pids = pidsOf(stack);
  for (const way of ['html', 'json', 'browser'] as const) await importTool(stack, hostileToolFile(site.origin, way));
});

afterAll(async () => {
  console.log(`Peak resident size: API ${peakMb('api')} MB, worker ${peakMb('worker')} MB.`);
  site.close();
  await stack.stop();
});

describe('a plain call', () => {
  it.each<[Way, string, RegExp]>([
    ...[...BOMBS, 'endless'].map((path): [Way, string, RegExp] => ['html', path, TOO_LARGE]),
    ['html', 'endless-rows', /50000 rows/],
    ['html', 'endless-pages', /500 pages/],
    ['html', 'empty-pages', /20 empty pages/],
    ['html', 'deep-html', /1000 elements deep/],
    ['html', 'many-elements', /500000 elements/],
    ['html', 'many-words', /1000 elements deep/],
    ['html', 'nested-rows', /steps/],
    ['html', 'huge-headers', /headers are larger/],
    ['html', 'many-cookies', /3000 cookies/],
    ['json', 'deep-json', /256 levels/],
    ['json', 'many-values', /2000000 values/],
    ['json', 'many-rows', /200000 rows/],
  ])('for %s refuses %s', async (way, path, detail) => {
    expectProblem(await call(way, path), 502, 'limit_exceeded', detail);
    await expectServing();
  });

  it('refuses fifty bombs and endless responses at once', async () => {
    const paths = Array.from({ length: 10 }, () => [...BOMBS, 'endless']).flat();
    for (const answer of await Promise.all(paths.map((path) => call('html', path)))) {
      expectProblem(answer, 502, 'limit_exceeded', TOO_LARGE);
    }
    await expectServing();
  });
});

describe('the browser', () => {
  it.each<[string, RegExp]>([
    ...[...BOMBS, 'small-gzip', 'endless'].map((path): [string, RegExp] => [path, TOO_LARGE]),
    ['with-endless-script', /1000 MB of memory/],
    ['endless-rows', /50000 rows/],
    ['deep-by-script', /1000 elements deep/],
    ['huge-headers', /HEADERS_TOO_BIG/],
  ])('refuses %s', async (path, detail) => {
    expectProblem(await call('browser', path), 502, 'limit_exceeded', detail);
    await expectServing('browser');
  });

  it('refuses several at once', async () => {
    const answers = await Promise.all(['gzip', 'endless', 'small-gzip'].map((path) => call('browser', path)));
    for (const answer of answers) expectProblem(answer, 502, 'limit_exceeded', TOO_LARGE);
    await expectServing('browser');
  });
});

describe('a build', () => {
  it.each<[string, RegExp]>([
    ['gzip', TOO_LARGE],
    ['endless', TOO_LARGE],
    ['deep-by-script', /1000 elements deep/],
    ['huge-headers', /HEADERS_TOO_BIG/],
  ])('fails on %s', async (path, detail) => {
    const job = await stack.build({ url: `${site.origin}/${path}`, task: 'List the items', sample: [{ id: '1' }] });
    expect(job).toMatchObject({ status: 'failed', error: { detail: expect.stringMatching(detail) } });
    await expectServing();
  });

  it('fails on an API description that is a bomb', async () => {
    const [url, openapi] = [`${site.origin}/fine`, `${site.origin}/brotli`];
    const job = await stack.build({ url, openapi, task: 'List the items', sample: [{ id: '1' }, { id: '2' }] });
    expect(job).toMatchObject({ status: 'failed', error: { detail: expect.stringMatching(TOO_LARGE) } });
    await expectServing();
  });
});

describe("a webhook's receiver", () => {
  it.each([
    ['gzip', 'delivered'],
    ['endless', 'delivered'],
    ['dripping', 'delivered'],
    ['huge-headers', 'failed'],
  ])('that answers with %s has the event %s', async (path, status) => {
    await stack.api('PUT', '/v1/webhook', { url: `${site.origin}/${path}` });
    const answers = await Promise.all(Array.from({ length: 10 }, () => stack.api('POST', '/v1/webhook/test')));
    expect(answers.map(({ body }) => body.status)).toEqual(Array(10).fill(status));
    await expectServing();
  });
});

describe('request bodies', () => {
  it('are refused without end, thirty at once', async () => {
    const send = () => rawRequest(stack, 'POST /v1/builds', [CHUNKED], chunks());
    const statuses = (await Promise.all(Array.from({ length: 30 }, send))).map(({ status }) => status);
    expect(statuses.filter((status) => status !== 413 && status !== 503)).toEqual([]);
    expect(statuses).toContain(503);
    await expectServing();
  });

  it.each([
    ['nested', '['.repeat(30_000_000), 400, /64 levels/],
    ['of too many values', `[${'{},'.repeat(10_000_000)}0]`, 400, /2000000 values/],
    ['of all the values that are allowed', `{"file": {"a": [${'{},'.repeat(999_000)}0]}}`, 422, /not an exported/],
  ])('are refused when %s, two at once', async (_, body, status, detail) => {
    const answers = await Promise.all([1, 2].map(() => stack.api('POST', '/v1/droplets', body)));
    for (const answer of answers) expectProblem(answer, status, 'invalid_input', detail);
    await expectServing();
  });
});

it('ends calls that a site keeps waiting, plain and in the browser', async () => {
  // Not beside the bombs: while Chromium swells, every response that it is taking in fails.
  const answers = await Promise.all([call('html', 'dripping'), call('browser', 'dripping')]);
  expect(answers.map(({ body }) => body.code)).toEqual(['timeout', 'timeout']);
  await expectServing('browser');
});
