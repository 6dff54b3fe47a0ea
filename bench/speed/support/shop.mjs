import { deepStrictEqual } from 'node:assert';
import { listOrdersBuild, searchProductsBuild } from '#demo-shop';
import { startServer } from './child.mjs';
import { callTool, SCRIPTS } from './shop-scripts.mjs';
import { milliseconds, race } from './timing.mjs';

let opening;

/** The demo shop with two tools that toolDrop has built, each beside its hand-written script. */
export function openShop(bench) {
  return (opening ??= open(bench));
}

async function open({ stack, atEnd }) {
  const server = await startServer(new URL('./shop-server.mjs', import.meta.url));
  atEnd(server.stop);
  const { origin } = server;
  const headers = { authorization: `Bearer ${await stack.addApp('Benchmark')}`, 'content-type': 'application/json' };

  async function taskOf(format, order) {
    const tool = await stack.build({ ...order, droplet: 'bench-shop' });
    const url = `${stack.url}/v1/tools/${tool}/run`;
    const call = (input) => callTool(url, headers, input);
    return { format, url, headers, call, script: (input) => SCRIPTS[format](origin, input) };
  }

  const [orders, products] = await Promise.all([
    taskOf('JSON', listOrdersBuild(origin)),
    taskOf('HTML', searchProductsBuild(origin)),
  ]);
  return { origin, set: server.ask, orders, products };
}

/** The tool's time against the script's, once both are seen to give the same rows from this many pages. */
export async function compare({ call, script }, { input, pages, ...rounds }) {
  await call(input);
  const { result, meta } = await call(input);
  deepStrictEqual(result, await script(input));
  deepStrictEqual(meta.requests, pages, `The call made ${meta.requests} requests, not ${pages}.`);
  const { ours, theirs } = await race({ ours: () => call(input), theirs: () => script(input) }, rounds);
  return { ours: milliseconds(ours), theirs: milliseconds(theirs), ratio: ours / theirs };
}
