import { afterEach, beforeEach, describe, expect, it } from 'vitest';
import { DEMO_ACCOUNT, startDemoShop, type DemoShop } from './index.js';

let shop: DemoShop;
let cookie: string;

beforeEach(async () => {
  shop = await startDemoShop();
  cookie = '';
});
afterEach(() => shop.close());

async function visit(path: string, form?: Record<string, string>) {
  const body = form && new URLSearchParams(form);
  const init = { method: form ? 'POST' : 'GET', body, headers: { cookie }, redirect: 'manual' as const };
  const response = await fetch(shop.origin + path, init);
  cookie = response.headers.get('set-cookie')?.split(';')[0] ?? cookie;
  return { status: response.status, location: response.headers.get('location'), text: await response.text() };
}

const csrfOf = async (path: string) => /name="csrf" value="(\w+)"/.exec((await visit(path)).text)![1]!;
const skusIn = (text: string) => [...text.matchAll(/href="\/products\/([\w-]+)"/g)].map(([, sku]) => sku);

describe('orders', () => {
  it('come in pages that add up to the stated total', async () => {
    const pages = await Promise.all([1, 2, 3].map((page) => visit(`/api/orders?status=open&page=${page}`)));
    const bodies = pages.map(({ text }) => JSON.parse(text));
    expect(bodies.flatMap((body) => body.orders)).toEqual(shop.orders.filter((order) => order.status === 'open'));
    expect(bodies.map((body) => body.meta.hasNextPage)).toEqual([true, true, false]);
    expect(bodies[0].meta.total).toBe(24);
  });

  it('move and change their keys in the redesign', async () => {
    expect((await visit('/api/v2/purchases')).status).toBe(404);
    shop.design = 'redesigned';
    expect((await visit('/api/orders')).status).toBe(404);
    const [first] = JSON.parse((await visit('/api/v2/purchases?state=open')).text).results;
    expect(first).toMatchObject({ reference: 'FF-5200', buyer: { name: 'Harbour Books' }, state: 'open' });
  });
});

describe('products', () => {
  it('are searched and paged, with a total', async () => {
    const [first, second] = [await visit('/products?q=FERN'), await visit('/products?q=FERN&page=2')];
    expect(first.text).toContain('12 products');
    expect(first.text).toContain('rel="next" href="/products?q=FERN&#38;page=2"');
    expect(second.text).not.toContain('rel="next"');
    expect(new Set(skusIn(first.text + second.text)).size).toBe(12);
  });

  it("are filtered by a category's id", async () => {
    const pots = shop.products.filter((product) => product.category === 'Pots').map((product) => product.sku);
    expect(skusIn((await visit('/products?category=23')).text)).toEqual(pots);
  });

  it('have an empty state, in which the query stays text', async () => {
    const { text } = await visit(`/products?q=${encodeURIComponent('"><script>')}`);
    expect(text).toContain('No products match.');
    expect(text).not.toContain('<script>');
  });

  it('each have a page, and an unknown one is a 404', async () => {
    expect((await visit('/products/TLS-107')).text).toContain('$1,249.00');
    expect((await visit('/products/TLS-999')).status).toBe(404);
  });
});

describe('forms', () => {
  it('open the account page after signing in, until signing out', async () => {
    expect((await visit('/account')).location).toBe('/sign-in');
    const csrf = await csrfOf('/sign-in');
    expect((await visit('/sign-in', { ...DEMO_ACCOUNT, password: 'wrong', csrf })).status).toBe(401);
    expect((await visit('/sign-in', { ...DEMO_ACCOUNT, csrf })).location).toBe('/account');
    expect((await visit('/account')).text).toContain('Signed in as');
    await visit('/sign-out', { csrf: await csrfOf('/account') });
    expect((await visit('/account')).location).toBe('/sign-in');
  });

  it("store a message only with the session's token and both fields", async () => {
    const message = { subject: 'Frost', text: 'Is the tree fern hardy?' };
    const csrf = await csrfOf('/contact');
    expect((await visit('/contact', { ...message, csrf: 'other' })).status).toBe(403);
    expect((await visit('/contact', { subject: 'Frost', csrf })).status).toBe(422);
    expect((await visit('/contact', { ...message, text: 'x'.repeat(70_000), csrf })).status).toBe(413);
    expect((await visit('/contact', { ...message, csrf })).status).toBe(303);
    expect(shop.messages).toEqual([message]);
  });
});

it('can be down, and logs requests all the same', async () => {
  shop.isDown = true;
  expect((await visit('/products?q=mint')).status).toBe(503);
  expect(shop.requests).toEqual([{ method: 'GET', url: '/products?q=mint', path: '/products' }]);
});
