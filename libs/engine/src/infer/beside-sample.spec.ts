import { expect, test } from 'vitest';
import { withWhatTaskAdds } from './beside-sample.js';

test("the heading of the sample's section is no condition on its rows", async () => {
  const sample = [
    { name: 'Ada', text: 'Sow them early in spring' },
    { name: 'Bob', text: 'Net them against the birds' },
  ];
  const notes = sample.map(({ name, text }) => `<div class="note"><h4>${name}</h4><p>${text}</p></div>`);
  const html = `<main><div id="notes"><h3>Comments</h3>${notes.join('')}<h3>New Comment</h3><form>Name <input></form></div></main>`;
  const url = 'https://nursery.test/peas';
  const capture = { moments: [{ action: { op: 'goto', url }, exchanges: [], url, html, charset: 'utf-8' }] };
  const request = { url, task: 'List all comments, with the name and the text.', inputs: {}, sample };
  const { inferred } = await withWhatTaskAdds(request, capture, {});
  expect(inferred?.conditions ?? []).toEqual([]);
});
