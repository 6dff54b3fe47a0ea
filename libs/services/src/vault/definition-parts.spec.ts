import { expect, it } from 'vitest';
import type { Recipe, ToolDefinition } from '#recipes';
import { partsOfDefinition } from './definition-parts.js';

it('leaves no corrected row in the clear, not even in the filter that names it by another of its values', () => {
  const open = { field: 'state', is: 'equal', value: 'open' } as const;
  const recipe: Recipe = {
    strategy: 'http_replay',
    steps: [
      { op: 'map', path: '$[*]', fields: {}, where: [open, { field: 'title', is: 'different', value: 'Dismissal' }] },
    ],
  };
  const corrections = [{ input: {}, notRows: [{ id: 7 }] }];
  const whole = { summary: 'Lists cases.', inputSchema: {}, examples: [], recipe, fallback: recipe, corrections };
  const { clear, quoting } = partsOfDefinition(whole as unknown as ToolDefinition, { hasLogin: false });
  expect(JSON.stringify(clear)).not.toContain('Dismissal');
  expect(clear.recipe.steps).toMatchObject([{ where: [open] }]);
  expect({ ...clear, ...quoting }).toEqual(whole);
});

it('encrypts the strays that a recipe names only if it reads them with a login', () => {
  const where = [{ field: 'not_a_row', is: 'different', value: 'Owed by Hush' }];
  const recipe = { steps: [{ op: 'select', rows: 'tr', fields: {}, locals: { not_a_row: {} }, where }] };
  const whole = { summary: 'Lists debts.', inputSchema: {}, recipe, fallback: recipe } as unknown as ToolDefinition;
  const { clear, quoting } = partsOfDefinition(whole, { hasLogin: true });
  expect(JSON.stringify(clear)).not.toContain('Hush');
  expect(quoting).toMatchObject({ recipe, fallback: recipe });
  expect(partsOfDefinition(whole, { hasLogin: false }).clear.recipe).toEqual(recipe);
});
