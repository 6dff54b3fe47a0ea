import { expect, test } from 'vitest';
import { Page } from '#recipes';
import { questionRedactor } from '../../questions/secrets.js';
import { OUTLINE_SIZE, outlinePages } from './outline.js';

const SECRET = 'correct-horse-staple';
const outlineOf = (text: string, sample: object) =>
  outlinePages([new Page({ url: 'https://shop.example/', text })], [sample as never], questionRedactor([SECRET]))!;

test("a long list is folded around the sample's row", () => {
  const rows = Array.from({ length: 2000 }, (_, at) => `<li class="plant"><b>Fern ${at}x</b><i>$${at}</i></li>`);
  const { text, isPromising } = outlineOf(`<ul id="stock">${rows.join('')}</ul>`, { name: 'Fern 1500x' });
  expect(text).toMatch(/ul#stock\n[^]*more: li.plant\n +li.plant\n +b "Fern 1500x"/);
  expect([text.length < OUTLINE_SIZE, isPromising]).toEqual([true, true]);
});

test('it has no secret, no token of a form or an address, and no script', () => {
  const { text } = outlineOf(
    `<meta name="csrf-token" content="meta-value"><p>Fern, for ${SECRET}</p><input type="hidden" value="form-value">
     <a href="/out?token=link-value&page=2">Leave</a><script>run("script-value")</script>`,
    { name: 'Fern' },
  );
  expect(text).toContain('page=2');
  expect(text).not.toMatch(/horse|-value/);
});

test('JSON is shown as its paths', () => {
  const json = JSON.stringify({ token: 'json-value', items: ['Fern', 'Rose', 'Sage'].map((name) => ({ name })) });
  const { text } = outlineOf(json, { name: 'Sage' });
  expect(text).toContain('$.items[*].name: "Sage", "Fern" … 3 in all');
  expect(text).not.toContain('json-value');
});
