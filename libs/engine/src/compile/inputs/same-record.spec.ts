import { expect, test } from 'vitest';
import type { JsonObject } from '#recipes';
import { each, line, pageOf, table } from '../../solve/testing/solving.js';
import { taskOf } from '../../spec/task.js';
import { checkInputPicks } from './same-record.js';

const PLANTS = ['Fern', 'Moss', 'Iris', 'Sedge', 'Thyme'].map((name, at) => [21 + at, name, `Bed ${'ABCDE'[at]}`]);
const stock = table(
  ['No', 'Name', 'Place'],
  each(PLANTS, (cells) => line(...cells)),
);

function check(fields: Record<string, string>, draw: (id: number) => string) {
  const sample = [{ name: 'Iris', place: 'Bed C' }];
  const task = taskOf({ url: 'https://nursery.test/', task: 'Get one plant.', inputs: { id: 23 }, sample });
  const trial = (input: JsonObject) => ({ input, pages: [pageOf(draw(input.id as number))], isComplete: true });
  const prober = { openings: {}, observeAll: async (_: unknown, inputs: JsonObject[]) => inputs.map(trial) };
  const [route, evidence] = [{ carries: ['id'] }, { seen: [trial(task.inputs)] }];
  return checkInputPicks({ op: 'select', fields }, route as never, evidence as never, { task, prober } as never);
}

test("a reading that gives the example's row for its neighbours' keys is refused", async () => {
  const fields = { name: 'tr:nth-child(4) td:nth-child(2)', place: 'tr:nth-child(4) td:nth-child(3)' };
  await expect(check(fields, () => stock)).rejects.toThrow('"id" does not pick the record: for 21');
});

test('a record that follows its key may stand beside a list that has it too', async () => {
  const draw = (id: number) => `<h2>${PLANTS[id - 21]![1]}</h2><p>${PLANTS[id - 21]![2]}</p>${stock}`;
  await expect(check({ name: 'h2', place: 'p' }, draw)).resolves.toBeUndefined();
});
