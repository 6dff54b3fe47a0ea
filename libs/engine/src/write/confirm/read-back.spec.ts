import { describe, expect, test } from 'vitest';
import type { Json, Step, ToolDefinition, Write } from '#recipes';
import { expectFailure, redirect, replay, Reply, startEngine, startSite, toolAt } from '../../runtime/testing/site.js';
import { type ReadTool, WriteTool } from '../write-tool.js';

type Routes = Parameters<typeof startSite>[0];

const SAVED = '<p class="alert alert-success">Saved</p>';
const form = (text = '') => `<h1>Pump in hall four</h1><form method="post"><input name="text" value="${text}"></form>`;
const inTurn =
  (...answers: unknown[]) =>
  () =>
    answers.length > 1 ? answers.shift() : answers[0];

async function start(routes: Routes, summary: string, write: Write = {}, changes: Partial<ToolDefinition> = {}) {
  const site = await startSite({ '/notes/7/form': () => form(), ...routes });
  const steps: Step[] = [
    { op: 'http', url: '{{site}}/notes/{{input.id}}/form' },
    { op: 'http', url: '{{site}}/save', form: { text: '{{input.text}}' }, write: { form: 'form', ...write } },
  ];
  const schemas = { inputSchema: { type: 'object' }, outputSchema: { type: 'object' } };
  const definition = toolAt(site, replay(...steps), {
    authority: 'write',
    title: summary,
    summary,
    ...schemas,
    ...changes,
  });
  const tool = new WriteTool(definition, startEngine());
  const send = async (more = {}) =>
    (await tool.send({ id: 7, text: 'Oil the Pump' }, { ...site.access, ...more })).result;
  return { site, tool, send };
}

describe('an edit', () => {
  const edit = (answer: unknown, ...values: string[]) =>
    start({ '/notes/7/form': inTurn(...values.map(form)), '/save': () => answer }, 'Change a note.', {
      edits: { text: { field: 'text' } },
    });

  test('is no success if the record keeps its old value, whatever the site says', async () => {
    await expectFailure((await edit(SAVED, 'Old')).send(), 'outcome_unknown', 'still has its old text');
  });

  test.each([
    ['a moment late', SAVED, ['Old', 'Old', 'Oil the Pump']],
    ["in the site's own spelling, after silence", redirect('/notes/7/form'), ['Old', 'oil-the-pump']],
  ])('is a success if the record has the value %s', async (_, answer, values) => {
    expect(await (await edit(answer, ...values)).send()).toHaveProperty('evidence');
  });

  test.each([502, 303])('is no success by the draft of an earlier step that ended in a %i', async (status) => {
    const edits = { text: { field: 'text' } };
    const steps: Step[] = [
      { op: 'http', url: '{{site}}/notes/{{input.id}}/form' },
      { op: 'http', url: '{{site}}/draft', form: { text: '{{input.text}}' }, write: { form: 'form' } },
      { op: 'http', url: '{{site}}/save', form: {}, write: { form: 'form#confirm', edits } },
    ];
    const routes = {
      '/notes/7/form': inTurn(form('Old'), form('Oil the Pump')),
      '/draft': () => new Reply(status, '', { location: '/gone' }),
    };
    const { site, send } = await start(routes, 'Change a note.', {}, { recipe: replay(...steps) });
    await expectFailure(send(), 'outcome_unknown');
    expect(site.visits.flatMap(({ method, path }) => (method === 'GET' ? [] : path))).toEqual(['/draft']);
  });

  test('is not sent over another value than its preview showed', async () => {
    const { tool, site, send } = await edit(SAVED, 'Old', 'Newer');
    const shown = await tool.changes({ id: 7, text: 'Oil the Pump' }, site.access);
    expect(shown).toEqual([{ field: 'text', before: 'Old', after: 'Oil the Pump' }]);
    await expectFailure(send({ shown }), 'conflict', 'text has changed');
    expect(site.visits.filter(({ method }) => method !== 'GET')).toEqual([]);
  });
});

