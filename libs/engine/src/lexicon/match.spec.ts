import { expect, it } from 'vitest';
import { containing, endingWith, exactly, startingWith, withWord } from './match.js';

const TESTS = [exactly, startingWith, endingWith, withWord, containing];
const LIST = { en: 'log ?out, leave', de: 'löschen' };

it.each([
  ['Log out', [true, true, true, true, true]],
  ['Löschen now', [false, true, false, true, true]],
  ['please leave', [false, false, true, true, true]],
  ['do_leave_it', [false, false, false, true, true]],
  ['cleaver', [false, false, false, false, true]],
])('finds an entry in "%s" only where it is asked for', (text, expected) => {
  expect(TESTS.map((test) => test(LIST).test(text))).toEqual(expected);
});

it('matches nothing with an empty list', () => {
  expect(TESTS.filter((test) => test({}).test('') || test({}).test('any words'))).toEqual([]);
});
