import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ToolError } from '#recipes';
import { DeadEnd } from '../probe/study.js';
import { AnswerNeeded } from '../questions/types.js';
import { each, solve } from './testing/solving.js';

const SYLLABLES = ['ka', 'lo', 'mi', 'ren', 'tus', 'vo', 'zil', 'bar'];
const word = (number: number) => [...number.toString(8)].map((digit) => SYLLABLES[Number(digit)]).join('');

const item = fc.record({
  amount: fc.integer({ min: 100, max: 99_999 }),
  count: fc.option(fc.integer({ min: 1, max: 60 }), { freq: 4 }),
  grower: fc.constantFrom('Ada', 'Ivo', 'Wen'),
  seller: fc.constantFrom('Ada', 'Ivo', 'Wen'),
  hasBadge: fc.boolean(),
  isHighlighted: fc.boolean(),
});
const design = fc.record({
  frame: fc.constantFrom('headed', 'plain header', 'bare table', 'cards', 'items', 'runs'),
  marking: fc.constantFrom('class', 'label', 'position'),
  order: fc.shuffledSubarray(['price', 'count', 'grower', 'seller'], { minLength: 4 }),
  hasBadges: fc.boolean(),
  hasHeadings: fc.boolean(),
});

const rowOf = ({ amount, count, grower }, at: number) => ({
  name: `${word(70 + at * 13)} ${word(9 + at)}`,
  price: amount / 100,
  count,
  grower,
});

function draw(items, { frame, marking, order, hasBadges, hasHeadings }) {
  const isTable = /head|table/.test(frame);
  const tag = isTable ? 'td' : frame === 'items' ? 'span' : 'p';
  const columns = ['name', ...order];
  const drawRow = (own, at: number) => {
    const values = { ...rowOf(own, at), price: (own.amount / 100).toFixed(2), seller: own.seller };
    const badge =
      hasBadges && own.hasBadge ? `<${isTable ? 'span' : tag} class="tip">New</${isTable ? 'span' : tag}> ` : '';
    const cells = columns.map((column, place) => {
      const name = frame === 'runs' && place === 0 ? 'h4' : tag;
      if (values[column] === null) return isTable ? '<td></td>' : '';
      const label = marking === 'label' ? `<b>${word(300 + place)}:</b> ` : '';
      const inside = `${isTable && place === 0 ? badge : ''}${label}<span>${values[column]}</span>`;
      return `<${name}${marking === 'class' ? ` class="${word(200 + place)}"` : ''}>${inside}</${name}> ${!isTable && place === 0 ? badge : ''}`;
    });
    const row = isTable ? 'tr' : frame === 'items' ? 'li' : 'div';
    const title = isTable ? `<tr><td colspan="5">${word(400 + at)}</td></tr>` : `<h3>${word(400 + at)}</h3>`;
    const whole =
      frame === 'runs'
        ? cells.join('')
        : `<${row} class="one${own.isHighlighted ? ' lit' : ''}">${cells.join('')}</${row}>`;
    return (hasHeadings && at % 3 === 0 ? title : '') + whole;
  };
  const header = (cell: string) => `<tr>${each(columns, (_, place) => `<${cell}>${word(300 + place)}</${cell}>`)}</tr>`;
  const top = { headed: header('th'), 'plain header': header('td') }[frame] ?? '';
  const list = isTable ? 'table' : frame === 'items' ? 'ul' : 'div';
  return `<${list} class="all">${top}${each(items, drawRow)}</${list}>`;
}

test('any two rows of a page, as the sample, give the right table, a question or an error', async () => {
  const outcomes = { right: 0, question: 0, error: 0 };
  const page = fc.tuple(fc.array(item, { minLength: 5, maxLength: 9 }), design, fc.nat(), fc.nat());
  await fc.assert(
    fc.asyncProperty(page, async ([items, look, one, step]) => {
      const rows = items.map(rowOf);
      const first = one % rows.length;
      const sample = [rows[first], rows[(first + 1 + (step % (rows.length - 1))) % rows.length]];
      fc.pre(sample.some(({ count }) => count !== null));
      try {
        expect((await solve(draw(items, look), sample)).rows).toEqual(rows);
        outcomes.right++;
      } catch (error) {
        if (error instanceof AnswerNeeded) outcomes.question++;
        else if (error instanceof DeadEnd || error instanceof ToolError) outcomes.error++;
        else throw error;
      }
    }),
    { seed: 14, numRuns: Number(process.env.FUZZ_RUNS ?? 60), endOnFailure: true },
  );
  // Refusing everything would be honest too, and useless.
  expect(outcomes.right).toBeGreaterThan(3 * (outcomes.question + outcomes.error));
}, 3_600_000);
