import { expect, test } from 'vitest';
import type { Correction } from '#recipes';
import { captureForHeal, compileHeal, validateHeal } from '../heal/stages.js';
import type { HealCapture } from '../heal/types.js';
import type { ClosedQuestion } from '../questions/types.js';
import { Reply, sharedEngine, type Visit } from '../runtime/testing/site.js';
import { lessonOf } from '../spec/corrections.js';
import { taskOf } from '../spec/task.js';
import { proveCorrections } from '../verify/corrections.js';
import { build } from './testing/building.js';
import { each, page } from './testing/nursery.js';

const WORDS = ['Seeds', 'Frost', 'Invoice', 'Bulbs', 'Pruning', 'Compost', 'Delivery'];

/** The first six mails have been read. With `marks`, opening one shows in the list. */
function mailbox(marks: boolean) {
  const mails = Array.from({ length: 60 }, (_, at) => ({
    id: 100 + at,
    subject: `${WORDS[at % 7]} in week ${at + 1}`,
    text: `We have sent ${at * 3 + 2} crates of ${WORDS[(at + 3) % 7]!.toLowerCase()}.`,
  }));
  const seen = new Set(mails.slice(0, 6));
  const row = (mail: (typeof mails)[0]) =>
    `<tr class="${marks && !seen.has(mail) ? 'nowy' : ''}"><td><a href="/mail/${mail.id}">${mail.subject}</a></td></tr>`;
  const routes = {
    '/': () => page(`<table><thead><tr><th>Subject</th></tr></thead><tbody>${each(mails, row)}</tbody></table>`),
    '*': ({ path }: Visit) => {
      const mail = mails.find(({ id }) => path === `/mail/${id}`);
      if (!mail) return new Reply(404);
      seen.add(mail);
      return page(`<h1>${mail.subject}</h1><p class="text">${mail.text}</p>`);
    },
  };
  const questions: ClosedQuestion[] = [];
  const ask = (question: ClosedQuestion) => Promise.resolve(questions.push(question) > 0 ? 'publish' : '');
  const rows = mails.map(({ subject, text }) => ({ subject, text }));
  return { routes, rows, questions, asker: { ask, recall: () => undefined }, opened: () => seen.size - 6 };
}

test('a build that sees its reading change the list opens no more, and asks before it publishes', async () => {
  const { routes, rows, questions, asker, opened } = mailbox(true);
  const built = await build(routes, { task: 'List the mails.', sample: rows.slice(0, 2), steps: [], asker });
  expect(opened()).toBe(1);
  expect(questions).toMatchObject([{ isForCaller: true, evidence: expect.stringContaining('looks different') }]);
  expect(built.tool.marksRecords).toBe(true);
  expect(built.report.rows).toEqual(rows.slice(0, 2));
  await built.expectRows({}, rows);
});

test('a build opens few records also where the list shows no change', async () => {
  const { routes, rows, questions, asker, opened } = mailbox(false);
  const built = await build(routes, { task: 'List the mails.', sample: rows.slice(0, 2), steps: [], asker });
  expect(opened()).toBeLessThanOrEqual(10);
  expect([questions, built.tool.marksRecords]).toEqual([[], undefined]);
  expect(Object.keys(built.tool.checks!.fields!)).toEqual(['subject', 'text']);
  await built.expectRows({}, rows);
});

test('a heal opens no more records than a build', async () => {
  const { routes, rows, asker, opened } = mailbox(true);
  const { tool, site } = await build(routes, { task: 'List the mails.', sample: rows.slice(0, 2), steps: [], asker });
  const [list, byBuild] = [routes['/'], opened()];
  routes['/'] = () =>
    list()
      .replace(/<thead>.*<\/thead>/, '')
      .replace(/(<\/?)t(?:able|body|r|d)\b/g, (tag, start) => start + (tag.endsWith('tr') ? 'article' : 'div'));
  const context = { ...site.access, engine: sharedEngine(), report: () => undefined };
  const broken = { tool, results: [{ input: {}, rows: rows.slice(0, 6) }], failure: { input: {}, reason: 'no rows' } };

  const found = (await captureForHeal(broken, context)) as HealCapture;
  const verdict = await validateHeal(broken, found, await compileHeal(broken, found, [], context), context);
  expect(verdict).toMatchObject({ passed: true, tool: { marksRecords: true } });
  expect(opened() - byBuild).toBeLessThanOrEqual(byBuild);
});

test("a correction is held to the values of the rows' own pages", async () => {
  const { routes, rows } = mailbox(false);
  const request = { task: 'List the mails.', sample: rows.slice(0, 2) };
  const { tool, site } = await build(routes, { ...request, steps: [] });
  const context = { ...site.access, engine: sharedEngine(), report: () => undefined };
  const prove = (correction: Omit<Correction, 'input'>, isNew = true) => {
    const lessons = [lessonOf({ input: {}, ...correction }, isNew)];
    return proveCorrections(tool, undefined, { ...taskOf({ ...request, url: site.origin }), lessons }, context);
  };
  const [read, other] = [rows[30]!, { ...rows[30]!, text: 'Nothing was sent.' }];

  expect(await prove({ rows: [read], notRows: [other] })).toHaveLength(1);
  await expect(prove({ rows: [other] })).rejects.toThrow('it lacks');
  await expect(prove({ rows: [{ text: other.text }] })).rejects.toThrow('could be any of 60 rows');
  await expect(prove({ notRows: [{ text: read.text }] })).rejects.toThrow('could be any of 60 rows');

  const earlier = { rows: [other], notRows: [read] };
  expect(await prove(earlier, false)).toEqual([]);
  const mail = routes['*'];
  routes['*'] = (visit) => (mail(visit) as string).replace('<h1>', `<aside>${other.text}</aside><h1>`);
  await expect(prove(earlier, false)).rejects.toThrow('which an earlier correction rules out');
});

test('a tool for one record is learned from few, if opening them changes them', async () => {
  const { routes, rows, questions, asker, opened } = mailbox(true);
  const steps = [{ type: 'click', selectors: [['a[href="/mail/102"]']] }];
  const built = await build(routes, { task: 'Get a mail.', inputs: { id: 102 }, sample: rows[2], steps, asker });
  expect(opened()).toBeLessThanOrEqual(3);
  expect(questions).toHaveLength(1);
  expect(await built.call({ id: 140 })).toEqual(rows[40]);
});
