import { writeXlsx } from 'hucre/xlsx';
import { describe, expect, it } from 'vitest';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { build } from './testing/building.js';

const PAGE_SIZE = 10;
const SIZES = { Shade: 23, Pond: 4, Alpine: 37, Border: 1, Orchard: 12 };
const KINDS = ['Fern', 'Ivy', 'Sedge', 'Aster', 'Thyme', 'Lily', 'Moss'];

/** A site with a paged list for each bed, and the same list as a file. */
function garden(offer: string, { shows = true, most = Infinity, isNumbered = true } = {}) {
  const sizes: Record<string, number> = { ...SIZES };
  const plantsOf = (bed = '') =>
    Array.from({ length: sizes[bed] ?? 0 }, (_, at) => ({
      name: `${KINDS[(at + bed.length) % 7]} ${bed[0]}${at + 100}`,
      stock: 11 + ((at * 7 + bed.length) % 60),
    }));
  const exported = ({ query }: Visit) => plantsOf(query.bed).slice(0, most);
  const typed = (type: string, body: string | Buffer) => new Reply(200, body, { 'content-type': type });
  const routes = {
    '/': ({ query: { bed, after, page = after ? atob(after).slice(7) : '1' } }: Visit) => {
      const onward = isNumbered ? `page=${+page + 1}` : `after=${encodeURIComponent(btoa(`cursor:${+page + 1}`))}`;
      const options = Object.keys(sizes).map((each) => `<option${each === bed ? ' selected' : ''}>${each}</option>`);
      const form = `<form><select id="bed" name="bed"><option value="">Bed</option>${options.join('')}</select><button>Search</button></form>`;
      const rows = plantsOf(bed)
        .slice((+page - 1) * PAGE_SIZE, +page * PAGE_SIZE)
        .map(({ name, stock }) => `<tr><td>${name}</td><td>${stock}</td></tr>`);
      const next =
        +page * PAGE_SIZE < plantsOf(bed).length ? `<a rel="next" href="?bed=${bed}&${onward}">Next</a>` : '';
      const list = `<table><tr><th>Name</th><th>Stock</th></tr>${rows.join('')}</table>${next}`;
      const link = bed ? `<p><a href="${offer}?bed=${bed}">Save</a></p>` : '';
      return `<!doctype html><html><body><h1>Plants</h1>${form}${link}<main>${shows ? list : ''}</main></body></html>`;
    },
    '/plants.csv': (visit: Visit) =>
      typed(
        'text/csv',
        `\uFEFFName;Stock\r\n${exported(visit)
          .map(({ name, stock }) => `${name};${stock}\r\n`)
          .join('')}`,
      ),
    '/plants.xlsx': async (visit: Visit) => {
      const rows = [['Name', 'Stock'], ...exported(visit).map(({ name, stock }) => [name, stock])];
      return typed(
        'application/octet-stream',
        Buffer.from(await writeXlsx({ sheets: [{ name: visit.query.bed || 'None', rows }] })),
      );
    },
    '/plants.rss': (visit: Visit) => {
      const items = exported(visit).map(
        ({ name, stock }) => `<item><title>${name}</title><stock>${stock}</stock></item>`,
      );
      return typed('application/rss+xml', `<rss><channel><title>Plants</title>${items.join('')}</channel></rss>`);
    },
  };
  const request = { inputs: { bed: 'Pond' }, sample: plantsOf('Pond').slice(0, 2) };
  return { routes, request, plantsOf, sizes };
}

