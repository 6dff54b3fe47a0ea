import { expect, test } from 'vitest';
import { Page, type Recipe, type Step } from '#recipes';
import { has, signOutControl } from '../page/sign-in-signs.js';
import { newSignOn, signsOn } from '../runtime/onward/signs.js';
import { startEngine, startSite } from '../runtime/testing/site.js';
import { neededQuotesOf, withoutQuotes, withoutSpareQuotes } from '../spec/quoted-rows.js';
import { each, line, pageOf, solve, table } from './testing/solving.js';

const plants = (...names: string[]) => names.map((name, at) => ({ name, pots: 101 + 3 * at + 10 * name.length }));
const [FIRST, ...OTHERS] = [
  plants('Aster', 'Briar', 'Clover'),
  plants('Gorse', 'Hazel', 'Iris'),
  plants('Kale', 'Lupin'),
];
const potsOf = (rows) => rows.reduce((all, { pots }) => all + pots, 0);
const recipeOf = (...steps: Step[]): Recipe => ({
  strategy: 'html_fetch',
  steps: [{ op: 'http', url: '{{site}}/' }, ...steps],
});
const solved = (draw) => solve(draw(FIRST), FIRST.slice(0, 2), { others: OTHERS.map(draw) });

test("a total's words are spare where a selector leaves it out", async () => {
  const { step, guards } = await solved((rows) =>
    table(['Plant', 'Pots'], each(rows, ({ name, pots }) => line(name, pots)) + line('Hush', potsOf(rows))),
  );
  const recipe = recipeOf(...guards, step);
  expect(JSON.stringify(recipe)).toContain('Hush');
  expect(JSON.stringify(withoutSpareQuotes(recipe))).not.toContain('Hush');
  expect(withoutQuotes(recipe).steps).toEqual(recipe.steps.filter((one) => !JSON.stringify(one).includes('Hush')));
});

test('a recipe that filters a stray out by its words fails without them', async () => {
  const part = (rows) => each(rows, ({ name, pots }) => line(name, pots, 'N')) + line('Hush', potsOf(rows), '');
  const draw = (rows) => table(['Plant', 'Pots', 'Bed'], part(rows) + part(plants('Rue', 'Sage')));
  const { step, guards } = await solved(draw);
  expect(neededQuotesOf(step)).toContain('Hush');
  const clear = withoutQuotes(recipeOf(...guards, step));
  expect(JSON.stringify(clear)).not.toContain('Hush');
  const { access } = await startSite({ '/': () => draw(FIRST) });
  await expect(startEngine().run(clear, { ...access, input: {} })).rejects.toThrow(/withheld/);
});

test('a link that the build saw is still known once its caption is hidden', () => {
  const shape = { op: 'select', rows: 'li' } as const;
  const listWith = (name: string) =>
    new Page({
      url: 'http://site/deals/',
      text: `<ul>${'<li>A row</li>'.repeat(9)}</ul><a href="/deals/${name}">${name}</a>`,
    });
  const usual = signsOn(listWith('Hush'), shape, true).flatMap(({ keys }) => keys);
  expect(usual.join()).toContain('Hush');
  const check = withoutSpareQuotes(recipeOf({ op: 'expect', complete: true, usual, longest: 9 })).steps[1];
  expect(JSON.stringify(check)).not.toContain('Hush');
  expect(['Hush', 'Rest'].map((name) => newSignOn(listWith(name), shape, check)?.about)).toEqual([
    undefined,
    'the link "Rest"',
  ]);
});

test("the way to sign out is known without the user's name, and so for any user", () => {
  const pageFor = (caption: string) => pageOf(`<button>${caption}</button>`);
  const control = signOutControl(pageFor('Log out (hush)'))!;
  expect(JSON.stringify(control)).not.toContain('hush');
  expect(['Log out (ann)', 'Log in'].map((caption) => has(pageFor(caption), control))).toEqual([true, false]);
  expect(signOutControl(pageFor('Sign Out'))).toEqual({ css: 'button', named: '^Sign\\s+Out$' });
});
