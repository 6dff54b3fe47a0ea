import { deepStrictEqual, equal } from 'node:assert';
import {
  listOrdersBuild,
  orderRows,
  productRows,
  searchProductsBuild,
} from '../../../dist/apps/demo-shop/src/index.js';
import { PATIENCE_MS, until } from '../caller.mjs';

/** One build after the other. Each that was accepted must publish one version, which must be right on a new input. */
export function builds(world) {
  const { apis, shop } = world;
  const tasks = [
    [listOrdersBuild(shop.origin), { status: 'shipped' }, orderRows(shop.orders, 'shipped')],
    [searchProductsBuild(shop.origin), { query: 'pot' }, productRows(shop.products, 'pot')],
  ];
  let turn = 0;
  const anyApi = () => apis[turn++ % apis.length];

  async function follow(id) {
    load.job = (await anyApi()('GET', `/v1/jobs/${id}?wait=0.5`)).body;
    return load.job.status !== 'running' && load.job;
  }

  const load = {
    name: 'builds',
    pauseMs: 0,
    /** It has recovered when the build that met the fault has ended. */
    outlastsFaults: true,
    /** As last seen. */
    job: undefined,
    async step(api, count) {
      const [order, input, truth] = tasks[count % tasks.length];
      const { id } = (await api('POST', '/v1/builds', { ...order, droplet: `built-${count}` })).body;
      const { status, error, tool, version } = await until(`build ${id}`, () => follow(id), world.downMs + PATIENCE_MS);
      equal(status, 'succeeded', `An accepted build is ${status}: ${JSON.stringify(error)}`);
      equal(version, 1);
      deepStrictEqual((await until(tool, () => anyApi().run(tool, input))).body.result, truth);
    },
    async verify() {
      const { items } = (await apis[0]('GET', '/v1/jobs?kind=heal')).body;
      equal(items.length, 0, `The fault was taken for a change of the site: ${JSON.stringify(items[0])}`);
    },
  };
  return load;
}
