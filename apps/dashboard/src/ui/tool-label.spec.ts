import { expect, it } from 'vitest';
import { labelAmong } from './tool-label.js';

it('calls a tool by its title, and tells namesakes apart', () => {
  const tools = [
    ['shop', 'stock', 'Stock'],
    ['shop', 'orders', 'Orders'],
    ['shop', 'old', 'Orders'],
    ['yard', 'orders', 'Orders'],
  ].map(([droplet, name, title]) => ({ name: `droplet_${droplet}_${name}`, droplet: droplet!, title: title! }));
  expect([...tools.map(({ name }) => name), 'droplet_shop_list_gone'].map((name) => labelAmong(tools, name))).toEqual([
    'Stock',
    'Orders (shop, orders)',
    'Orders (shop, old)',
    'Orders (yard)',
    'List gone (shop)',
  ]);
});
