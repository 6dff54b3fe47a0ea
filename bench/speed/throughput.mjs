import { performance } from 'node:perf_hooks';
import { Client } from 'undici';
import { cpuSecondsOf } from '../watches/usage.mjs';
import { startServer } from './child.mjs';
import { openShop } from './shop.mjs';
import { median } from './timing.mjs';

const CONNECTIONS = 50;
const ROUND_MS = 2000;
const WARM_UP_ROUNDS = 2;

/** Calls as fast as the server answers. Each connection has a `limit` of its own, so that no two calls share a read. */
async function load({ url, headers, pid }, shop) {
  const { origin, pathname: path } = new URL(url);
  const before = { ...(await shop.set({})), cpuSeconds: cpuSecondsOf(pid), time: performance.now() };
  let calls = 0;
  async function keepCalling(_, index) {
    const client = new Client(origin);
    const body = JSON.stringify({ input: { status: 'open' }, limit: 100 + index });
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

export async function measure(bench) {
  const shop = await openShop(bench);
  await shop.set({ latencyMs: 0, openOrders: 10 });
  await shop.orders.call({ status: 'open' });
  const proxy = await startServer('./proxy-server.mjs', shop.origin);
  const [ours, theirs] = [[], []];
  try {
    for (let round = 0; round < WARM_UP_ROUNDS + (bench.options.quick ? 3 : 7); round++) {
      ours.push(await load({ ...shop.orders, pid: bench.stack.apiPid }, shop));
      theirs.push(await load({ ...shop.orders, url: proxy.origin, pid: proxy.pid }, shop));
    }
  } finally {
    proxy.stop();
  }

  const resultOf = (measure, key) => {
    const [our, their] = [ours, theirs].map((rounds) => median(rounds.slice(WARM_UP_ROUNDS).map((each) => each[key])));
    const figures = { ours: our.toFixed(0), theirs: their.toFixed(0), ratio: our / their };
    return { measure, against: 'a bare Node proxy', ...figures, atLeast: 0.4 };
  };
  // The callers and the site compete for the cores, which narrows the gap. CPU time leaves them out; only Linux tells it.
  const byCpu =
    process.platform === 'linux' ? [resultOf("Calls a second of the process's CPU time", 'perCpuSecond')] : [];
  return [resultOf('Calls a second', 'perSecond'), ...byCpu];
}
