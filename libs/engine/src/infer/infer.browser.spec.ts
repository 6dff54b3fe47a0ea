import { expect, it } from 'vitest';
import { checkBuildRequest } from '../stages/check-request.js';
import { build, expectEveryBed } from '../stages/testing/building.js';
import { bedForm, each, inBed, page, plants, table } from '../stages/testing/nursery.js';
import { answering } from './testing/reading.js';

const beds = {
  '/': ({ query }: { query: Record<string, string> }) => page(bedForm() + table(inBed(query.bed ?? 'Shade'))),
};

it('builds a tool from a sentence alone', async () => {
  const built = await build(beds, { task: 'List the plants in a given bed, with name and price.' });
  expect(built.tool.summary).toMatch(/Takes bed \(such as \w+\)\. Returns a list of rows with name, price\./);
  expect(built.report.inferred).toContainEqual(expect.stringContaining('The field "name" is "Plant"'));
  await expectEveryBed(built);
});

it('applies a qualifier that only a column has, and returns no such column', async () => {
  const isSold = (id: number) => id % 3 === 0;
  const rows = (bed?: string) =>
    each(inBed(bed), ({ id, name }) => `<tr><td>${name}</td><td>${isSold(id) ? 'Sold' : 'Growing'}</td></tr>`);
  const { expectRows } = await build(
    { '/': ({ query }) => page(`${bedForm()}<table><tr><th>Name</th><th>State</th></tr>${rows(query.bed)}</table>`) },
    { task: 'List the sold plants in a given bed.', inputs: { bed: 'Border' }, fields: ['name'] },
  );
  await expectRows(
    { bed: 'Pond' },
    inBed('Pond').flatMap(({ id, name }) => (isSold(id) ? { name } : [])),
  );
});

it('adds a field to a sample by its name', async () => {
  const sample = inBed('Pond')
    .slice(0, 2)
    .map(({ name }) => ({ name }));
  await expectEveryBed(await build(beds, { inputs: { bed: 'Pond' }, sample, fields: { price: 'number' } }), ['Border']);
});

it('asks the way across a page whose controls say nothing, and offers none that writes', async () => {
  const knob = (text: string, action: string) => `<div style="cursor:pointer" onclick="${action}">${text}</div>`;
  const doors = `${knob('Lilac door', '')}${knob('Amber door', 'inner.hidden = false')}<button onclick="fetch('/x', { method: 'POST' })">Delete all</button>
    <div id="inner" hidden>${knob('Trapdoor', "location = '/cellar'")}</div>`;
  const asker = answering('Amber door', 'Trapdoor');
  const { expectRows } = await build(
    { '/': () => page(doors), '/cellar': () => page(table(plants.slice(0, 4))) },
    { fields: ['name'], asker },
  );
  await expectRows(
    {},
    plants.slice(0, 4).map(({ name }) => ({ name })),
  );
  expect(asker.asked.map(({ key }) => key)).toEqual(['action/1', 'action/2']);
  expect(asker.asked[0]!.evidence).toContain('Delete all');
  expect(JSON.stringify(asker.asked.map(({ options }) => options))).not.toContain('Delete');
});

it.each([
  [['a', 'a'], '"a" is there twice'],
  [['__proto__'], 'cannot name a field'],
  [{ when: 'date' }, 'fields.when: the type is one of string, number, boolean'],
])('refuses the fields %j', (fields, cause) => {
  expect(() => checkBuildRequest({ url: 'http://shop.test/', task: 'List.', fields: fields as never })).toThrow(cause);
});
