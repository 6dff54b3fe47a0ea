import { expect, it } from 'vitest';
import { askAmongFew, FEW } from './few-options.js';
import type { ClosedQuestion } from './types.js';

it.each([1, 7, 8, 20])('lets each of %i options be chosen, in questions of a few', async (count) => {
  const options = Array.from({ length: count }, (_, at) => ({ id: `o${at}`, label: `Option ${at}` }));
  for (const { id } of options) {
    const asked: ClosedQuestion[] = [];
    const ask = async (question: ClosedQuestion) =>
      asked.push(question) && question.options.some((option) => option.id === id) ? id : question.options.at(-2)!.id;
    const question = { key: 'list', kind: 'list' as const, text: 'Which?', evidence: '', options };
    expect(await askAmongFew({ ask, recall: () => undefined }, question, [{ id: 'back', label: 'Back' }])).toBe(id);
    expect(new Set(asked.map(({ key }) => key)).size).toBe(asked.length);
    for (const each of asked) expect(each.options.length).toBeLessThanOrEqual(FEW);
    if (count < FEW) expect(asked).toHaveLength(1);
  }
});
