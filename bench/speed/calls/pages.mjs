import { compare, openShop } from '../support/shop.mjs';

const LATENCY_MS = 50;
const PAGES = 20;

export async function measure(bench) {
  const shop = await openShop(bench);
  await shop.set({ latencyMs: LATENCY_MS, openOrders: PAGES * 10, ferns: PAGES * 8 });
  const results = [];
  for (const [task, input] of [
    [shop.orders, { status: 'open' }],
    [shop.products, { query: 'fern' }],
  ]) {
    results.push({
      measure: `A list of ${PAGES} pages, ${task.format}, site answering in ${LATENCY_MS} ms`,
      against: 'the script, page after page',
      ...(await compare(task, { input, pages: PAGES, warmUps: 0, rounds: bench.options.quick ? 1 : 7 })),
      atMost: 0.5,
    });
  }
  return results;
}
