import { compare, openShop } from '../support/shop.mjs';

const LATENCY_MS = 20;
/** Node compiles a function to machine code only once it has run often. */
const CALLS_TO_WARM_UP = 1000;

export async function measure(bench) {
  const shop = await openShop(bench);
  const results = [];
  for (const [task, input] of [
    [shop.orders, { status: 'open' }],
    [shop.products, { query: 'fern' }],
  ]) {
    await shop.set({ latencyMs: 0, openOrders: 10, ferns: 8 });
    for (let count = 0; count < CALLS_TO_WARM_UP; count++) await Promise.all([task.call(input), task.script(input)]);
    await shop.set({ latencyMs: LATENCY_MS });
    results.push({
      measure: `A one-request call over REST, ${task.format}, site answering in ${LATENCY_MS} ms`,
      against: 'a hand-written script',
      ...(await compare(task, { input, pages: 1, warmUps: 5, rounds: bench.options.quick ? 50 : 200 })),
      atMost: 1.15,
    });
  }
  return results;
}
