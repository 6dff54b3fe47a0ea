import { ORDER_STATUSES, type Order } from '../data.js';
import { Html, markup } from '../html.js';
import { sliceFor, type Slice } from '../paging.js';
import { json, page } from '../replies.js';
import type { Reply, Visit } from '../shop.js';

const PAGE_SIZE = 10;

/** An empty frame, which its script fills from the JSON API. */
export function ordersPage(visit: Visit): Reply {
  const isClassic = visit.shop.design === 'classic';
  const list = isClassic
    ? markup`<table id="orders">
      <thead><tr><th>Order</th><th>Customer</th><th>Placed</th><th>Status</th><th class="amount">Total</th></tr></thead>
      <tbody></tbody>
    </table>`
    : markup`<div id="order-cards" class="cards"></div>`;
  const content = markup`<div class="toolbar">
      <label for="status">Status</label>
      <select id="status" name="status">
        <option value="">any</option>
        ${ORDER_STATUSES.map((status) => markup`<option value="${status}">${status}</option>`)}
      </select>
      <p id="count" class="count"></p>
    </div>
    ${list}
    <p id="notice" class="notice" hidden></p>
    <nav class="pager" aria-label="Pages">
      <button id="previous" type="button" disabled>Previous</button>
      <span id="position"></span>
      <button id="next" type="button" disabled>Next</button>
    </nav>
    <script type="module">${new Html((isClassic ? CLASSIC_SCRIPT : REDESIGNED_SCRIPT) + SHARED_SCRIPT)}</script>`;
  return page(visit, 'Orders', content);
}

export function classicOrdersApi(visit: Visit): Reply {
  const { items, page, pages, total } = ordersFor(visit, 'status');
  return json({ orders: items, meta: { page, pages, total, hasNextPage: page < pages } });
}

export function redesignedOrdersApi(visit: Visit): Reply {
  const { items, page, pages, total } = ordersFor(visit, 'state');
  const results = items.map((order) => ({
    reference: order.id,
    buyer: { name: order.customer },
    createdOn: order.placed,
    state: order.status,
    amount: order.total,
  }));
  return json({ results, count: total, currentPage: page, lastPage: pages });
}

/** Like many sites, it ignores a status that it does not know and lists everything. */
function ordersFor({ shop, url }: Visit, parameter: string): Slice<Order> {
  const status = ORDER_STATUSES.find((known) => known === url.searchParams.get(parameter));
  const orders = shop.orders.filter((order) => !status || order.status === status);
  return sliceFor(url, orders, PAGE_SIZE);
}

const CLASSIC_SCRIPT = `
const list = document.querySelector('#orders tbody');
const address = (status, page) => '/api/orders?' + new URLSearchParams({ status, page });
const read = ({ orders, meta }) => ({ orders, pages: meta.pages, total: meta.total });
const draw = (order) =>
  element('tr', '',
    element('td', '', order.id),
    element('td', '', order.customer),
    element('td', '', order.placed),
    element('td', '', element('span', 'badge', order.status)),
    element('td', 'amount', dollars.format(order.total)));
`;

const REDESIGNED_SCRIPT = `
const list = document.querySelector('#order-cards');
const address = (state, page) => '/api/v2/purchases?' + new URLSearchParams({ state, page });
const read = ({ results, count, lastPage }) => ({ orders: results, pages: lastPage, total: count });
const draw = (order) =>
  element('article', 'card',
    element('span', 'badge', order.state),
    element('h2', '', order.buyer.name),
    element('p', 'reference', order.reference),
    element('time', '', order.createdOn),
    element('strong', '', dollars.format(order.amount)));
`;

const SHARED_SCRIPT = `
const dollars = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });
const [status, count, notice, previous, position, next] =
  ['status', 'count', 'notice', 'previous', 'position', 'next'].map((id) => document.getElementById(id));
let current = 1;
let latestLoad = 0;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

async function show(page) {
  const load = ++latestLoad;
  const response = await fetch(address(status.value, page)).catch(() => undefined);
  const result = response?.ok ? read(await response.json()) : undefined;
  if (load !== latestLoad) return;
  current = page;
  list.replaceChildren(...(result?.orders ?? []).map(draw));
  count.textContent = result ? result.total + ' orders' : '';
  notice.hidden = result?.total > 0;
  notice.textContent = notice.hidden ? '' : result ? 'No orders have this status.' : 'The orders could not be loaded.';
  position.textContent = result ? 'Page ' + page + ' of ' + result.pages : '';
  previous.disabled = page === 1;
  next.disabled = !(page < result?.pages);
}

status.addEventListener('change', () => show(1));
previous.addEventListener('click', () => show(current - 1));
next.addEventListener('click', () => show(current + 1));
show(1);
`;
