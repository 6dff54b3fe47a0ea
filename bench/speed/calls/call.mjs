import { startServer } from '../support/child.mjs';
import { openShop } from '../support/shop.mjs';
import { mean, median, milliseconds } from '../support/timing.mjs';

const LATENCY_MS = 20;
const CALLS = 300;

function compare(ours, theirs, average) {
  return {
    against: 'a hand-written script',
    ours: `${milliseconds(average(ours))} (the very first: ${milliseconds(ours[0])})`,
    theirs: `${milliseconds(average(theirs))} (${milliseconds(theirs[0])})`,
    ratio: average(ours) / average(theirs),
  };
}

/**
 * The API, the proxy and the process that calls them, which also runs the script, are all new for each format. The proxy
 * shows what the way through another process costs by itself.
 */
export async function measure(bench) {
  const shop = await openShop(bench);
  await shop.set({ latencyMs: LATENCY_MS, openOrders: 10, ferns: 8 });
  const results = [];
  for (const [{ format, url, headers }, input] of [
    [shop.orders, { status: 'open' }],
    [shop.products, { query: 'fern' }],
  ]) {
    await bench.stack.restartApi();
    const proxy = await startServer(new URL('./proxy-server.mjs', import.meta.url), shop.origin, format);
    const order = JSON.stringify({ site: shop.origin, format, url, proxy: proxy.origin, headers, input, calls: CALLS });
    const { times, stop } = await startServer(new URL('./first-calls.mjs', import.meta.url), order).finally(proxy.stop);
    stop();
    const what = `${CALLS} calls after a start, ${format}, site answering in ${LATENCY_MS} ms`;
    for (const [name, average] of Object.entries({ mean, median })) {
      results.push({
        measure: `The first ${what}, ${name}`,
        ...compare(times.ours, times.theirs, average),
        atMost: 1.1,
      });
    }
    results.push({
      measure: `A bare Node proxy's first ${what}, median`,
      ...compare(times.proxy, times.theirs, median),
    });
  }
  return results;
}
