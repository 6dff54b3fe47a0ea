import type { ServerResponse } from 'node:http';
import type { HttpStep, MapStep, Recipe, SelectStep, ToolDefinition } from '#recipes';
import { withChecks } from '../../verify/learn-checks.js';
import type { Engine } from '../engine.js';
import { replay, Reply, script, startSite, toolAt, type Visit } from './site.js';

export interface Entry {
  code: string;
  name: string;
  price: number;
}

/** Answers in place of the site, unless it gives undefined. */
export type Spoil = (rows: Entry[], visit: Visit, response: ServerResponse) => unknown;

const SIZES = { north: 23, south: 45, even: 20, few: 7, none: 0 };
export const LEFT_OPEN = Symbol('the spoil has answered by itself');

export const framed = (main: string) =>
  `<!doctype html><html><body><h1>Ledger</h1><main>${main}</main><footer>Since 1902</footer></body></html>`;
const line = ({ code, name, price }: Entry) => `<tr><td>${code}</td><td>${name}</td><td>${price}</td></tr>`;
export const table = (rows: Entry[]) => `<table><tbody>${rows.map(line).join('')}</tbody></table>`;
export const linked = (rows: Entry[], { query }: Visit, hasMore = rows.length === 10) =>
  framed(
    table(rows) + (hasMore ? `<a rel="next" href="/html?q=${query.q}&page=${+(query.page ?? 1) + 1}">On</a>` : ''),
  );

const DRAWN = framed(`${table([])}<button hidden>More</button><script>
  const line = ${String(line)};
  let page = 0;
  const button = document.querySelector('button');
  (button.onclick = async () => {
    button.hidden = true;
    const { items, more } = await (await fetch('/json' + location.search + '&page=' + ++page)).json();
    document.querySelector('tbody').insertAdjacentHTML('beforeend', items.map(line).join(''));
    button.hidden = !more;
  })();
</script>`);

const q = '{{input.q}}';
const select: SelectStep = {
  op: 'select',
  rows: 'tbody tr',
  fields: { code: { column: 0 }, name: { column: 1 }, price: { column: 2, transforms: [{ op: 'number' }] } },
};
const map: MapStep = {
  op: 'map',
  path: '$.items[*]',
  fields: { code: '$.code', name: { path: '$.name', required: 'some' }, price: '$.price' },
};
const counting = (path: string, until?: string): HttpStep => ({
  op: 'http',
  url: `{{site}}${path}`,
  query: { q, page: '{{loop.page}}' },
  paginate: { var: 'page', start: 1, until },
});
const next = { css: 'a[rel=next]' };

/** None has `promises`, as a recipe that is written by hand. */
export const RECIPES = {
  link: replay({ op: 'http', url: '{{site}}/html', query: { q }, paginate: { next } }, select),
  htmlCounter: replay(counting('/html'), select),
  flag: replay(counting('/json', '$.more == false'), map),
  counter: replay(counting('/json'), map),
  unpaged: replay({ op: 'http', url: '{{site}}/json', query: { q } }, map),
  browserLink: script({ op: 'goto', url: '{{site}}/html', query: { q } }, { op: 'read', paginate: { next } }, select),
  browserButton: script(
    { op: 'goto', url: '{{site}}/drawn', query: { q } },
    { op: 'read', paginate: { next: { css: 'button' }, grows: true } },
    select,
  ),
} satisfies Record<string, Recipe>;

/** Lists in pages of ten with no total, as HTML, as JSON and drawn by a script, whose single answers can be spoiled. */
export async function startLedger(engine: Engine, recipe: Recipe, changes: Partial<ToolDefinition> = {}) {
  const entry = (list: string, at: number): Entry => ({
    code: `${list[0]}-${100 + at}`,
    name: `Entry ${list} ${'abcdefg'[at % 7]}${'hijklmnop'[at % 9]}`,
    price: 5.25 + ((at * 7) % 30),
  });
  const lists: Record<string, Entry[]> = Object.fromEntries(
    Object.entries(SIZES).map(([list, length]) => [list, Array.from({ length }, (_, at) => entry(list, at))]),
  );
  const state: { spoil?: Spoil } = {};
  const serve = (visit: Visit, response: ServerResponse) => {
    const [all, page] = [lists[visit.query.q!] ?? [], Number(visit.query.page ?? 1)];
    const rowsNow = () => all.slice(page * 10 - 10, page * 10);
    const spoiled = state.spoil?.(rowsNow(), visit, response);
    if (spoiled !== undefined) return spoiled === LEFT_OPEN ? undefined : spoiled;
    const more = page * 10 < all.length;
    if (visit.path === '/json') return { items: rowsNow(), more };
    return rowsNow().length > 0 ? linked(rowsNow(), visit, more) : framed(`<p>Tyhjä: ${visit.query.q}</p>`);
  };
  const site = await startSite({ '/html': serve, '/json': serve, '/drawn': () => DRAWN, '*': () => new Reply(404) });
  const { network, signal } = site.access;
  const context = { engine, network, signal, report: () => undefined };
  const written = toolAt(site, recipe, { outputSchema: { type: 'array' }, examples: [{ q: 'north' }], ...changes });
  const tool = recipe.strategy === 'browser_script' ? written : await withChecks(written, [], context);
  const loaded = engine.load(tool);

  /** Spoils one page of a list, at most so many times. */
  const spoilPage = (page: number, spoil: Spoil, times = Infinity, list = 'south') => {
    state.spoil = (rows, visit, response) =>
      visit.query.q === list && Number(visit.query.page ?? 1) === page && times-- > 0
        ? spoil(rows, visit, response)
        : undefined;
  };
  const call = (list = 'south') => loaded.call({ q: list }, { network, signal });
  return { site, lists, state, tool, context, spoilPage, call };
}
