import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { Screen } from '../../page/screen.js';
import { sheetsOn } from './fields.js';

test.each([
  ['<input type=file id=own name=up>', 'own'],
  ['', 'scripts'],
])("a file goes into the form's own field, if it has one (%s)", (own, id) => {
  const text = `<form method=post><input type=file id=scripts aria-label=File>${own}</form>`;
  const screen = new Screen(new Page({ url: 'https://nursery.test/', text }));
  const [sheet] = sheetsOn(screen, { file: 'plan.txt' }, { files: { file: {} } });
  expect(sheet.matches[0].fields[0].attribs.id).toBe(id);
});
