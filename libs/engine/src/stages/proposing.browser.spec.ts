import { expect, onTestFinished, test } from 'vitest';
import { ModelAnswerer } from '../models/model-answerer.js';
import { afterExam, startModelServer } from '../models/testing/model-server.js';
import type { Answerer } from '../questions/answerer.js';
import { type AskedQuestion, Interview } from '../questions/interview.js';
import { questionRedactor } from '../questions/secrets.js';
import type { Visit } from '../runtime/testing/site.js';
import { atBed, build, expectEveryBed } from './testing/building.js';
import { app, bedForm, each, inBed, page, pageOf, plants, priced, table } from './testing/nursery.js';

/** Nothing parts a name from what stands around it, so the compiler finds no reader. */
const glued = {
  '/': ({ query }: Visit) =>
    page(
      `${bedForm()}<ul>${each(inBed(query.bed), ({ id, name, price }) => `<li><b>lot${id}x${name}potted</b> <i>$${price.toFixed(2)}</i></li>`)}</ul>`,
    ),
};
const pattern = '^lot\\d+x(.+)potted$';
const name = { css: 'b', transforms: [{ op: 'pattern' as const, pattern }] };

function interviewWith(answerer?: Answerer) {
  const kept: AskedQuestion[] = [];
  const asker = new Interview({
    earlier: [],
    answerer,
    redactor: async () => questionRedactor([]),
    keep: async (question) => void kept.push(question),
    report: () => undefined,
    signal: new AbortController().signal,
  });
  return { asker, kept };
}

async function modelThatReplies(...replies: object[]) {
  const server = await startModelServer();
  onTestFinished(server.close);
  server.mind = afterExam(() => JSON.stringify(replies.length > 1 ? replies.shift() : replies[0]));
  const exams = new Map();
  const answerer = new ModelAnswerer(
    { api: 'ollama', url: server.url, name: 'small', limitMs: 30_000 },
    { find: async (id) => exams.get(id), save: async (id, result) => void exams.set(id, result) },
  );
  return { server, ...interviewWith(answerer) };
}

test('a build that cannot read its page gives an outline, and a reader over that finishes it', async () => {
  await expect(build(glued, { ...atBed, ...interviewWith() })).rejects.toMatchObject({
    outline: expect.stringMatching(/li\n +b "lot501xDwarf Fernpotted"\n +i "\$3.50"/),
  });
  const built = await build(glued, { ...atBed, reader: { rows: 'li', fields: { name } } });
  await expectEveryBed(built);
  expect(built.tool).toMatchObject({ authority: 'read', origins: [built.site.origin] });
  expect(built.strategy).toBe('html_fetch');
});

test.each([
  [{ rows: 'tr' }, '"rows" matches nothing'],
  [{ rows: 'li', fields: { name: 'i' } }, '"name" reads "$3.50", where the sample has "Dwarf Fern"'],
  [{ rows: 'li', fields: { colour: 'b' } }, 'There is no field "colour"; there are name, price'],
])('the reader %j is turned down with its fault', async (reader, fault) => {
  await expect(build(glued, { ...atBed, reader })).rejects.toThrow(fault);
});

test("a reader that gives the sample but misses other rows' values is asked about", async () => {
  const reader = {
    rows: 'li',
    fields: { name: { css: 'b', transforms: [{ op: 'pattern' as const, pattern: 'x((?:Dwarf|Giant) .+)potted' }] } },
  };
  await expect(build(glued, { ...atBed, reader })).rejects.toThrow(/Some rows have a text in the place of "name"/);
});

test("an earlier build's reader is passed over where the page has changed", async () => {
  const routes = { '/': ({ query }: Visit) => page(bedForm() + table(inBed(query.bed))) };
  await expectEveryBed(await build(routes, { ...atBed, reader: { rows: 'li', fields: { name }, isGuess: true } }));
});

test('a reader of JSON is a path in an answer that the page fetched', async () => {
  const routes = {
    '/': () => app(`async (bed) => (await fetch('/api?bed=' + encodeURIComponent(bed))).json()`),
    '/api': ({ query }: Visit) => ({ rows: inBed(query.bed) }),
  };
  const built = await build(routes, { ...atBed, reader: { rows: '$.rows[*]', fields: { name: '$.name' } } });
  expect(built.tool.recipe.steps).toContainEqual(expect.objectContaining({ op: 'map', path: '$.rows[*]' }));
  await expectEveryBed(built);
});

test('a model is told why its reader was turned down, and its next one passes', async () => {
  const reply = (selector: string) => ({
    rows: 'li',
    fields: { name: { selector, pattern }, price: { selector: 'i' } },
  });
  const { asker, kept, server } = await modelThatReplies(reply('em'), reply('b'));
  await expectEveryBed(await build(glued, { ...atBed, asker }));
  expect(kept.map(({ kind, answeredBy, outline }) => [kind, answeredBy, outline])).toEqual(
    Array(2).fill(['reader', 'model', undefined]),
  );
  expect(server.chats().at(-1)!.body.messages[1].content).toContain('"name" finds nothing');
});

test("a model that never finds one has three tries, and the failure is the compiler's own", async () => {
  const { asker, kept } = await modelThatReplies({ rows: 'li[', fields: {} });
  await expect(build(glued, { ...atBed, asker })).rejects.toThrow(/^No recipe passed.*"name" is neither in the rows/);
  expect(kept).toHaveLength(3);
});

test('a list whose pager is dead says how to settle for its first page, which the tool then says of itself', async () => {
  const first = pageOf(plants, 1, 10);
  const pager = '<p>1 - 10 of 50</p><a href="javascript:void(0)">Next</a>';
  const routes = { '/': () => page(table(first) + pager) };
  const request = { sample: priced(first.slice(0, 2)), ...interviewWith() };
  await expect(build(routes, request)).rejects.toMatchObject({
    message: expect.stringContaining('end the task with "First page only."'),
    outline: undefined,
  });
  const { tool, expectRows } = await build(routes, { ...request, task: 'List the plants. First page only.' });
  await expectRows({}, priced(first));
  expect(tool.summary).toMatch(/^List the plants. First page only. Takes/);
});
