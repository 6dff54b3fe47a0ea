// The tasks that are measured: `{ title, tool, input, scripts, browse(page) }`, each while its site runs.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { openShop } from '../support/shop.mjs';
import { BASELINES } from './baselines.mjs';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Runs a folder's `serve PORT`, which prints "ready" and ends on SIGTERM. */
async function serve(folder) {
  const port = await freePort();
  const child = spawn(join(folder, 'serve'), [String(port)], { detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = once(child, 'exit');
  const terminate = () => child.exitCode === null && child.signalCode === null && process.kill(-child.pid, 'SIGTERM');
  let output = '';
  const isReady = new Promise((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output = (output + chunk).slice(-2000);
        if (/^ready$/m.test(output)) resolve(true);
      });
    }
  });
  if (child.pid) process.once('exit', terminate);
  if ((await Promise.race([isReady, ended])) !== true) throw new Error(`${folder}/serve ended early:\n${output}`);
  async function stop() {
    process.off('exit', terminate);
    terminate();
    await ended;
  }
  return { origin: `http://127.0.0.1:${port}`, stop };
}

function readTask(folder, id) {
  const file = join(folder, 'tasks.json');
  const task = existsSync(file) && JSON.parse(readFileSync(file, 'utf8')).tasks.find((each) => each.id === id);
  if (!task) throw new Error(`--sites: ${file} must have the task "${id}".`);
  return task;
}

/** Each is built from its recording, and called with its first check's inputs, which the build is not given. */
export async function* realTasks({ options, stack, say }) {
  const found = BASELINES.map((each) => ({ ...each, task: readTask(join(options.sites, each.site), each.id) }));
  for (const { site, id, title, task, scriptsFor, browse } of found) {
    say(`starting ${site} and building ${id}`);
    const { origin, stop } = await serve(join(options.sites, site));
    try {
      const recording = JSON.parse(JSON.stringify(task.recording).replaceAll('{{site}}', origin));
      const { path, inputs, sample } = task;
      const order = { url: origin + path, task: task.task, droplet: site, name: id, inputs, sample, recording };
      const input = task.checks[0].inputs;
      const [tool, scripts] = [await stack.build(order), await scriptsFor(origin)];
      yield { title, tool, input, scripts, browse: (page) => browse(page, origin, input) };
    } finally {
      await stop();
    }
  }
}

export async function* shopTasks(bench) {
  const { origin, set, orders, products } = await openShop(bench);
  await set({ latencyMs: 0, openOrders: 30, ferns: 24 });
  const taskOf = (title, { url, script }, input, browse) => {
    const tool = /\/tools\/([^/]+)\/run$/.exec(url)[1];
    return { title, tool, input, scripts: { usual: script }, browse };
  };
  yield taskOf("The demo shop's list_orders", orders, { status: 'open' }, async (page) => {
    // Neither its filter nor its pages have addresses.
    await page.navigate(`${origin}/orders`);
    await page.call('browser_select_option', { target: '#status', values: ['open'] });
    while (/button "Next"(?! \[disabled)/.test(await page.snapshot()))
      await page.call('browser_click', { target: '#next' });
  });
  yield taskOf("The demo shop's search_products", products, { query: 'fern' }, (page) =>
    page.readPages(`${origin}/products?q=fern`, 'Next'),
  );
}
