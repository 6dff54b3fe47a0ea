import { expect, it } from 'vitest';
import { runnableWith, withoutKnownChoices, withoutKnownIds } from './other-accounts.js';

it('forgets the choices that can be read again, and no others', () => {
  const lookup = { op: 'lookup', input: 'project', as: 'id', choices: { Merger: '7' } };
  const refresh = [{ op: 'http', url: '{{site}}/projects' }];
  const [ids, names] = [lookup.choices, { Merger: 'Merger' }].map((choices) => ({ ...lookup, choices, refresh }));
  const definition = { recipe: { steps: [ids, names, lookup] } } as never;
  const forgotten = { ...ids, choices: {} };
  expect(withoutKnownChoices(definition).recipe.steps).toEqual([forgotten, forgotten, lookup]);
  expect(withoutKnownIds(definition).recipe.steps).toEqual([forgotten, names, lookup]);
});

it("keeps every input of a personal tool's build from other logins", () => {
  const input = { project: 'Merger' };
  const contrast = { cases: [{ input, rows: '' }], size: 1 };
  const checks = { inputs: { project: { contrast } }, page: { size: 20, longer: [input] } };
  const definition = { recipe: { steps: [] }, examples: [input, {}], checks } as never;
  const own = { login: 'hers', privateTo: 'ada' };
  expect(JSON.stringify(runnableWith('his', definition, own))).not.toContain('Merger');
  expect(runnableWith('his', definition, own).examples).toEqual([{}]);
  expect(runnableWith('hers', definition, own)).toEqual(definition);
  expect(runnableWith('his', definition, { login: 'shared' })).toEqual(definition);
});
