import { expect, it, vi } from 'vitest';
import type { Answerer } from './answerer.js';
import { type AskedQuestion, Interview, MAX_QUESTIONS } from './interview.js';
import { withRowsWithin } from './option-rows.js';
import { questionRedactor, withoutRandomWords } from './secrets.js';
import { AnswerNeeded, type ClosedQuestion, NONE } from './types.js';

const PASSWORD = 'correct horse & staple';
const A = { id: 'a', label: 'Open' };
const B = { id: 'b', label: 'Closed' };
const QUESTION: ClosedQuestion = { key: 'list', kind: 'list', text: 'Which?', evidence: '', options: [A, B] };

function interviewWith(answer: string, earlier: AskedQuestion[] = []) {
  const model = vi.fn<Answerer['answer']>(async () => ({
    model: 'small',
    answer,
    tokens: { prompt: 9, completion: 1 },
    ms: 5,
  }));
  const kept: AskedQuestion[] = [];
  const interview = new Interview({
    earlier,
    answerer: { answer: model },
    redactor: async () => questionRedactor([PASSWORD]),
    keep: async (question) => void kept.push(question),
    report: () => undefined,
    signal: new AbortController().signal,
  });
  return { interview, model, kept };
}

it("keeps a model's answer with its cost, and does not ask for it twice", async () => {
  const { interview, model, kept } = interviewWith('b');
  expect([await interview.ask(QUESTION), await interview.ask(QUESTION)]).toEqual(['b', 'b']);
  expect(model).toHaveBeenCalledOnce();
  expect(kept).toMatchObject([{ answer: 'b', answeredBy: 'model', model: { tokens: { prompt: 9 }, ms: 5 } }]);
});

it.each([NONE, 'https://elsewhere.example'])("passes the question on if a model's answer is %s", async (answer) => {
  const { interview, kept } = interviewWith(answer);
  await expect(interview.ask(QUESTION)).rejects.toThrow(AnswerNeeded);
  expect(interview.unanswered).toMatchObject({ key: 'list', model: { passedOn: expect.any(String) } });
  expect(kept).toEqual([]);
});

it('waits for nobody over an optional question, but keeps what it cost', async () => {
  const { interview, kept } = interviewWith(NONE);
  expect(await interview.ask({ ...QUESTION, isOptional: true })).toBe(NONE);
  expect([interview.unanswered, interview.recall('list')]).toEqual([undefined, undefined]);
  expect(kept).toMatchObject([{ model: { tokens: { prompt: 9 } } }]);
});

it("asks no model what is the caller's to say", async () => {
  const { interview, model } = interviewWith('a');
  await expect(interview.ask({ ...QUESTION, isForCaller: true })).rejects.toThrow(AnswerNeeded);
  expect(model).not.toHaveBeenCalled();
});

it('takes an earlier "none" only while there is no new option', async () => {
  const { interview } = interviewWith('b', [{ ...QUESTION, options: [A], id: '1', askedAt: '', answer: NONE }]);
  expect(await interview.ask({ ...QUESTION, options: [A] })).toBe(NONE);
  expect(await interview.ask(QUESTION)).toBe('b');
});

it('ends a job that asks too much', async () => {
  const { interview } = interviewWith('a');
  for (let count = 0; count < MAX_QUESTIONS; count++) await interview.ask({ ...QUESTION, key: `action/${count}` });
  await expect(interview.ask(QUESTION)).rejects.toMatchObject({ code: 'build_failed' });
});

it('hides a secret wherever it stands: whole, escaped or cut short', async () => {
  const { interview, model, kept } = interviewWith('a');
  const options = [{ id: 'a', label: `Hint: ${PASSWORD.slice(0, 12)}…` }];
  await interview.ask({
    ...QUESTION,
    text: `${PASSWORD}?`,
    evidence: `/in?p=${encodeURIComponent(PASSWORD)}`,
    options,
  });
  const hidden = { text: '•••?', evidence: '/in?p=•••', options: [{ label: 'Hint: •••…' }] };
  expect([model.mock.calls[0]![0], kept[0]]).toMatchObject([hidden, hidden]);
});

it("hides a session's values and what looks like a key, but not ordinary long words", () => {
  const hideKnown = questionRedactor([], {
    cookies: [],
    values: { me: 'abcdefghijklmnopq', theme: 'dark' },
    headers: {},
  });
  const hide = (text: string): string => withoutRandomWords(hideKnown(text));
  expect(hide('abcdefghijklmnopq dark key_4f9a1c77e0b24d6f8a3b5c1d')).toBe('••• dark •••');
  const ordinary = 'a-long-read-about-the-2024-season 2024-05-01T10:00:00Z customer_shipping_address_line_2';
  expect(hide(ordinary)).toBe(ordinary);
});

it("passes on the input and each option's rows without secrets, and shows a model no rows", async () => {
  const { interview, model } = interviewWith(NONE);
  const commit = '4f9a1c77e0b24d6f8a3b5c1d4f9a1c77';
  const options = [{ ...A, rows: [{ commit, notes: [{ text: `is ${PASSWORD}` }], size: 3 }] }, B];
  await expect(interview.ask({ ...QUESTION, input: { who: PASSWORD }, options })).rejects.toThrow(AnswerNeeded);
  expect(interview.unanswered).toMatchObject({
    input: { who: '•••' },
    options: [{ rows: [{ commit, notes: [{ text: 'is •••' }], size: 3 }] }, B],
  });
  expect(model.mock.calls[0]![0].options).toEqual([A, B]);
});

it('cuts only rows that are too many, and keeps those on which the options differ', () => {
  const rows = Array.from({ length: 500 }, (_, at) => ({ at, owner: 'ann' }));
  const options = [{ rows }, { rows: rows.with(400, { at: 400, owner: 'bob' }) }];
  expect(withRowsWithin(options, 100_000)).toEqual(options);
  expect(withRowsWithin(options, 100)).toEqual([
    { rows: [rows[0], rows[400]], rowCount: 500 },
    { rows: [rows[0], { at: 400, owner: 'bob' }], rowCount: 500 },
  ]);
});
