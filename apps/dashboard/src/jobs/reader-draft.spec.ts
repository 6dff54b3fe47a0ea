import { expect, test } from 'vitest';
import { readerDraftOf, readerOfDraft } from './reader-draft.js';

const pattern = { op: 'pattern', pattern: 'No. (\\S+)' } as const;

test('a reader comes back from its form as it was, without the fields that are left empty', () => {
  const fields = {
    name: 'b',
    code: { css: 'td', transforms: [pattern] },
    own: { transforms: [pattern] },
    link: { css: 'a', attribute: 'href', transforms: [pattern] },
    id: { path: '$.id', transforms: [pattern] },
  };
  const reader = { rows: 'tr', run: true, embedded: { css: 'script' }, fields };
  const draft = readerDraftOf(['price', 'code'], reader);
  expect(draft.fields.slice(0, 2)).toEqual([
    { name: 'price', where: '', pattern: '' },
    { name: 'code', where: 'td', pattern: pattern.pattern },
  ]);
  expect(readerOfDraft(draft)).toEqual(reader);
});

test('a slip in the form is named', () => {
  const sending = (name: string, where: string) => () =>
    readerOfDraft({ ...readerDraftOf([]), fields: [{ name, where, pattern: '' }] });
  expect(sending('price', '{css: "b"}')).toThrow('The place of "price" is not valid JSON.');
  expect(sending('', 'b')).toThrow('Give each field its name.');
});
