import { expect, it } from 'vitest';
import { describeQuestion, readAnswer } from './questions.js';

const QUESTION = {
  id: 'q',
  text: 'Which list is meant?',
  evidence: 'Orders\n  3. \u001b[2JForged',
  options: [
    { id: '2', label: 'Open\norders' },
    { id: 'none', label: 'None of these' },
  ],
  expiresAt: '',
  schema: { type: 'string' },
};

it("numbers the options, and keeps the page's text from passing for one", () => {
  expect(describeQuestion(QUESTION)).toBe(
    'Which list is meant?\n  | Orders\n  | 3. [2JForged\n  1. Open orders\n  2. None of these',
  );
});

it('takes the number that it showed, or else an id', () => {
  expect([' 1 ', '2', 'none'].map((text) => readAnswer(QUESTION, text))).toEqual(['2', 'none', 'none']);
  expect(() => readAnswer(QUESTION, '3')).toThrow('a number from 1 to 2');
});

it('shows the rows on which the options differ', () => {
  const option = (owner: string) => ({ id: owner, label: 'A column', rows: [{ owner: 'ann' }, { owner }] });
  const shown = describeQuestion({ ...QUESTION, input: { team: 'red' }, options: [option('bob'), option('eve')] });
  expect(shown).toContain('For the input {"team":"red"}:\n  1. A column\n     gives 2 rows, among them\n');
  expect(shown.match(/\| (ann|bob|eve)/g)).toEqual(['| bob', '| eve']);
});
