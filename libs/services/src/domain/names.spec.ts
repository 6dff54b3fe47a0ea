import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkName, deriveDropletId, deriveName, fullName, splitName } from './names.js';

it.each([
  ['https://www.example.com/a', 'example'],
  ['https://shop.example.com', 'shop-example'],
  ['http://127.0.0.1:3000', 'local-3000'],
  ['http://10.0.0.5', '10-0-0-5'],
  ['https://a-very-long-name-of-a-shop.example.com:8443', 'a-very-long-name-8443'],
])('derives a droplet from %s', (url, id) => {
  expect(deriveDropletId(new URL(url))).toBe(id);
});

it.each([
  ['List the orders that have a given status.', 'list_orders_status'],
  ['Créer un résumé', 'creer_un_resume'],
  ['注文を一覧する', 'tool'],
])('derives a name from "%s"', (task, name) => {
  expect(deriveName(task, 'shop', () => false)).toBe(name);
});

it('derives only free, valid names that split back into their parts', () => {
  const isSound = fc.property(fc.webUrl(), fc.lorem(), fc.string({ unit: 'binary' }), (url, words, noise) => {
    fc.pre(URL.canParse(url));
    const droplet = deriveDropletId(new URL(url));
    const taken = deriveName(words + noise, droplet, () => false);
    const parts = { droplet, name: deriveName(words + noise, droplet, (name) => name === taken) };
    checkName(parts);
    expect(parts.name).not.toBe(taken);
    expect(fullName(parts).length).toBeLessThanOrEqual(49);
    expect(splitName(fullName(parts))).toEqual(parts);
  });
  fc.assert(isSound, { seed: 1 });
});

it.each(['', 'Shop', 'a_b', 'a--b', '-a', 'a'.repeat(24)])('refuses the droplet id "%s"', (droplet) => {
  expect(() => checkName({ droplet, name: 'list' })).toThrow(/^droplet must/);
});

it.each(['', 'List', 'two words', 'list\n', 'a'.repeat(33)])('refuses the name %j', (name) => {
  expect(() => checkName({ droplet: 'shop', name })).toThrow(/^name must/);
});

it("refuses a name that would be that of one of MCP's own tools", () => {
  expect(() => checkName({ droplet: 'run', name: 'action' })).toThrow(/droplet_run_action/);
});
