import { expect, test } from 'vitest';
import { expectFailure, redirect, sharedEngine, type Visit } from '../runtime/testing/site.js';
import { build, bySearch } from './testing/building.js';
import { each, named, page, plants, priced, searchForm } from './testing/nursery.js';

const slugOf = (text: string) =>
  text
    .toLowerCase()
    .replaceAll('&', 'and')
    .normalize('NFD')
    .replace(/\p{M}/gu, '')
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');
const stock = [...plants, { id: 900, name: 'Salt & Pepper', bed: 'Pond', price: 4 }];
const list = (rows = stock, addressOf = ({ id }) => `/plants/${id}`) =>
  `<ul class="found">${each(rows, (row) => `<li><a href="${addressOf(row)}">${row.name}</a> <i>$${row.price.toFixed(2)}</i></li>`)}</ul>`;
const card = ({ name, price }) => `<h1>${name}</h1><p class="price">$${price.toFixed(2)}</p>`;

test('a slug is proved on typed values, and an input beyond the proof goes through the page', async () => {
  const script = `<script>document.forms[0].onsubmit = () => { location = '/find/' + (${slugOf})(q.value); return false; }</script>`;
  const found = ({ path }: Visit) => stock.filter(({ name }) => slugOf(name).includes(path.slice('/find/'.length)));
  const routes = { '/': () => page(searchForm + script), '*': (visit: Visit) => page(list(found(visit))) };
  const built = await build(routes, {
    ...bySearch,
    inputs: { word: 'giant' },
    steps: [{ ...bySearch.steps![0], value: 'giant' }, bySearch.steps![1]],
  });
  expect(built.strategy).toBe('html_fetch');
  await built.expectRows({ word: 'Wild Érable' }, priced(named('Wild Érable')));
  const { result, meta } = await sharedEngine().load(built.tool).call({ word: 'Salt & Pepper' }, built.site.access);
  expect([result, meta.strategy, meta.fallbackReason]).toEqual([priced(stock.slice(-1)), 'browser_script', undefined]);
});

test('a name in the start address is spelled as the links show, and no further', async () => {
  const addressOf = ({ name }) => `/plants/${slugOf(name)}`;
  const record = ({ path }: Visit) => {
    const plant = stock.find((other) => addressOf(other) === path);
    return page(
      plant
        ? `${card(plant)}<nav>${each(plants.slice(1, 5), (other) => `<a href="${addressOf(other)}">${other.name}</a>`)}</nav>`
        : '<h1>Sorry</h1>',
    );
  };
  const [first] = plants;
  const built = await build(
    { '*': record },
    {
      path: addressOf(first),
      task: 'Get a plant by its name.',
      inputs: { name: first.name },
      sample: priced([first])[0],
    },
  );
  expect(await built.call({ name: plants[9].name })).toEqual(priced(plants)[9]);
  await expectFailure(built.call({ name: 'Salt & Pepper' }), 'invalid_input', /"&"/);
  await expectFailure(built.call({ name: 'Blue Cactus' }), 'not_found');
});

test("a search's one match is its row, and not the related ones on its page", async () => {
  const routes = {
    '/': ({ query }: Visit) => {
      const rows = query.q ? named(query.q) : [];
      return rows.length === 1 ? redirect(`/plants/${rows[0].id}`) : page(searchForm + list(rows));
    },
    '*': ({ path }: Visit) =>
      page(card(plants.find(({ id }) => path.endsWith(`/${id}`))!) + list(plants.slice(20, 23))),
  };
  const built = await build(routes, bySearch);
  for (const word of [plants[12].name, 'Moss', 'Cactus']) await built.expectRows({ word }, priced(named(word)));
});
