import { expect, test } from 'vitest';
import { AnswerNeeded } from '../questions/types.js';
import type { Visit } from '../runtime/testing/site.js';
import { build } from './testing/building.js';
import { BEDS, each, inBed, nextLink, page, pageOf, plants, priced, type Plant } from './testing/nursery.js';

const codeOf = ({ id }: Plant) => `PL-${(id * 7).toString(36).toUpperCase()}`;
const recordOf = ({ name, id }: Plant) => ({ name, depth: `${id % 37} cm deep` });
const request = {
  task: 'Get one plant by its code.',
  inputs: { code: codeOf(plants[1]!) },
  sample: [recordOf(plants[1]!)],
};

function register(cells: (plant: Plant) => string, hasSearch: boolean) {
  const list = ({ query }: Visit) => {
    const all = plants.filter((plant) => codeOf(plant).includes(query.q ?? ''));
    const rows = each(pageOf(all, query.page, 8), (plant) => `<tr>${cells(plant)}<td>${plant.bed}</td></tr>`);
    const search = hasSearch ? '<form><input name="q"><button>Search</button></form>' : '';
    return page(`${search}<table>${rows}</table>${nextLink(query, Number(query.page || 1) * 8 < all.length)}`);
  };
  const record = ({ query }: Visit) => {
    const [own] = plants.filter(({ id }) => String(id) === query.id).map(recordOf);
    return page(`<h1>${own?.name}</h1><p class="depth">${own?.depth}</p>`);
  };
  return { '/': list, '/vo': record };
}

const byCaption = (caption: string) => (plant: Plant) =>
  `<td><a href="/vo?id=${plant.id}">${caption}</a></td><td>${codeOf(plant)}</td>`;
const byCode = (plant: Plant) => `<td><a href="/vo?id=${plant.id}">${codeOf(plant)}</a></td>`;

test.each([
  ['the search, and the link beside it', register(byCaption('Details'), true), 'not_found'],
  ['the later pages of a list without a search', register(byCode, false), 'invalid_input'],
])('a record that the site knows by an id is found by its code, through %s', async (_, routes, failure) => {
  const { call, strategy } = await build(routes, request);
  expect(strategy).toBe('html_fetch');
  expect(await call({ code: codeOf(plants[40]!) })).toEqual(recordOf(plants[40]!));
  for (const code of ['PL-2', 'PL-ZZZ']) await expect(call({ code })).rejects.toMatchObject({ code: failure });
});

test('a link that every row has under an unknown caption is not followed without leave', async () => {
  const { '/': list } = register(byCaption('Zimu'), false);
  const followed: Visit[] = [];
  const asker = { recall: () => undefined, ask: (question: never) => Promise.reject(new AnswerNeeded(question)) };
  const routes = { '/': list, '/vo': (visit: Visit) => (followed.push(visit), page('Gone')) };
  await expect(build(routes, { ...request, asker })).rejects.toMatchObject({ question: { kind: 'request' } });
  expect(followed).toEqual([]);
});

test("a label that a script turns into an id is looked up in the page's data, also one that is new", async () => {
  const beds = BEDS.map((title, at) => ({ key: 71 + at, title, owner: 71 + (at % 2) }));
  const routes = {
    '/': () =>
      page(`<div id="beds"></div><ul></ul><script>
        const get = (path) => fetch(path).then((answer) => answer.json());
        get('/beds').then((all) => all.forEach(({ key, title }) => {
          const button = document.getElementById('beds').appendChild(document.createElement('button'));
          button.textContent = title;
          button.onclick = async () => document.querySelector('ul').innerHTML = (await get('/plants?k=' + key))
            .map(({ name, price }) => '<li><b>' + name + '</b> <i>' + price + '</i></li>').join('');
        }));</script>`),
    '/beds': () => beds,
    '/plants': ({ query }: Visit) => priced(inBed(beds.find(({ key }) => String(key) === query.k)?.title)),
  };
  const alpine = beds.splice(5, 1);
  const built = await build(routes, { inputs: { bed: 'Shade' }, sample: priced(inBed('Shade').slice(0, 2)) });
  beds.push(...alpine);
  expect(built.strategy).toBe('http_replay');
  for (const bed of ['Pond', 'Alpine']) await built.expectRows({ bed }, priced(inBed(bed)));
});

test("a part of a record's address that changes along with its key is read from the list at each call", async () => {
  const issues = new Map(plants.slice(0, 9).map((plant) => [codeOf(plant), { plant, issue: 1 + (plant.id % 4) }]));
  const link = ([code, { issue }]: [string, { issue: number }]) =>
    `<li><a href="/vo/${code}/r${issue}">${code} (${issue})</a></li>`;
  const record = ({ path }: Visit) => {
    const [, , code, issue = ''] = path.split('/');
    return page(`<h1>${issues.get(code!)?.plant.name}</h1><p class="issue">Issue ${issue.slice(1)}</p>`);
  };
  const routes = { '/': () => page(`<ul>${each([...issues], link)}</ul>`), '*': record };
  const { call } = await build(routes, { ...request, sample: [{ name: plants[1]!.name, issue: 'Issue 3' }] });
  const code = codeOf(plants[2]!);
  expect(await call({ code })).toEqual({ name: plants[2]!.name, issue: 'Issue 4' });
  issues.get(code)!.issue = 5;
  expect(await call({ code })).toEqual({ name: plants[2]!.name, issue: 'Issue 5' });
});

test('such a link is followed to the fields that a list lacks once it is said to only read', async () => {
  const some = plants.slice(0, 5);
  const row = ({ id, name }: Plant) => `<tr><td>${name}</td><td><a href="/vo?id=${id}">Zimu</a></td></tr>`;
  const routes = { ...register(byCode, false), '/': () => page(`<table>${each(some, row)}</table>`) };
  const events: string[] = [];
  const ask = () => (events.push('asked'), Promise.resolve('read'));
  const counting = { ...routes, '/vo': (visit: Visit) => (events.push('followed'), routes['/vo'](visit)) };
  const built = await build(counting, {
    sample: some.slice(0, 2).map(recordOf),
    asker: { ask, recall: () => undefined },
  });
  expect(events[0]).toBe('asked');
  await built.expectRows({}, some.map(recordOf));
});

test('a record without a page of its own is picked from its list, whose sort links take its key by chance', async () => {
  const list = ({ query }: Visit) => {
    const heads = each(['No', 'Plant', 'Price'], (name, at) => `<th><a href="/?by=${at + 1}">${name}</a></th>`);
    const draw = ({ id, name, price }: Plant) => `<tr><td>${id}</td><td>${name}</td><td>$${price.toFixed(2)}</td></tr>`;
    const rows = each(pageOf(plants, query.page, 20), draw);
    return page(`<table><tr>${heads}</tr>${rows}</table>${nextLink(query, Number(query.page || 1) < 3)}`);
  };
  const one = { task: 'Look up one plant by its number.', inputs: { id: 504 }, sample: priced([plants[3]!]) };
  const { expectRows } = await build({ '/': list }, one);
  await expectRows({ id: 545 }, priced([plants[44]!]));
  await expectRows({ id: 999 }, []);
});