describe('exports and feeds', () => {
  it('asks for an export in place of the pages, and never takes a cut one for the list', async () => {
    const { routes, request, plantsOf, sizes } = garden('/plants.csv', { most: 73 });
    const { call, site } = await build(routes, request);
    site.visits.length = 0;
    expect(await call({ bed: 'Alpine' })).toEqual(plantsOf('Alpine'));
    expect(new Set(site.visits.map(({ path }) => path))).toEqual(new Set(['/plants.csv']));
    for (const size of [60, 73]) {
      sizes.Alpine = size;
      site.visits.length = 0;
      expect(await call({ bed: 'Alpine' })).toEqual(plantsOf('Alpine'));
      expect(site.visits.filter(({ path }) => path === '/')).toHaveLength(1);
    }
    for (const size of [74, 130]) {
      sizes.Alpine = size;
      await expect(call({ bed: 'Alpine' })).rejects.toThrow('ends after 73 rows, and the list goes on');
    }
  });

  it('holds a longer export to all of a list whose pages have no numbers', async () => {
    const { routes, request, plantsOf, sizes } = garden('/plants.csv', { most: 73, isNumbered: false });
    const { call } = await build(routes, request);
    sizes.Alpine = 73;
    expect(await call({ bed: 'Alpine' })).toEqual(plantsOf('Alpine'));
    sizes.Alpine = 74;
    await expect(call({ bed: 'Alpine' })).rejects.toThrow('ends after 73 rows, and the list goes on');
  });

  it('does not believe exports that several inputs fill to the same row', async () => {
    const { routes, request } = garden('/plants.csv', { shows: false, most: 11 });
    await expect(build(routes, { ...request, path: '/?bed=Pond' })).rejects.toThrow('exactly 11 rows');
  });

  it('keeps to the pages where a feed has only the latest rows', async () => {
    const { routes, request, plantsOf } = garden('/plants.rss', { most: 20 });
    const { call } = await build(routes, request);
    expect(await call({ bed: 'Alpine' })).toEqual(plantsOf('Alpine'));
  });

  it('finds rows that only a workbook has', async () => {
    const { routes, request, plantsOf, sizes } = garden('/plants.xlsx', { shows: false, most: 150 });
    const { call } = await build(routes, request);
    for (const bed of ['Alpine', 'Border']) expect(await call({ bed })).toEqual(plantsOf(bed));
    sizes.Alpine = 151;
    await expect(call({ bed: 'Alpine' })).rejects.toThrow('exactly 150 rows');
  });

  it('reads the feed that a task names, without a sample', async () => {
    const { routes, request, plantsOf } = garden('/plants.rss', { most: 20 });
    const task = 'List the plants of a bed from its RSS feed, with title.';
    const { call } = await build(routes, { task, inputs: request.inputs, fields: ['title'] });
    for (const bed of ['Alpine', 'Border'])
      expect(await call({ bed })).toEqual(
        plantsOf(bed)
          .slice(0, 20)
          .map(({ name }) => ({ title: name })),
      );
  });
});

it("reads what a form's controls show", async () => {
  const plantOf = (id: number) => ({
    light: ['Sun', 'Shade', 'Either'][id % 3]!,
    hardy: id % 2 === 0,
    size: id % 4 < 2 ? 'Small' : 'Large',
    seasons: ['Spring', 'Summer', 'Autumn'].filter((_, at) => (id >> at) % 2 === 1),
    code: `PL-${id * 3}`,
  });
  const form = ({ path }: Visit) => {
    const id = Number(path.slice(8));
    if (!(id >= 100 && id < 130)) return new Reply(404, 'No such plant');
    const { light, hardy, size, seasons, code } = plantOf(id);
    const box = (type: string, name: string, label: string, isOn: boolean) =>
      `<label><input type="${type}" name="${name}" value="${label.charCodeAt(1)}"${isOn ? ' checked' : ''}> ${label}</label>`;
    // A browser shows the first option where none is marked.
    const options = ['Sun', 'Shade', 'Either'].map(
      (each, at) => `<option${at > 0 && each === light ? ' selected' : ''}>${each}</option>`,
    );
    return `<h1>Edit</h1><form method="post"><p><input name="code" value="${code}"></p><select name="light">${options.join('')}</select>
      <p>${box('checkbox', 'potted', 'Potted', id % 5 === 2)}</p><p><input type="hidden" name="hardy" value="0">${box('checkbox', 'hardy', 'Hardy', hardy)}</p>
      <p>${['Small', 'Large'].map((each) => box('radio', 'size', each, each === size)).join('')}</p>
      <p>${['Spring', 'Summer', 'Autumn'].map((each) => box('checkbox', 'seasons', each, seasons.includes(each))).join('')}</p></form>`;
  };
  const request = { path: '/plants/107', task: 'Get a plant by its id.', inputs: { id: 107 }, sample: plantOf(107) };
  const { call } = await build({ '*': form }, request);
  for (const id of [104, 114, 117, 125]) expect(await call({ id })).toEqual(plantOf(id));
});
