import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { ToolError } from '#recipes';
import { withDeadline } from '../cancellation.js';
import { DEFAULT_LIMITS } from '../limits.js';
import { paceOf, SiteQueues } from './site-queues.js';
import { type Claim, type Pace, Turns } from './turns.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** `log` gets each name that has had its turn, or else the code and the seconds of its refusal. */
function queue(pace: Partial<Pace>, queueLength = 100) {
  const turns = new Turns('x', { concurrency: 1, requestsPerSecond: null, ...pace }, { queueLength, queueMs: 5000 });
  const log: string[] = [];
  const join = (names: string, claim: Partial<Claim> = {}) => {
    for (const name of names) {
      turns.take({ signal: new AbortController().signal, ...claim }).then(
        () => log.push(name),
        ({ code, retryAfter }: ToolError) => log.push(`${name} ${code} ${retryAfter}`),
      );
    }
  };
  const after = async (ms: number) => (await vi.advanceTimersByTimeAsync(ms), log.splice(0));
  return { turns, join, after };
}

test('only loopback sites have no rate, and the operator can set either part', () => {
  const rates = ['http://127.0.0.1:1', 'http://localhost', 'http://[::1]', 'http://10.0.0.1', 'https://localhost.test'];
  expect(rates.map((origin) => paceOf(origin).requestsPerSecond)).toEqual([null, null, null, 10, 10]);
  expect(paceOf('https://a.test', { requestsPerSecond: null })).toEqual({ concurrency: 6, requestsPerSecond: null });
});

test("a rate lets a second's worth through at once, and refuses who would wait in vain", async () => {
  const { join, after } = queue({ concurrency: 99, requestsPerSecond: 2 });
  join('abcdefghijklmn');
  expect(await after(0)).toEqual(['a', 'b', 'n overloaded 6']);
  expect(await after(499)).toEqual([]);
  expect(await after(501)).toEqual(['c', 'd']);
});

test('a full queue refuses newcomers alone; precedence goes first, and the rest alternate', async () => {
  const { turns, join, after } = queue({}, 2);
  join('abcd');
  join('uv', { isUnderWay: true });
  join('w', { precedence: { waitUntil: Infinity } });
  expect(await after(0)).toEqual(['a', 'd overloaded 1']);
  for (let count = 0; count < 6; count++) turns.giveBack();
  expect(await after(0)).toEqual([...'wbucv']);
  expect(turns.isIdle).toBe(true);
});

test('a waiter leaves when it hangs up or its time is over, and a new limit holds for the others', async () => {
  const { turns, join, after } = queue({});
  const hangUp = new AbortController();
  join('ab');
  join('c', { signal: hangUp.signal });
  join('j', { precedence: { waitUntil: Infinity } });
  hangUp.abort();
  expect(await after(60_000)).toEqual(['a', 'c cancelled undefined', 'b overloaded 5']);
  turns.setPace({ concurrency: 2, requestsPerSecond: null });
  expect(await after(0)).toEqual(['j']);
});

test('a short silence is waited for, and a long one is an error with its length', async () => {
  const { turns, join, after } = queue({});
  turns.keepQuiet(2000);
  join('ab');
  expect(await after(1999)).toEqual([]);
  expect(await after(1)).toEqual(['a']);
  turns.keepQuiet(60_000);
  turns.giveBack();
  join('c');
  expect(await after(60_000)).toEqual(['b site_unavailable 60', 'c site_unavailable 60']);
  expect(turns.tryTake()).toBe(true);
});

test('callers are served in turn, and whoever has filled the queue makes room for another', async () => {
  const { turns, join, after } = queue({}, 5);
  join('abcdefg', { caller: 'greedy' });
  join('XYZ', { caller: 'modest' });
  expect(await after(0)).toEqual(['a', 'g overloaded 1', 'f overloaded 1', 'e overloaded 1', 'Z overloaded 1']);
  for (let count = 0; count < 5; count++) turns.giveBack();
  expect(await after(0)).toEqual([...'bXcYd']);
});

test("one caller's runs under way neither shut another out nor hold it back", async () => {
  const { turns, join, after } = queue({}, 5);
  join('a'.repeat(40), { caller: 'greedy', isUnderWay: true });
  join('b', { caller: 'greedy' });
  join('X', { caller: 'modest' });
  turns.giveBack();
  expect(await after(0)).toEqual(['a', 'b overloaded 1', 'X']);
});

test.each([
  ['60', 0, 'its turn'],
  ['60', 2, 'site_unavailable'],
  ['300', 0, 'site_unavailable'],
])('with Retry-After: %s after %i tries, a job gets %s, and a call fails at once', async (retryAfter, tries, got) => {
  const [origin, queues] = ['https://shop.example', new SiteQueues(DEFAULT_LIMITS)];
  const network = { privateOrigins: [], precedence: { waitUntil: Infinity } };
  const { signal } = new AbortController();
  const haste = queues.noteAnswer(origin, { status: 429, retryAfter, tries, sentAt: performance.now() }, true);
  expect(haste).toEqual(got === 'its turn' ? { pauseMs: 60_000 } : {});
  await expect(queues.of(origin).take({ signal })).rejects.toMatchObject({ code: 'site_unavailable' });

  const within10s = (work: () => Promise<unknown>) =>
    withDeadline(signal, 10_000, work, queues.clockFor({ origins: [origin], network })).then(
      () => 'its turn',
      ({ code }: ToolError) => code,
    );
  const job = within10s(() => queues.of(origin).take({ signal, ...network }));
  const stuck = within10s(() => new Promise(() => undefined));
  await vi.advanceTimersByTimeAsync(71_000);
  expect([await job, await stuck]).toEqual([got, 'timeout']);
});
