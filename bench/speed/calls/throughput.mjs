import { performance } from 'node:perf_hooks';
import { Client } from 'undici';
import { cpuSecondsOf } from '../../watches/usage.mjs';
import { startServer } from '../support/child.mjs';
import { openShop } from '../support/shop.mjs';
import { median } from '../support/timing.mjs';

const CONNECTIONS = 50;
const ROUND_MS = 1000;
/** Node takes some 20,000 calls to compile the whole path to machine code. */
const WARM_UP_ROUNDS = 8;

/** Calls as fast as the server answers. Each connection has a `limit` of its own, so that no two calls share a read. */
async function load({ url, headers, pid, input }, shop) {
  const { origin, pathname: path } = new URL(url);
  const before = { ...(await shop.set({})), cpuSeconds: cpuSecondsOf(pid), time: performance.now() };
  let calls = 0;
  async function keepCalling(_, index) {
    const client = new Client(origin);
    const body = JSON.stringify({ input, limit: 100 + index });
    while (performance.now() - before.time < ROUND_MS) {
      const answer = await client.request({ path, method: 'POST', headers, body });
      const text = await answer.body.text();
      if (answer.statusCode !== 200) throw new Error(`A call failed: ${text}`);
      calls++;
    }
    await client.close();
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, keepCalling));
  const seconds = (performance.now() - before.time) / 1000;
  const cpuSeconds = cpuSecondsOf(pid) - before.cpuSeconds;
  const requests = (await shop.set({})).requests - before.requests;
  if (requests !== calls) throw new Error(`${calls} calls made ${requests} requests.`);
  return { perSecond: calls / seconds, perCpuSecond: calls / cpuSeconds };
}

async function compare(bench, shop, task, input) {
  await task.call(input);
  const proxy = await startServer(new URL('./proxy-server.mjs', import.meta.url), shop.origin, task.format);
  const [ours, theirs] = [[], []];
  const loadOurs = () => load({ ...task, input, pid: bench.stack.apiPid }, shop);
  const loadTheirs = () => load({ ...task, input, url: proxy.origin, pid: proxy.pid }, shop);
  try {
    for (let round = 0; round < WARM_UP_ROUNDS; round++) {
      await loadOurs();
      await loadTheirs();
    }
    for (let round = 0; round < (bench.options.quick ? 3 : 7); round++) {
      ours.push(await loadOurs());
      theirs.push(await loadTheirs());
    }
  } finally {
    proxy.stop();
  }

  const resultOf = (unit, key) => {
    const [our, their] = [ours, theirs].map((rounds) => median(rounds.map((each) => each[key])));
    const figures = { ours: our.toFixed(0), theirs: their.toFixed(0), ratio: our / their };
    return { measure: `Calls a ${unit}, ${task.format}`, against: 'a bare Node proxy', ...figures };
  };
  // The callers and the site compete for the cores, which may narrow the gap. CPU time, which Linux tells, leaves them out.
  const byCpu = process.platform === 'linux' ? [resultOf("second of the process's CPU time", 'perCpuSecond')] : [];
  return [{ ...resultOf('second', 'perSecond'), atLeast: task.format === 'JSON' ? 0.5 : 0.4 }, ...byCpu];
}

export async function measure(bench) {
  const shop = await openShop(bench);
  await shop.set({ latencyMs: 0, openOrders: 10, ferns: 8 });
  return [
    ...(await compare(bench, shop, shop.orders, { status: 'open' })),
    ...(await compare(bench, shop, shop.products, { query: 'fern' })),
  ];
}
