import { createOrders, createProducts, type Order, type Product } from './data.js';
import { searchProducts } from './pages/products.js';

type Row = Record<string, string | number>;

/** A body for `POST /v1/builds`. */
export interface DemoBuild {
  url: string;
  task: string;
  droplet: string;
  name: string;
  inputs: Record<string, string>;
  sample: Row[];
  /** As Chrome DevTools Recorder exports it. */
  recording: { title: string; steps: Record<string, unknown>[] };
}

const DROPLET = 'demo-shop';
const SAMPLE_ROWS = 3;

/** What the tool of `listOrdersBuild` should return. */
export function orderRows(orders: Order[], status: string): Row[] {
  return orders.filter((order) => order.status === status).map((order) => ({ ...order }));
}

/** What the tool of `searchProductsBuild` should return. */
export function productRows(products: Product[], query: string): Row[] {
  return searchProducts(products, query).map(({ sku, name, category, price }) => ({ sku, name, category, price }));
}

export function listOrdersBuild(origin: string): DemoBuild {
  const url = `${origin}/orders`;
  const select = { target: 'main', selectors: [['aria/Status[role="combobox"]'], ['#status'], ['pierce/#status']] };
  const steps = [
    ...opening(url, 'Orders'),
    { type: 'click', ...select, offsetX: 48, offsetY: 17 },
    { type: 'change', ...select, value: 'open' },
  ];
  return {
    url,
    task: 'List the orders that have a given status.',
    droplet: DROPLET,
    name: 'list_orders',
    inputs: { status: 'open' },
    sample: orderRows(createOrders(), 'open').slice(0, SAMPLE_ROWS),
    recording: { title: 'List orders', steps },
  };
}

export function searchProductsBuild(origin: string): DemoBuild {
  const url = `${origin}/products`;
  const box = { target: 'main', selectors: [['aria/Search[role="searchbox"]'], ['#q'], ['xpath///*[@id="q"]']] };
  const button = { target: 'main', selectors: [['aria/Find'], ['form > button'], ['text/Find']] };
  const steps = [
    ...opening(url, 'Products'),
    { type: 'click', ...box, offsetX: 90, offsetY: 18 },
    { type: 'change', ...box, value: 'fern' },
    { type: 'click', ...button, offsetX: 28, offsetY: 16, assertedEvents: arrival(`${url}?q=fern`, 'Products') },
  ];
  return {
    url,
    task: 'Search the products by name.',
    droplet: DROPLET,
    name: 'search_products',
    inputs: { query: 'fern' },
    sample: productRows(createProducts(), 'fern').slice(0, SAMPLE_ROWS),
    recording: { title: 'Search products', steps },
  };
}

function opening(url: string, title: string): Record<string, unknown>[] {
  const screen = { width: 1280, height: 900, deviceScaleFactor: 1, isMobile: false, hasTouch: false };
  return [
    { type: 'setViewport', ...screen, isLandscape: false },
    { type: 'navigate', url, assertedEvents: arrival(url, title) },
  ];
}

function arrival(url: string, title: string): Record<string, string>[] {
  return [{ type: 'navigation', url, title: `${title} · Fern & Flint` }];
}
