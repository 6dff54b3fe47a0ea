import { deepStrictEqual, ok } from 'node:assert';
import { ORDER_STATUSES, orderRows, productRows } from '../../../dist/apps/demo-shop/src/index.js';
import { itemsAt } from '../site.mjs';
import { itemsTool, ordersTool, productsTool } from '../tools.mjs';

const QUERIES = ['fern', 'pot', 'basil'];

/** A paged list, and one that changes all the time, so that a stale answer shows. */
export async function reads({ apis, shop, site }) {
  const orders = await apis[0].import(ordersTool(shop.origin));
  const items = await apis[0].import(itemsTool(site.origin, 'reads'));
  return {
    name: 'reads',
    pauseMs: 25,
    needsOnlyItsApi: true,
    async step(api, count) {
      const status = ORDER_STATUSES[count % ORDER_STATUSES.length];
      const earliest = site.version;
      const [paged, changing] = await Promise.all([api.run(orders, { status }), api.run(items, {})]);
      deepStrictEqual(paged.body.result, orderRows(shop.orders, status));
      const version = changing.body.result[0].price;
      ok(version >= earliest, `A read gave version ${version} of the list, when the site had ${earliest}`);
      deepStrictEqual(changing.body.result, itemsAt(version));
    },
  };
}

export async function browserCalls({ apis, shop }) {
  const products = await apis[0].import(productsTool(shop.origin));
  return {
    name: 'browser calls',
    pauseMs: 100,
    async step(api, count) {
      const query = QUERIES[count % QUERIES.length];
      const truth = productRows(shop.products, query).map(({ sku, name }) => ({ sku, name }));
      deepStrictEqual((await api.run(products, { query })).body.result, truth);
    },
  };
}
