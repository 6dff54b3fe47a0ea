import { expect, test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { build, change, click } from './testing/building.js';
import { BEDS, each, escape, nextLink, page, pageOf, plants, priced, table, type Plant } from './testing/nursery.js';

const sownOn = ({ id }: Plant) => `2031-0${1 + (id % 4)}-${['03', '04', '17'][id % 3]}`;
const isHardy = ({ id }: Plant) => id % 2 === 0;
const listing = (form: string, rows: Plant[], query: Visit['query']) =>
  page(form + table(pageOf(rows, query.page, 20)) + nextLink(query, Number(query.page || 1) * 20 < rows.length));
const formOf = (controls: string) => `<form role="search">${controls}<button>Search</button></form>`;
const codeOf = (error: Promise<unknown>) => error.catch(({ code }: { code: string }) => code);

test('optional filters are left as the form offers them, and a checkbox is a boolean', async () => {
  const form = formOf(`<label>Bed <select name="b"><option value="any">Any</option>
    ${each(BEDS, (bed, at) => `<option value="${at + 31}">${escape(bed)}</option>`)}</select></label>
    <label>Word <input name="q"></label> <label><input type="checkbox" name="h" value="y" checked> Hardy</label>`);
  const found = (bed?: string, word = '', hardy = true) =>
    plants.filter((it) => (!bed || it.bed === bed) && it.name.includes(word) && (!hardy || isHardy(it)));
  const routes = {
    // Without its parameter, the site takes the first bed.
    '/': ({ query }: Visit) =>
      query.q === undefined
        ? page(form)
        : listing(form, found(BEDS[Number(query.b ?? 31) - 31], query.q, query.h === 'y'), query),
  };
  const { tool, strategy, expectRows, call } = await build(routes, {
    inputs: { bed: 'Border', word: 'e', hardy: false },
    optional: ['bed', 'hardy'],
    sample: priced(found('Border', 'e', false).slice(0, 2)),
  });
  expect([strategy, tool.inputSchema.required]).toEqual(['html_fetch', ['word']]);
  await expectRows({ word: 'o' }, priced(found(undefined, 'o')));
  await expectRows({ hardy: false, word: 'e', bed: null }, priced(found(undefined, 'e', false)));
  await expectRows({ bed: 'Pond', word: 'e', hardy: true }, priced(found('Pond', 'e')));
  expect(await codeOf(call({ bed: 'Moon', word: 'e' }))).toBe('invalid_input');
});

test('a term of a query goes whole with its input, and a list is sent as the page sends it', async () => {
  const boxes = each(
    BEDS,
    (bed, at) => `<label><input type="checkbox" name="b" value="${at + 31}"> ${escape(bed)}</label>`,
  );
  const found = (beds: string[], word = '') => plants.filter((it) => beds.includes(it.bed) && it.name.includes(word));
  const routes = {
    '/': () =>
      page(`${formOf(`${boxes}<label>Word <input name="q"></label>`)}<ul></ul><script>
        document.forms[0].onsubmit = async (event) => {
          event.preventDefault();
          const form = new FormData(event.target);
          const body = JSON.stringify({ beds: form.getAll('b').map(Number), q: 'is:live' + (form.get('q') && ' name:' + form.get('q')) });
          const rows = await (await fetch('/search', { method: 'POST', body, headers: { 'content-type': 'application/json' } })).json();
          document.querySelector('ul').innerHTML = rows.map((it) => '<li><b>' + it.name + '</b> <i>' + it.price + '</i></li>').join('');
        };</script>`),
    '/search': ({ body }: Visit) => {
      const { beds, q } = JSON.parse(body);
      const [isValid, word] = /^is:live(?: name:(.+))?$/.exec(q) ?? [];
      return isValid
        ? priced(
            found(
              BEDS.filter((_, at) => beds.includes(at + 31)),
              word,
            ),
          )
        : [];
    },
  };
  const { strategy, expectRows } = await build(routes, {
    inputs: { beds: ['Shade', 'Pond'], word: 'Rose' },
    optional: ['word'],
    sample: priced(found(['Shade', 'Pond'], 'Rose').slice(0, 2)),
  });
  expect(strategy).toBe('http_replay');
  await expectRows({ beds: ['Alpine'] }, priced(found(['Alpine'])));
  await expectRows({ beds: BEDS.slice(1, 4), word: 'Sage' }, priced(found(BEDS.slice(1, 4), 'Sage')));
});

test('a multiple select is a list, and the opposite of a boolean is not the option for either', async () => {
  const options = (labels: Record<string, string>, chosen: string[]) =>
    each(
      Object.entries(labels),
      ([id, label]) => `<option value="${id}" ${chosen.includes(id) ? 'selected' : ''}>${escape(label)}</option>`,
    );
  const bedsById = Object.fromEntries(BEDS.map((bed, at) => [at + 31, bed]));
  const form = (ids: string[], hardy = 'e') =>
    formOf(`<label>Beds <select name="b" multiple>${options(bedsById, ids)}</select></label>
      <label>Hardy <select name="h">${options({ j: 'Ja', n: 'Nein', e: 'Egal' }, [hardy])}</select></label>`);
  const found = (beds: string[], hardy?: boolean) =>
    plants.filter((it) => beds.includes(it.bed) && isHardy(it) !== !(hardy ?? isHardy(it)));
  const routes = {
    '/': ({ searchParams, query }: Visit) => {
      const ids = searchParams.getAll('b');
      const beds = ids.map((id) => bedsById[id]!);
      return page(form(ids, query.h) + table(found(beds, { j: true, n: false }[query.h!])));
    },
  };
  const { strategy, expectRows } = await build(routes, {
    inputs: { beds: ['Shade', 'Pond'], hardy: false },
    sample: priced(found(['Shade', 'Pond'], false).slice(1, 3)),
  });
  expect(strategy).toBe('html_fetch');
  await expectRows({ beds: ['Alpine'], hardy: true }, priced(found(['Alpine'], true)));
  await expectRows({ beds: BEDS.slice(1, 4), hardy: false }, priced(found(BEDS.slice(1, 4), false)));
});

test('a list is typed as one text, and a select of yes and no may be left alone', async () => {
  const form = formOf(`<label>Kinds <input name="k"></label> <label>Hardy <select name="h">
    <option value="true">Yes</option><option value="false">No</option><option value="all" selected>All</option></select></label>`);
  const found = (kinds: string[], hardy = 'all') =>
    plants.filter((it) => kinds.includes(it.name.split(' ')[1]!) && hardy !== String(!isHardy(it)));
  const routes = { '/': ({ query }: Visit) => listing(form, found(query.k?.split(',') ?? [], query.h), query) };
  const { strategy, expectRows } = await build(routes, {
    inputs: { kinds: ['Rose', 'Sage'], hardy: true },
    optional: ['hardy'],
    sample: priced(found(['Rose', 'Sage'], 'true').slice(0, 2)),
  });
  expect(strategy).toBe('html_fetch');
  await expectRows({ kinds: ['Moss'] }, priced(found(['Moss'])));
  await expectRows({ kinds: ['Moss'], hardy: true }, priced(found(['Moss'], 'true')));
  await expectRows(
    { kinds: ['Fern', 'Moss', 'Aster'], hardy: false },
    priced(found(['Fern', 'Moss', 'Aster'], 'false')),
  );
});

test('an input that the site insists on cannot be optional', async () => {
  const form = formOf('<input id="q" name="q">');
  const found = (word: string) => plants.filter(({ name }) => word && name.includes(word));
  const routes = { '/': ({ query }: Visit) => listing(form, found(query.q ?? ''), query) };
  const steps = [change('#q', 'Rose'), click('button')];
  const request = { inputs: { word: 'Rose' }, optional: ['word'], sample: priced(found('Rose').slice(0, 2)), steps };
  await expect(build(routes, request)).rejects.toThrow('no rows without "word"');
});

test('the order of day and month is proved where the sample and the field both mislead', async () => {
  const form = formOf('<label>Sown since <input name="d" placeholder="mm/dd/yyyy"></label>');
  const since = (day: string) =>
    plants.filter((it) => sownOn(it) >= day).sort((a, b) => sownOn(b).localeCompare(sownOn(a)));
  const routes = {
    '/': ({ query }: Visit) => {
      const [, day, month, year] = /^([0-3]\d)\/(0\d|1[0-2])\/(\d{4})$/.exec(query.d ?? '') ?? [];
      return listing(form, day ? since(`${year}-${month}-${day}`) : [], query);
    },
  };
  const { expectRows, call } = await build(routes, {
    inputs: { since: '2031-03-04' },
    sample: priced(since('2031-03-04').slice(0, 2)),
  });
  for (const day of ['2031-02-04', '2031-04-02', '2031-01-17']) await expectRows({ since: day }, priced(since(day)));
  for (const day of ['04/02/2031', '2031-02-30']) expect(await codeOf(call({ since: day }))).toBe('invalid_input');
});

test("a task that starts on the example's own page looks its input up in the menu", async () => {
  const pathOf = (bed: string) => `/beds/${BEDS.indexOf(bed) + 31}/${bed.toLowerCase().replace(' & ', '-é-')}`;
  const menu = `<ul class="menu">${each(BEDS, (bed) => `<li><a href="${pathOf(bed)}">${escape(bed)}</a></li>`)}</ul>`;
  const inBed = (bed?: string) => plants.filter((plant) => plant.bed === bed);
  const list = ({ path }: Visit) => page(menu + table(inBed(BEDS.find((bed) => pathOf(bed) === decodeURI(path)))));
  const { strategy, expectRows, call } = await build(
    { '*': list },
    { path: pathOf('Shade'), inputs: { bed: 'Shade' }, sample: priced(inBed('Shade').slice(0, 2)) },
  );
  expect(strategy).toBe('html_fetch');
  for (const bed of BEDS) await expectRows({ bed }, priced(inBed(bed)));
  expect(await codeOf(call({ bed: 'Moon' }))).toBe('invalid_input');
});
