import { expect, test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { atBed, build, change, click, expectEveryBed } from './testing/building.js';
import {
  bedForm,
  BEDS,
  each,
  escape,
  inBed,
  page,
  pageOf,
  plants,
  priced,
  table,
  type Plant,
} from './testing/nursery.js';

const noteOf = ({ id }: Plant) => (id % 3 === 1 ? null : `Tray ${id % 7} & pot`);

test('a link that shows all rows, after the last page number, is not a next page', async () => {
  const list = ({ query }: Visit) => {
    const all = inBed(query.bed);
    if (query.all) return page(bedForm() + table(all));
    const numbers = Array.from({ length: Math.ceil(all.length / 5) }, (_, at) => String(at + 1));
    const link = (text: string, more: object) =>
      `<a href="?${escape(new URLSearchParams({ ...query, ...more }))}">${text}</a>`;
    const pager = each(numbers, (number) =>
      number === (query.page ?? '1') ? `<b>${number}</b>` : link(number, { page: number }),
    );
    const showAll = numbers.length > 1 ? link('Show all', { all: 1 }) : '';
    return page(`${bedForm()}${table(pageOf(all, query.page))}<p class="pages">${pager} ${showAll}</p>`);
  };
  await expectEveryBed(await build({ '/': list }, atBed));
});

test('a dash where the sample has nothing is nothing in every row', async () => {
  const rowsOf = (bed?: string) => inBed(bed).map((plant) => ({ name: plant.name, note: noteOf(plant) }));
  const list = ({ query }: Visit) =>
    page(`${bedForm()}<table><tr><th>Plant</th><th>Note</th></tr>
      ${each(rowsOf(query.bed), ({ name, note }) => `<tr><td>${name}</td><td>${escape(note ?? '-')}</td></tr>`)}</table>`);
  const built = await build({ '/': list }, { ...atBed, sample: rowsOf('Shade').slice(0, 2) });
  await built.expectRows({ bed: 'Border' }, rowsOf('Border'));
});

test('of a table in groups, the group that the task names', async () => {
  const row = ({ name, price }: Plant) => `<tr><td>${name}</td><td>${price}</td></tr>`;
  const group = (bed: string) => `<tr><th colspan="2">${bed}</th></tr>${each(inBed(bed), row)}`;
  const built = await build(
    {
      '/': () =>
        page(`<table><tr><th>Plant</th><th>Price</th></tr>${each(['Shade', 'Pond', 'Alpine'], group)}</table>`),
    },
    { task: 'List the pond plants.', sample: priced(inBed('Pond').slice(0, 2)), steps: [] },
  );
  await built.expectRows({}, priced(inBed('Pond')));
});

const recordOf = (plant: Plant) => ({ name: plant.name, bed: plant.bed, note: noteOf(plant) });
const editForm = (plant: Plant) =>
  page(`<form method="post" action="?filters=none"><label>Name <input name="name" value="${plant.name}"></label>
    <select name="bed">${each(BEDS, (bed) => `<option${bed === plant.bed ? ' selected' : ''}>${escape(bed)}</option>`)}</select>
    <textarea name="note">${escape(noteOf(plant) ?? '')}</textarea><button>Save</button></form>`);

test('a record that is shown only as the form that edits it', async () => {
  const built = await build(
    {
      '/': ({ query }) => {
        const plant = plants.find(({ id }) => String(id) === query.id);
        return plant ? editForm(plant) : page('<form><input id="id" name="id"><button>Open</button></form>');
      },
    },
    {
      task: 'Get one plant by its id.',
      inputs: { id: 510 },
      sample: [recordOf(plants[9]!)],
      steps: [change('#id', '510'), click('form button')],
    },
  );
  for (const plant of [plants[1]!, plants[17]!, plants[45]!])
    expect(await built.call({ id: plant.id })).toEqual(recordOf(plant));
});
