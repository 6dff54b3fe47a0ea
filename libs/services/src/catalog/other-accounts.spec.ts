import { expect, it } from 'vitest';
import { withoutKnownChoices, withoutKnownIds } from './other-accounts.js';

it('forgets the choices that can be read again, and no others', () => {
  const lookup = { op: 'lookup', input: 'project', as: 'id', choices: { Merger: '7' } };
  const refresh = [{ op: 'http', url: '{{site}}/projects' }];
  const [ids, names] = [lookup.choices, { Merger: 'Merger' }].map((choices) => ({ ...lookup, choices, refresh }));
  const definition = { recipe: { steps: [ids, names, lookup] } } as never;
  const forgotten = { ...ids, choices: {} };
  expect(withoutKnownChoices(definition).recipe.steps).toEqual([forgotten, forgotten, lookup]);
  expect(withoutKnownIds(definition).recipe.steps).toEqual([forgotten, names, lookup]);
});
