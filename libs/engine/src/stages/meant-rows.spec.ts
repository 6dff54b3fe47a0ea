import { expect, test } from 'vitest';
import type { Visit } from '../runtime/testing/site.js';
import { build, byBed } from './testing/building.js';
import { bedForm, each, inBed, page, type Plant } from './testing/nursery.js';

const isPotted = ({ id }: Plant) => id % 5 > 0;
const noteOf = ({ id }: Plant) => (id % 4 === 0 ? null : `Tray ${id % 7}`);
const rowsOf = (plants: Plant[]) => plants.map((plant) => ({ name: plant.name, note: noteOf(plant) }));

test('a sample that shows neither a total, a dash nor a row that the task rules out', async () => {
  const cells = (...texts: unknown[]) => `<tr>${each(texts, (text) => `<td>${String(text)}</td>`)}</tr>`;
  const list = ({ query }: Visit) => {
    const plants = inBed(query.bed);
    const total = plants.reduce((sum, { price }) => sum + price, 0).toFixed(2);
    const row = (plant: Plant) =>
      cells(plant.name, noteOf(plant) ?? '-', isPotted(plant) ? 'Potted' : 'Bare', plant.price.toFixed(2));
    return page(`${bedForm()}<table><tr><th>Plant</th><th>Note</th><th>Root</th><th>Price</th></tr>
      ${each(plants, row)}${cells('Total', 'All trays', 'Potted', total)}</table>`);
  };
  const task = 'List the potted plants from Portugal in a given bed, with name and note.';
  const built = await build({ '/': list }, { ...byBed, task, sample: rowsOf(inBed('Shade').slice(0, 2)) });
  await built.expectRows({ bed: 'Border' }, rowsOf(inBed('Border').filter(isPotted)));
  expect(built.report.inferred).toEqual([expect.stringContaining('is "Potted" are kept')]);
  for (const text of [built.tool.summary, built.report.unproved[0]])
    expect(text).toContain('Nothing was seen to narrow the rows to "from Portugal"');
});
