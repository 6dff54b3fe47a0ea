import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { turnsOn } from './turns.js';

test.each([
  ['in a row names no position', 'radio', []],
  ['by the page itself may', 'hidden', ['pick']],
])('a value that is set %s', (_, type, names) => {
  const field = `<input type="${type}" name="pick" value="2" checked>`;
  const text = `<form method="post"><button>Zimu</button><ul><li>Fern</li><li>Moss ${field}</li></ul></form>`;
  const turns = turnsOn(new Page({ url: 'https://nursery.test/', text }), { op: 'select', rows: 'li' }, []);
  expect(turns.map(({ positions }) => positions.map(({ name }) => name))).toEqual([names]);
});
