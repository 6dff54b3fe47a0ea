import { expect, test } from 'vitest';
import { findTools } from './find-tools.js';

const fieldsOf = (names: string[]) => ({ properties: Object.fromEntries(names.map((name) => [name, {}])) });

function compiled(name: string, title: string, host: string, example: object, fields: string[]) {
  const definition = { site: `https://${host}`, examples: [example] };
  const [inputSchema, outputSchema] = [fieldsOf(Object.keys(example)), { items: fieldsOf(fields) }];
  return { name: `droplet_local_${name}`, title, summary: `${title}.`, inputSchema, outputSchema, definition };
}

const TOOLS = [
  {
    name: 'build_tool',
    title: 'Build a tool from a website',
    summary:
      'Makes a new, reusable tool that does one task on a website, such as "list the open issues of a repository". ' +
      'Give the address where a person would start, and one example value for each thing that should vary.',
  },
  compiled('orders', 'List the orders', 'shop.example', { status: 'open' }, ['number', 'customer', 'total']),
  compiled('product', 'Get a product', 'shop.example', { id: 4 }, ['name', 'price', 'stock']),
  compiled('tickets', 'List the tickets', 'trac.example', { milestone: 'beta' }, ['id', 'summary']),
  compiled('ticket', 'Get a ticket', 'trac.example', { id: 1 }, ['summary', 'owner', 'status']),
  compiled('parcel', 'Get a parcel', 'post.example', { code: 'ZX-81' }, ['city', 'arrivalDate']),
  compiled('notes', 'List the notes', 'diary.example', { word: 'marmalade' }, ['text']),
];
const found = (query: string) => findTools(TOOLS, query).map(({ name }) => name.replace('droplet_local_', ''));

test.each([
  ['who is working on helpdesk issue 12', 'ticket'],
  ['how much is item 7?', 'product'],
  ['what did our clients purchase', 'orders'],
  ['when is the delivery', 'parcel'],
  ['diary', 'notes'],
  ['arrival', 'parcel'],
  ['cities', 'parcel'],
  ['where is QL-2044?', 'parcel'],
  ['milest', 'tickets'],
  ['make a new tool', 'build_tool'],
  ['droplet_local_product', 'product'],
])('"%s" finds %s first', (query, name) => expect(found(query)[0]).toBe(name));

test('a tool that has a word by chance is left out beside one that fits', () => {
  expect(found('who is working on helpdesk issue 12')).not.toContain('build_tool');
});

test('words that any request has find nothing, unless there are no others', () => {
  expect(found('what is the heron of a pond')).toEqual([]);
  expect(found('list').slice(0, 3)).toEqual(['orders', 'tickets', 'notes']);
  expect(found(' ')).toHaveLength(TOOLS.length);
});

test("an example's value cannot be found out by searching for it", () => {
  expect([found('marmalade'), found('ZX-81')]).toEqual([[], found('AB-12')]);
});
