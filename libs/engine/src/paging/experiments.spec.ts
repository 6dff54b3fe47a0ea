import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { isWorthAsking, type Experiment } from './experiments.js';
import { turnsOn } from './turns.js';

const PICK = '<input type="radio" name="pick" value="4c07e1" checked>';

test.each([
  ['that acts on a picked row is a command', PICK, '<button>Zimu</button>', false],
  ['may be a pager if it also names a position', PICK, '<button name="k" value="2">Zimu</button>', true],
  ['may be a pager if no row is picked', '', '<button>Zimu</button>', true],
])('a button below the rows %s', (_, pick, button, isAsked) => {
  const text = `<form method="post"><ul><li>Fern</li><li>Moss ${pick}</li></ul>${button}</form>`;
  const [turn] = turnsOn(new Page({ url: 'https://nursery.test/', text }), { op: 'select', rows: 'li' }, []);
  expect(isWorthAsking({ ...turn, rows: 2 } as Experiment)).toBe(isAsked);
});
