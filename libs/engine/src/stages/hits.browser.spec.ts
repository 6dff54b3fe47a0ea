import { expect, test } from 'vitest';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { build, change, click } from './testing/building.js';
import { each, nextLink, page, pageOf, plants, searchForm, type Plant } from './testing/nursery.js';

/** K-1 begins eleven codes, and is itself the last of them. */
const codeOf = ({ id }: Plant) => `K-${551 - id}`;
const byCode = (code: string) => plants.find((it) => codeOf(it) === code)!;
const recordOf = ({ name, id }: Plant) => ({ name, depth: `${id % 37} cm deep` });
const found = (query: Visit['query']) => (query.q ? plants.filter((it) => codeOf(it).includes(query.q!)) : []);
const failureOf = (error: Promise<unknown>) => error.catch(({ code }: { code: string }) => code);
const recordPage = (plant: Plant) =>
  `<h1>${plant.name}</h1><p class="depth">${recordOf(plant).depth}</p><dl><dt>Code</dt><dd>${codeOf(plant)}</dd></dl>`;

function register(cell: (plant: Plant, sought: string) => string, hitsOf = found, draw = recordPage) {
  const list = ({ query }: Visit) => {
    const row = (it: Plant) =>
      `<tr><td>${cell(it, query.q!)}</td><td><a href="/p/${it.id}/${it.name}">${it.name}</a></td></tr>`;
    const rows = each(pageOf(hitsOf(query), query.page, 8), row);
    return page(
      `${searchForm}<table>${rows}</table>${nextLink(query, Number(query.page || 1) * 8 < hitsOf(query).length)}`,
    );
  };
  const record = ({ path }: Visit) => {
    const plant = plants.find((it) => decodeURI(path) === `/p/${it.id}/${it.name}`);
    return page(plant ? draw(plant) : 'Nothing here');
  };
  return { '/': list, '*': record };
}

const request = { task: 'Get one plant by its code.', inputs: { code: 'K-42' }, sample: recordOf(byCode('K-42')) };
const steps = [change('#q', 'K-42'), click('button')];

test.each([
  [
    'its row, where what was sought is marked',
    (it: Plant, sought: string) => codeOf(it).replace(sought, '<mark>$&</mark>'),
  ],
  ['its own page alone', (it: Plant) => it.bed],
])('the hit that is meant is told by %s', async (_, cell) => {
  const { call, strategy } = await build(register(cell), { ...request, steps: [...steps, click('td a')] });
  expect(strategy).toBe('html_fetch');
  for (const code of ['K-17', 'K-1', 'K-45']) expect(await call({ code })).toEqual(recordOf(byCode(code)));
  for (const code of ['-50', 'K-77']) expect(await failureOf(call({ code }))).toBe('not_found');
});

const withoutCode = (plant: Plant) => recordPage(plant).replace(/<dl>.*/, '');
const opening = { ...request, steps: [...steps, click('td a')] };

test('a key inside a longer text is meant only as whole words', async () => {
  const routes = register((it) => `${it.bed} stock ${codeOf(it)} potted`, found, withoutCode);
  const { call, tool } = await build(routes, opening);
  expect(tool.recipe.steps[0]).toMatchObject({ search: 'word', before: 'stock', after: 'potted' });
  for (const code of ['K-17', 'K-1']) expect(await call({ code })).toEqual(recordOf(byCode(code)));
  expect(await failureOf(call({ code: '-50' }))).toBe('invalid_input');
  expect(await failureOf(call({ code: 'K-77' }))).toBe('not_found');
});

test('a key that is shown nowhere is believed of a search for whole keys', async () => {
  const exact = (query: Visit['query']) => plants.filter((it) => codeOf(it) === query.q);
  const { call, tool } = await build(
    register((it) => it.bed, exact, withoutCode),
    opening,
  );
  expect(tool.recipe.steps[0]).toMatchObject({ search: 'only' });
  expect(await call({ code: 'K-1' })).toEqual(recordOf(byCode('K-1')));
  expect(await failureOf(call({ code: '-50' }))).toBe('not_found');
});

