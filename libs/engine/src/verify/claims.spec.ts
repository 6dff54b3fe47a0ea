import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { taskOf } from '../spec/task.js';
import { Claims } from './claims.js';

const ROWS = ['Aster', 'Borage', 'Clover', 'Dahlia', 'Fennel'].map((name) => ({ name }));
const text = `<ul>${ROWS.map(({ name }) => `<li><b>${name}</b></li>`).join('')}</ul>`;

/** Proves a browser's recipe that leaves out the third row. */
function prove(more: object, answer?: string) {
  const steps = [{ op: 'select', rows: 'li', fields: { name: 'b' }, ...more }];
  const tool = { recipe: { strategy: 'browser_script', steps }, outputSchema: { type: 'array' } };
  const pages = [new Page({ url: 'https://garden.example/', text })];
  const witness = async () => ({ rows: ROWS.toSpliced(2, 1), pages });
  const task = taskOf({ url: pages[0].url, task: 'List the plants.', inputs: {}, sample: ROWS.slice(0, 2) });
  const draft = { unusedInputs: [], failedInputs: [], unmatchedInputs: [] };
  return new Claims(tool, witness, task, draft, { asker: { ask: async () => answer } }).prove([]);
}
const without = (field: string) => ({ where: [{ field, is: 'different', value: 'Clover' }] });

test("a row like the others is left out only on its user's word", async () => {
  await expect(prove(without('not_a_row'))).rejects.toThrow('looks like the others: "Clover"');
  await expect(prove({ distinct: 'name' })).rejects.toThrow('looks like the others');
  await expect(prove(without('not_a_row'), 'without')).resolves.toBeDefined();
  await expect(prove(without('name'))).resolves.toBeDefined();
});
