// The tasks that are measured: `{ title, tool, input, scripts, browse(page) }`, each while its site runs.
import { join } from 'node:path';
import { openShop } from '../support/shop.mjs';
import { readSite, serve } from '../support/site-folder.mjs';
import { BASELINES } from './baselines.mjs';

function readTask(folder, id) {
  const task = readSite(folder).tasks.find((each) => each.id === id);
  if (!task) throw new Error(`--sites: ${join(folder, 'tasks.json')} must have the task "${id}".`);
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
      const order = { url: origin + path, task: task.task, droplet: site, inputs, sample, recording };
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