test('but not of one whose wider searches have the record on a later page', async () => {
  const request = { inputs: { code: 'K-40' }, sample: recordOf(byCode('K-40')) };
  const building = build(
    register((it) => it.bed, found, withoutCode),
    {
      ...opening,
      ...request,
      steps: [change('#q', 'K-40'), ...opening.steps.slice(1)],
    },
  );
  await expect(building).rejects.toThrow('The search can find several records');
});

test('hits that come as data are told by their key', async () => {
  const routes = {
    '/': () =>
      page(`${searchForm}<ul></ul><article></article><script>
        const get = async (path) => (await fetch(path)).json();
        document.forms[0].onsubmit = async (event) => {
          event.preventDefault();
          const { hits } = await get('/find?q=' + encodeURIComponent(q.value));
          document.querySelector('ul').innerHTML = hits.map((it) => '<li onclick="show(' + it.id + ')">' + it.code + '</li>').join('');
        };
        async function show(id) {
          const { name, depth } = await get('/plant?id=' + id);
          document.querySelector('article').innerHTML = '<h1>' + name + '</h1><p>' + depth + '</p>';
        }</script>`),
    '/find': ({ query }: Visit) => ({ hits: found(query).map((it) => ({ id: it.id, code: codeOf(it) })) }),
    '/plant': ({ query }: Visit) => recordOf(plants[Number(query.id) - 501]!),
  };
  const { call, strategy } = await build(routes, { ...request, steps: [...steps, click('li')] });
  expect(strategy).toBe('http_replay');
  for (const code of ['K-17', 'K-1']) expect(await call({ code })).toEqual(recordOf(byCode(code)));
  for (const code of ['-50', 'K-77']) expect(await failureOf(call({ code }))).toBe('not_found');
});

test('a search that shows its first match is not believed for another code', async () => {
  const routes = {
    '/': ({ query }: Visit) =>
      page(
        searchForm +
          each(
            found(query)
              .filter(({ id }) => id > 508)
              .slice(0, 1),
            recordPage,
          ),
      ),
  };
  const { call } = await build(routes, { ...request, steps });
  expect(await call({ code: 'K-17' })).toEqual(recordOf(byCode('K-17')));
  expect(await failureOf(call({ code: 'K-1' }))).toBe('invalid_input');
});

test('only the rows whose value the list cuts short are opened', async () => {
  const noteOf = ({ id, name }: Plant) => `${name} wants shade${id % 10 === 0 ? ' and water on every other day' : ''}`;
  const row = (it: Plant) =>
    `<tr><td><a href="/p?id=${it.id}">${codeOf(it)}</a></td><td>${noteOf(it).replace(/ and water.*/, ' and…')}</td></tr>`;
  const opened: string[] = [];
  const routes = {
    '/': () => page(`<table>${each(plants, row)}</table>`),
    '/p': ({ query }: Visit) => (
      opened.push(query.id!),
      page(`<p class="note">${noteOf(plants[Number(query.id) - 501]!)}</p>`)
    ),
  };
  const rows = plants.map((it) => ({ code: codeOf(it), note: noteOf(it) }));
  const { expectRows } = await build(routes, { sample: rows.slice(0, 2), steps: [] });
  opened.length = 0;
  await expectRows({}, rows);
  expect(opened.sort()).toEqual(['510', '520', '530', '540', '550']);
});

test('a search that goes straight to its only hit does not take a list of several for none', async () => {
  const { '/': list, '*': record } = register(codeOf);
  const search = (visit: Visit) => {
    const [only, other] = found(visit.query);
    return only && !other ? new Reply(302, '', { location: encodeURI(`/p/${only.id}/${only.name}`) }) : list(visit);
  };
  const { call } = await build({ '/': search, '*': record }, { ...request, steps });
  expect(await call({ code: 'K-17' })).toEqual(recordOf(byCode('K-17')));
  expect(await failureOf(call({ code: 'K-1' }))).toBe('invalid_input');
  expect(await failureOf(call({ code: 'K-77' }))).toBe('not_found');
});
