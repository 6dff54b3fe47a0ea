import fc from 'fast-check';
import { expect, it } from 'vitest';
import { inputsNamedIn } from './input-names.js';
import { parseSentence } from './sentence.js';

it.each([
  [
    'List the trains from a given station, with platform and departure time.',
    'list',
    ['station'],
    ['platform', 'departure_time'],
  ],
  [
    'Search the recipes for a keyword and list the title and the name of the cook of each.',
    'list',
    ['query'],
    ['title', 'cook'],
  ],
  [
    'Get one invoice by its number: customer, total (in euros) and due date.',
    'record',
    ['number'],
    ['customer', 'total', 'due_date'],
  ],
  ['Show the songs of an album, given by its title.', 'list', ['album'], []],
  ['Show the rooms booked by a given guest.', 'list', ['guest'], []],
  ['In the back office, get the details of a given room.', 'record', ['room'], []],
  ['List the rooms with more than 4 beds.', 'list', [], []],
])('reads "%s"', (task, returns, inputs, fields) => {
  const sentence = parseSentence({ task });
  expect([
    sentence.returns,
    inputsNamedIn(sentence).map(({ name }) => name),
    sentence.fields.map(({ name }) => name),
  ]).toEqual([returns, inputs, fields]);
});

it('gives each field the words that the task has for it', () => {
  const task = 'List the edits of a given page, with the date and time (as shown), the editor and the size in bytes.';
  expect(parseSentence({ task, fields: ['changed', 'editor', 'size'] })).toMatchObject({
    subject: 'List the edits of a given page',
    fields: [{ phrase: 'date and time (as shown)' }, { phrase: 'the editor' }, { phrase: 'the size in bytes' }],
  });
});

it('keeps the given fields, and proposes only usable names, whatever the sentence', () => {
  const word = fc.oneof(
    fc.constantFrom('List', 'with', 'and', ',', ':', '(', ')', '"', 'given', 'a', 'of each', 'by its', 'title'),
    fc.string({ unit: 'grapheme', maxLength: 6 }),
  );
  fc.assert(
    fc.property(fc.array(word, { maxLength: 20 }), (words) => {
      const task = words.join(' ');
      expect(parseSentence({ task, fields: ['title', 'size'] }).fields.map(({ name }) => name)).toEqual([
        'title',
        'size',
      ]);
      const sentence = parseSentence({ task });
      for (const { name } of sentence.fields) expect(name).toMatch(/^[\p{L}\d][\p{L}\d_]*$/u);
      for (const { name } of inputsNamedIn(sentence)) expect(name).toMatch(/^[a-z]+$/);
    }),
    { seed: 4, numRuns: 500 },
  );
});
