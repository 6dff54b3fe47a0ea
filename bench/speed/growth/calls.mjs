// Calls with more rows and more pages, and a watch's comparison of more rows.
import { deepStrictEqual, strictEqual } from 'node:assert';
import { compare } from '#services/watches/compare';
import { itemsOf, PAGE_SIZE } from './pages.mjs';
import { definitionOf, NUMBER, pathsOf } from '../support/tool-files.mjs';

const READERS = {
  json: { op: 'map', path: '$.items[*]', fields: pathsOf('id', 'name', 'state', 'price') },
  table: {
    op: 'select',
    rows: 'tbody > tr:has(> td)',
    fields: {
      id: { column: 'Id' },
      name: { column: 'Name', css: 'a' },
      state: { column: 'State' },
      price: { column: 'Price', transforms: NUMBER },
    },
  },
  cards: {
    op: 'select',
    rows: 'div.cards > div.card',
    fields: {
      id: { css: 'div:nth-of-type(1) > span:not(.price)', among: 3 },
      name: 'h3 > a',
      state: { css: ':scope > div:nth-of-type(2) > span', among: 3 },
      price: { css: 'span.price', transforms: NUMBER },
    },
  },
  labels: {
    op: 'select',
    rows: 'main > ul > li',
    fields: {
      id: { label: 'Id' },
      name: 'a',
      state: { label: 'State' },
      price: { label: 'Price', transforms: NUMBER },
    },
  },
};

const PAGING = {
  json: {
    query: { query: '{{input.query}}', page: '{{loop.page}}' },
    paginate: { var: 'page', start: 1, until: '$.hasMore == false' },
  },
  table: { paginate: { next: { css: 'a[rel~="next"]', attribute: 'href' } } },
};

export function listTool(origin, layout, unit, size) {
  const url = `{{site}}/${layout}/${unit}/${size}`;
  const request = { op: 'http', url, query: { query: '{{input.query}}' }, ...(unit === 'pages' && PAGING[layout]) };
  const strategy = layout === 'json' ? 'http_replay' : 'html_fetch';
  return definitionOf(origin, strategy, [request, READERS[layout]], { example: 'ferns', numbers: ['price'] });
}

function comparison(size) {
  const rows = itemsOf('ferns', size);
  const changed = rows.map((row, index) => (index % 10 === 0 ? { ...row, price: 0 } : row));
  const [before, after] = [rows, changed].map((each) => ({ rows: each, isRecord: false, fields: {}, question: '' }));
  return () =>
    strictEqual(compare(before, after, { key: [], ignore: [], where: [] }).changes.updated.length, size / 10);
}

export function casesOf({ origin, engine, access }) {
  const call = (what, layout, unit, size) => ({
    what,
    unit,
    size,
    prepare(count) {
      const tool = engine.load(listTool(origin, layout, unit, count));
      const rows = unit === 'pages' ? count * PAGE_SIZE : count;
      return async () => {
        const { result } = await tool.call({ query: 'ferns' }, access);
        deepStrictEqual([result.length, result.at(-1)], [rows, ...itemsOf('ferns', 1, rows - 1)]);
      };
    },
  });
  return [
    call('A call, JSON', 'json', 'rows', 2000),
    call('A call, a table read by its headers', 'table', 'rows', 500),
    call('A call, cards read by class and position', 'cards', 'rows', 500),
    call('A call, values after labels', 'labels', 'rows', 500),
    call('A call, numbered JSON pages', 'json', 'pages', 40),
    call('A call, linked HTML pages', 'table', 'pages', 20),
    { what: "A watch's comparison", unit: 'rows', size: 1000, prepare: comparison },
  ];
}
