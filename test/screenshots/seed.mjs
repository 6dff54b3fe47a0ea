// Gives a stack something to show on every page, by using it on the demo shop.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { DEMO_ACCOUNT, listOrdersBuild, ORDER_STATUSES, searchProductsBuild } from '#demo-shop';

const ORDERS = 'droplet_demo-shop_list_orders';
const PRODUCTS = 'droplet_demo-shop_search_products';
const MESSAGE = 'droplet_demo-shop_send_message';

async function until(read) {
  for (let tries = 0; tries < 1200; tries++) {
    const value = await read();
    if (value) return value;
    await sleep(250);
  }
  throw new Error(`Gave up waiting for ${read}`);
}

/** Gives the names and ids of what it made. */
export async function seed({ api, shop, databaseUrl }) {
  const settled = async (starting) => {
    let job = await starting;
    while (job.status === 'running') job = await api.jobs.get(job.id, { wait: 60 });
    console.log(`  ${job.kind} ${job.tool ?? ''}: ${job.status} ${job.error?.detail ?? ''}`);
    return job.id;
  };
  const build = (order) => settled(api.jobs.build({ droplet: 'demo-shop', ...order }));

  const login = await api.logins.add({ name: 'Shopkeeper', url: `${shop.origin}/sign-in`, ...DEMO_ACCOUNT });
  await api.logins.add({ name: 'Reports token', url: shop.origin, headers: { authorization: 'Bearer demo' } });
  const [built, , write, asking, failed] = await Promise.all([
    build(listOrdersBuild(shop.origin)),
    build(searchProductsBuild(shop.origin)),
    build({
      name: 'send_message',
      url: `${shop.origin}/contact`,
      task: 'Send a message to the shop.',
      authority: 'write',
      inputs: { subject: 'Opening hours', message: 'Are you open on Sundays?' },
    }),
    build({
      name: 'list_products',
      url: `${shop.origin}/products`,
      task: 'List the products.',
      fields: ['name', 'figure'],
    }),
    build({ ...listOrdersBuild(shop.origin), name: 'list_returns', sample: [{ id: 'R-1', reason: 'Arrived broken' }] }),
    settled(api.logins.signIn(login.id)),
  ]);
  const { question } = await api.jobs.get(write);
  if (question) await settled(api.jobs.answer(write, question.id, question.options[0].id));

  await api.settings.change({ mcp: true });
  await api.droplets.setEnabled('world-clock', true);
  const app = await api.apps.add({ name: 'Claude Desktop', grants: ['droplets', 'watch'] });
  await api.appRequests.ask({
    name: 'Cursor',
    grants: ['droplets', 'build'],
    reason: 'To look up orders while coding.',
  });
  const asApp = api.with({ key: app.key });
  await approvals(api, asApp);
  const watch = await watching(api, shop);
  await calls(asApp, databaseUrl);

  shop.design = 'redesigned';
  const { meta } = await api.tools.run(ORDERS, { input: { status: 'open' } });
  await settled(api.jobs.get(meta.heal.job));
  const [healed] = (await api.runs.list({ tool: ORDERS, limit: 1 })).items;
  return { tool: ORDERS, write: MESSAGE, built, asking, failed, watch, healedRun: healed.id };
}

/** Then the shop goes down, and a tool is switched off. */
export async function spoil({ api, shop }, { watch, write }) {
  shop.isDown = true;
  await api.tools.setEnabled(write, false);
  await api.watches.runNow(watch);
  await until(async () => (await api.watches.get(watch)).failures);
}

async function approvals(api, asApp) {
  const ask = async (subject, message) => (await asApp.tools.run(MESSAGE, { input: { subject, message } })).approval.id;
  await api.approvals.approve(await ask('Opening hours', 'Are you open on Sundays?'));
  await api.approvals.deny(await ask('Discount', 'May I have everything at half price?'), 'We give no discounts.');
  await ask('Late delivery', 'Our ferns were due on Tuesday. Could you check where they are?');
}

async function watching(api, shop) {
  await api.watches.create({ tool: PRODUCTS, name: 'Fern prices', input: { query: 'fern' }, every: '1d' });
  const { id } = await api.watches.create({
    tool: ORDERS,
    name: 'Open orders',
    input: { status: 'open' },
    every: '1d',
  });
  await until(async () => (await api.watches.get(id)).lastRun);
  const [first, second] = shop.orders.filter(({ status }) => status === 'open');
  first.total += 12;
  second.status = 'shipped';
  shop.orders.find(({ status }) => status === 'cancelled').status = 'open';
  await api.watches.runNow(id);
  await until(async () => (await api.watches.get(id)).changedAt);
  return id;
}

/** The calls are real, but are then dated back over a day, so that the charts have a shape. */
async function calls(asApp, databaseUrl) {
  for (let count = 1; count <= 240; count++) {
    const status = count % 29 === 0 ? 'lost' : ORDER_STATUSES[count % 4];
    await asApp.tools.run(ORDERS, { input: { status } }).catch(() => undefined);
  }
  const database = new pg.Client(databaseUrl);
  await database.connect();
  await until(async () => (await database.query('SELECT FROM runs')).rowCount > 240);
  await database.query(
    `
    UPDATE runs SET started_at = now() - interval '23 hours' * (age + sin(age * 13) / 18)
    FROM (SELECT id, percent_rank() OVER (ORDER BY id DESC) AS age FROM runs WHERE tool_name = $1) AS ranked
    WHERE runs.id = ranked.id`,
    [ORDERS],
  );
  await database.end();
}
