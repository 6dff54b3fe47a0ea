import { expect, test } from 'vitest';
import { build } from './testing/building.js';

test("a page's own writes and beacons are sent by no tab of a read's build", async () => {
  const rows = [
    { name: 'Fern', price: 4 },
    { name: 'Hosta', price: 7 },
    { name: 'Yew', price: 9 },
  ];
  const page = `<table><tr><th>Name<th>Price${rows.map(({ name, price }) => `<tr><td>${name}<td>${price}`).join('')}</table>
    <script>fetch('/visits/update', { method: 'POST' }); fetch('/opened', { method: 'POST' }); navigator.sendBeacon('/b');
    addEventListener('pagehide', () => fetch('/left', { method: 'POST', keepalive: true }))</script>`;
  const { site, tool } = await build({ '/': () => page }, { sample: rows.slice(0, 2) });
  expect(tool.fallback).toBeDefined();
  expect(site.visits.filter(({ method }) => method !== 'GET')).toEqual([]);
});
