import { startServer } from '../support/child.mjs';
import { openShop } from '../support/shop.mjs';
import { mean, median, milliseconds } from '../support/timing.mjs';

const LATENCY_MS = 20;
const CALLS = 300;

/** The API and the process that calls it, which also runs the script, are both new for each format. */
export async function measure(bench) {
  const shop = await openShop(bench);
  await shop.set({ latencyMs: LATENCY_MS, openOrders: 10, ferns: 8 });
  const results = [];
  for (const [{ format, url, headers }, input] of [
    [shop.orders, { status: 'open' }],
    [shop.products, { query: 'fern' }],
  ]) {
    await bench.stack.restartApi();
    const order = JSON.stringify({ site: shop.origin, format, url, headers, input, calls: CALLS });
    const { times, stop } = await startServer(new URL('./first-calls.mjs', import.meta.url), order);
    stop();
    for (const [name, average] of Object.entries({ mean, median })) {
      const [ours, theirs] = [average(times.ours), average(times.theirs)];
      results.push({
        measure: `The first ${CALLS} calls after a start, ${format}, site answering in ${LATENCY_MS} ms, ${name}`,
        against: 'a hand-written script',
        ours: `${milliseconds(ours)} (the very first: ${milliseconds(times.ours[0])})`,
        theirs: `${milliseconds(theirs)} (${milliseconds(times.theirs[0])})`,
        ratio: ours / theirs,
        atMost: 1.1,
      });
    }
  }
  return results;
}
