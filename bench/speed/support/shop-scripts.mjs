// What a programmer would write for the demo shop by hand: kept-alive connections, and no checks.
import { selectAll, selectOne } from 'css-select';
import { textContent } from 'domutils';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { request } from 'undici';

export async function listOrders(origin, { status }) {
  const rows = [];
  for (let page = 1, hasMore = true; hasMore; page++) {
    const { body } = await request(`${origin}/api/orders?status=${encodeURIComponent(status)}&page=${page}`);
    const { orders, meta } = await body.json();
    for (const { id, customer, placed, status, total } of orders) rows.push({ id, customer, placed, status, total });
    hasMore = meta.hasNextPage;
  }
  return rows;
}

export async function searchProducts(origin, { query }) {
  const rows = [];
  for (let path = `/products?q=${encodeURIComponent(query)}`; path;) {
    const page = parse(await (await request(origin + path)).body.text(), { treeAdapter: adapter });
    for (const row of selectAll('#products tbody tr', page)) {
      const [sku, name, category, price] = row.children.filter((cell) => cell.name === 'td').map(textContent);
      rows.push({ sku, name, category, price: Number(price.replace(/[$,]/g, '')) });
    }
    path = selectOne('a[rel=next]', page)?.attribs.href;
  }
  return rows;
}

export const SCRIPTS = { JSON: listOrders, HTML: searchProducts };

/** What the same programmer writes with toolDrop. */
export async function callTool(url, headers, input) {
  const answer = await request(url, { method: 'POST', headers, body: JSON.stringify({ input }) });
  const body = await answer.body.json();
  if (answer.statusCode !== 200) throw new Error(`${url}: ${body.detail}`);
  return body;
}
