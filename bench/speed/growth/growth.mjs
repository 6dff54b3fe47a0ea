// Ten times the rows, pages, tools and capture size against the usual size, in time and in memory.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { startServer } from '../support/child.mjs';
import { milliseconds } from '../support/timing.mjs';

const GROUPS = ['calls', 'compiler', 'builds', 'tools'];
const QUANTITIES = {
  time: { flags: [], show: milliseconds },
  // The usual young generation holds 16 MB of garbage, which would hide all that the smaller size uses.
  memory: { flags: ['--expose-gc', '--max-semi-space-size=1'], show: (amount) => `${amount.toFixed(1)} MB` },
};

async function runMeter(order, { stack, atEnd }) {
  const options = { execArgv: QUANTITIES[order.quantity].flags, env: stack.env };
  const meter = fork(new URL('./meter.mjs', import.meta.url), [JSON.stringify(order)], options);
  atEnd(() => meter.kill());
  const ended = once(meter, 'exit');
  const [answer] = await Promise.race([once(meter, 'message'), ended.then(() => [])]);
  meter.kill();
  await ended;
  if (!answer) throw new Error(`The ${order.quantity} of the group "${order.group}" could not be measured.`);
  return answer.results;
}

export async function measure(bench) {
  const site = await startServer(new URL('./site.mjs', import.meta.url));
  const results = [];
  try {
    for (const group of GROUPS) {
      for (const [quantity, { show }] of Object.entries(QUANTITIES)) {
        const order = { group, quantity, origin: site.origin, quick: bench.options.quick };
        for (const { what, sizes, usual, tenfold } of await runMeter(order, bench)) {
          results.push({
            measure: `${what}, ${sizes[1]}, ${quantity}`,
            against: sizes[0],
            ours: show(tenfold),
            theirs: show(usual),
            ratio: tenfold / usual,
            atMost: 12,
          });
        }
      }
    }
  } finally {
    site.stop();
  }
  return results;
}
