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
  const { clear, quoting } = partsOfDefinition(whole as unknown as ToolDefinition);
  expect(JSON.stringify(clear)).not.toContain('Dismissal');
  expect(clear.recipe.steps).toMatchObject([{ where: [open] }]);
  expect({ ...clear, ...quoting }).toEqual(whole);
});
