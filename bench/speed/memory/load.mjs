// The mixed load under which memory is watched. Every answer is checked, so a load that only fails cannot pass.
import { strictEqual } from 'node:assert';
import { request } from 'undici';
import { connectMcp } from '../support/mcp-connection.mjs';
import { definitionOf, NUMBER, pathsOf } from '../support/tool-files.mjs';

const DROPLET = 'bench-memory';
const OPEN_ORDERS = 30;
const HANG_UP_AFTER_MS = 10;

function definitionsFor(site) {
  // The shop ignores `n`, so no two calls need have the same input.
  const list = [
    {
      op: 'http',
      url: '{{site}}/api/orders',
      query: { status: 'open', n: '{{input.query}}', page: '{{loop.page}}' },
      paginate: { var: 'page', start: 1, until: '$.meta.hasNextPage == false' },
    },
    { op: 'map', path: '$.orders[*]', fields: pathsOf('id', 'customer', 'placed', 'status', 'total') },
  ];
  const url = '{{site}}/products/{{input.query}}';
  const record = { op: 'select', fields: { name: 'h1', price: { label: 'Price', transforms: NUMBER } } };
  const product = { example: 'POT-101', numbers: ['price'] };
  return {
    orders: definitionOf(site, 'http_replay', list, { example: '0', numbers: ['total'] }),
    product: definitionOf(site, 'html_fetch', [{ op: 'http', url }, record], product),
    browse: definitionOf(site, 'browser_script', [{ op: 'goto', url }, { op: 'read' }, record], product),
  };
}

/** Gives the kinds of request, each with how many a second the steady load makes, and the browser's call. */
export async function prepareLoad({ stack, atEnd }, shop) {
  await shop.ask({ openOrders: OPEN_ORDERS });
  for (const [name, tool] of Object.entries(definitionsFor(shop.origin))) {
    await stack.api('POST', '/v1/tools/import', { format: 1, droplet: DROPLET, name, tool });
  }
  const nameOf = (name) => `droplet_${DROPLET}_${name}`;
  // Another app's abandoned sessions would push the lasting one out.
  const [key, fleetingKey] = [await stack.addApp('Steady'), await stack.addApp('Fleeting')];
  const mcp = await connectMcp(stack.url, key);
  let serial = 0;
  const fresh = () => String(++serial);

  async function rest(name, query, { status = 200, bearer = key, signal } = {}) {
    const answer = await request(`${stack.url}/v1/tools/${nameOf(name)}/run`, {
      method: 'POST',
      headers: { authorization: `Bearer ${bearer}` },
      body: JSON.stringify({ input: { query } }),
      signal,
    });
    const body = await answer.body.json();
    strictEqual(answer.statusCode, status, `${name} answered ${answer.statusCode}: ${body.detail}`);
    return body.result;
  }

  async function hangUp() {
    const signal = globalThis.AbortSignal.timeout(HANG_UP_AFTER_MS);
    await rest('orders', fresh(), { signal }).catch((error) => {
      if (!signal.aborted) throw error;
    });
  }

  async function listOverMcp(session) {
    const { structuredContent, content } = await session.call(nameOf('orders'), { query: fresh() });
    strictEqual(structuredContent?.result.length, OPEN_ORDERS, content[0].text);
  }

  async function passingClient() {
    const session = await connectMcp(stack.url, fleetingKey);
    await session.ask('tools/list');
    await listOverMcp(session);
    await session.abandon();
  }

  const readProduct = async (name) => strictEqual(typeof (await rest(name, 'POT-101')).price, 'number');
  const kinds = [
    [10, async () => strictEqual((await rest('orders', fresh())).length, OPEN_ORDERS)],
    [10, () => readProduct('product')],
    [10, () => listOverMcp(mcp)],
    [2, passingClient],
    [1, () => mcp.call('find_tool', { query: `stock ${fresh()}` })],
    [1, async () => strictEqual((await mcp.call(nameOf('product'), {})).isError, true)],
    [1, () => rest('product', `NONE-${fresh()}`, { status: 404 })],
    [1, () => rest('product', ++serial, { status: 422 })],
    [1, () => rest(`none_${fresh()}`, '', { status: 404 })],
    [1, () => rest('product', '', { status: 401, bearer: `wrong-${fresh()}` })],
    [1, hangUp],
  ].map(([perSecond, send]) => ({ perSecond, send }));

  // The worker runs it. The orders never change, so nothing is posted.
  const watch = { tool: nameOf('orders'), input: { query: '0' }, every: '5s', webhook: `${shop.origin}/changes` };
  const { id } = await stack.api('POST', '/v1/watches', watch);
  atEnd(() => stack.api('DELETE', `/v1/watches/${id}`).catch(() => undefined));
  const checkWatch = async () => {
    const { lastRun } = await stack.api('GET', `/v1/watches/${id}`);
    strictEqual(lastRun?.outcome, 'unchanged', `The watch's last run: ${JSON.stringify(lastRun)}`);
  };
  return { kinds, browse: () => readProduct('browse'), checkWatch };
}