describe('a read tool', () => {
  const note = (...remarks: string[]) => ({ title: 'Pump in hall four', remarks: remarks.map((text) => ({ text })) });
  const send = async (answer: unknown, ...results: Json[]) => {
    const started = await start({ '/save': () => answer }, 'Add a remark to a note.');
    const remarks = { type: 'array', items: { properties: { text: {} } } };
    const schemas = {
      inputSchema: { properties: { id: {} }, required: ['id'] },
      outputSchema: { type: 'object', properties: { title: {}, remarks } },
    };
    const read = inTurn(...results);
    const readTools: ReadTool[] = [
      { name: 'get_note', definition: toolAt(started.site, replay(), schemas), read: async () => read() as Json },
    ];
    return started.send({ readTools });
  };

  test('confirms a write whose answer does not tell, but not by a value that was there before', async () => {
    expect(await send(new Reply(502), note(), note('Oil the Pump'))).toMatchObject({
      evidence: 'get_note shows the change',
    });
    await expectFailure(send(new Reply(502), note('Oil the Pump')), 'outcome_unknown');
  });

  test("outweighs the site's word only if it shows the same record", async () => {
    await expectFailure(send(SAVED, note()), 'outcome_unknown', 'get_note shows the record as it was');
    expect(await send(SAVED, { title: 'A user with that id', remarks: [] })).toMatchObject({
      evidence: 'the site said so',
    });
  });
});

describe('a read tool is no proof', () => {
  const row = { type: 'object', properties: { id: {}, text: {} } };
  const record = { inputSchema: { properties: { id: {} }, required: ['id'] }, outputSchema: row };
  const list = { inputSchema: {}, outputSchema: { type: 'array', items: row } };
  const [old, changed] = [
    { id: 7, text: 'Old' },
    { id: 7, text: 'Oil the Pump' },
  ];
  const send = async (
    { site, send }: Awaited<ReturnType<typeof start>>,
    changes: Partial<ToolDefinition>,
    ...results: Json[]
  ) => {
    const read = inTurn(...results);
    const definition = toolAt(site, replay(), changes);
    return send({ readTools: [{ name: 'notes', definition, read: async () => read() as Json }] });
  };
  const lost = () => start({ '/save': () => new Reply(502) }, 'Change a note.');

  test("by another record's row", async () => {
    expect(await send(await lost(), list, [old], [changed])).toMatchObject({ evidence: 'notes shows the change' });
    await expectFailure(send(await lost(), list, [old], [old, { ...changed, id: 8 }]), 'outcome_unknown');
  });

  test('if it could take the session to another origin', async () => {
    const started = await lost();
    const origins = [started.site.origin, 'https://other.example'];
    await expectFailure(send(started, { ...record, origins }, old, changed), 'outcome_unknown');
  });

  test.each([SAVED, new Reply(502)])("against the record's own form", async (answer) => {
    const routes = { '/notes/7/form': () => form('Old'), '/save': () => answer };
    const started = await start(routes, 'Change a note.', { edits: { text: { field: 'text' } } });
    await expectFailure(send(started, record, old, changed), 'outcome_unknown');
  });
});

describe('a new record', () => {
  const link = (id: number, text = 'Oil the Pump') => `<li><a href="/jobs/${id}">${text}</a>`;
  const to = (address: string, ...pages: string[]): Routes => ({
    '/save': () => redirect(address),
    [address.split(/[?#]/)[0]!]: inTurn(...pages),
  });
  const headed = '<h1>Oil the Pump</h1>';

  test.each<[string, string | null, string | null, Routes]>([
    ['its page', '261', '/jobs/261', to('/jobs/261', headed)],
    ["an id that is its parent's too", '7', '/notes/7/jobs/7', to('/notes/7/jobs/7', headed)],
    ['a page below its own', '261', '/jobs/261-oil-the-pump/edit', to('/jobs/261-oil-the-pump/edit', headed)],
    ['a parameter', '261', '/view?job_id=261&page=2', to('/view?job_id=261&page=2', headed)],
    ['an anchor', '55', '/notes/7#job-55', to('/notes/7#job-55', '', `<p>Oil the Pump`)],
    ['a slug under a date', 'oil-the-pump', '/2031/03/oil-the-pump', to('/2031/03/oil-the-pump', headed)],
    ['the link that a list has gained', '9', '/jobs/9', to('/notes/7', link(3), link(3) + link(9))],
    [
      'the row that a table has gained',
      '9',
      '/edit?id=9',
      to('/notes/7', '<table></table>', '<table><tr><td>Oil the Pump<td><a href="/edit?id=9">edit</a></table>'),
    ],
    ['two such links', null, null, to('/notes/7', link(3), link(3) + link(8) + link(9))],
    ['a list that was not read before', null, null, to('/jobs', SAVED + link(3))],
    [
      'a link in the message',
      '9',
      '/jobs/9',
      to('/jobs', `<p class="alert alert-success"><a href="/jobs/9">Oil the Pump</a> was added</p>${link(3)}`),
    ],
    ['a 201', '9', '/jobs/9', { '/save': () => new Reply(201, '', { location: '/jobs/9' }) }],
  ])('is named after %s as %s', async (_, id, path, routes) => {
    const { site, send } = await start(routes, 'Add a job to a note.', { namesRecord: true });
    expect(await send()).toMatchObject({ id, url: path && site.origin + path });
  });
});
