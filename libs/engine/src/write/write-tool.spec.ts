import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Step, ToolDefinition } from '#recipes';
import type { Session } from '../net/types.js';
import {
  expectFailure,
  redirect,
  replay,
  Reply,
  startEngine,
  startSite,
  toolAt,
  type Visit,
} from '../runtime/testing/site.js';
import { partsOf } from './parts.js';
import { sentOf } from './request.js';
import { LapsedDuringWrite } from './write-tool.js';
import { WriteTool } from './write-tool.js';

type Routes = Parameters<typeof startSite>[0];

const TEXT = 'The pump cannot start';
const SESSION: Session = { cookies: [], values: {}, headers: {} };
const SIGN_IN = '<form><input name="user"><input type="password" name="pw"></form>';
const form = (more = '', text = '') =>
  `<h1>Notes</h1>${more}<form method="post"><input type="hidden" name="csrf" value="t0k3n"><textarea name="text">${text}</textarea></form>`;
const json = (status: number, body: unknown) =>
  new Reply(status, JSON.stringify(body), { 'content-type': 'application/json' });
/** Answers with each in turn, and then with the last. */
const inTurn =
  (...pages: unknown[]) =>
  () =>
    pages.length > 1 ? pages.shift() : pages[0];

const BY_FORM: Step[] = [
  { op: 'http', url: '{{site}}/new' },
  { op: 'http', url: '{{site}}/save', form: { text: '{{input.q}}' }, write: { form: 'form', seen: { csrf: null } } },
];

async function start(routes: Routes, steps = BY_FORM, changes: Partial<ToolDefinition> = {}) {
  const site = await startSite({ '/new': () => form(), ...routes });
  const definition = toolAt(site, replay(...steps), {
    authority: 'write',
    outputSchema: { type: 'object' },
    ...changes,
  });
  const tool = new WriteTool(definition, startEngine({ limits: { callMs: 5000 } }));
  const options = { ...site.access, session: SESSION };
  const writes = (): Visit[] => site.visits.filter(({ method }) => method !== 'GET');
  return { site, tool, options, writes, send: () => tool.send({ q: TEXT }, options) };
}

describe('the answer to a write', () => {
  const error = '<p class="alert alert-danger">Too long.</p>';
  const list = `<ul><li>${TEXT}</li></ul>`;
  const praise = '<p class="alert alert-success">Zapisano</p>';
  const button = (action: string, caption: string) =>
    `<form method="post" action="${action}"><input type="hidden" name="draft" value="a1"><button>${caption}</button></form>`;
  const entry = (action: string) =>
    `<form method="post" action="${action}"><input name="more"><button>Go</button></form>`;
  const xml = (body: string) => new Reply(200, `<?xml version="1.0"?><r>${body}</r>`, { 'content-type': 'text/xml' });
  const to = (path: string, ...pages: unknown[]): Routes => ({
    '/save': () => redirect(path),
    [path.split('?')[0]!]: inTurn(...pages),
  });
  const is = (answer: unknown): Routes => ({ '/save': () => answer });

  test.each<[string, string, Routes]>([
    ['written', 'a redirect to the record', to('/notes/1', `<h1>${TEXT}</h1>`)],
    ['written', 'a record with a standing danger zone', to('/notes/1', `${list}<div class="danger">Danger zone</div>`)],
    [
      'written',
      'a record with a like form and a warning',
      to('/notes/1', form(`${list}<p class="warning">You cannot undo this</p>`)),
    ],
    ['written', "a redirect to a new record's address", { ...to('/save/1', '<h1>A note</h1>') }],
    ['written', 'a record that can be deleted', to('/notes/1', list + button('/notes/1/x', 'Delete'))],
    ['written', 'a record with a form for comments', to('/notes/1', list + entry('/notes/1/comments'))],
    [
      'written',
      'a record with one button, once its list has it',
      { ...to('/notes/1', list + button('/notes/1/x', 'Oznacz')), '/': inTurn('<ul></ul>', list) },
    ],
    ['written', 'an answer that shows it, once its list has it', { ...is(list), '/': inTurn('<ul></ul>', list) }],
    ['outcome_unknown', 'a redirect to a numbered page elsewhere', to('/hints/1', '<h1>A hint</h1>')],
    ['outcome_unknown', 'a further step', is(list + button('/go', 'Dalej'))],
    ['outcome_unknown', 'a further step, with thanks', is(`<h1>Thank you</h1>${list}${button('/go', 'Dalej')}`)],
    ['outcome_unknown', 'a further step at a new address', to('/drafts/7', list + button('/drafts/7/go', 'Dalej'))],
    ['outcome_unknown', 'a further step, with praise', to('/drafts/7', praise + list + button('/go', 'Dalej'))],
    ['outcome_unknown', 'a further step with fields', to('/steps/2', list + entry('/steps/2'))],
    ['outcome_unknown', 'a further step by a link', to('/drafts/7', `${list}<a href="/go">Confirm</a>`)],
    ['outcome_unknown', 'a further step in place', to('/new', form(), form(list + button('/go', 'Dalej')))],
    ['outcome_unknown', 'a further step, in JSON', is({ ok: true, id: 7, needsConfirmation: true })],
    ['outcome_unknown', 'an answer that only echoes', is(list)],
    ['outcome_unknown', 'an echo above the empty form', is(form(list))],
    ['outcome_unknown', 'an echo above the form, shown once', to('/new', form(), form(list), form())],
    ['outcome_unknown', 'an echo elsewhere, shown once', to('/notes', list, '<ul></ul>')],
    [
      'outcome_unknown',
      'an echo that waits at the form',
      { ...to('/x', '<p>X'), '/new': inTurn(form(), form(list), form()) },
    ],
    ['outcome_unknown', 'an echo of the address', to(`/notes?text=${encodeURIComponent(TEXT)}`, list)],
    ['outcome_unknown', 'a list that had the same text before', to('/', list)],
    ['outcome_unknown', 'an echo in JSON, beside a no', is({ text: TEXT, przyjęto: false })],
    ['outcome_unknown', 'an echo in JSON, beside words', is({ text: TEXT, uwaga: 'Za długi' })],
    ['outcome_unknown', 'an echo in XML', is(xml(`<stan>odrzucono</stan><text>${TEXT}</text>`))],
    ['written', 'a redirect to a page of thanks', to('/next', '<h1>Thank you</h1>')],
    ['written', 'a redirect with a message', to('/notes', '<p class="message-info">Query executed</p>')],
    ['written', 'JSON that leads to the record', { ...to('/notes/1', list), ...is({ redirect: '/notes/1' }) }],
    ['written', 'a bare id', is({ id: 7 })],
    ['written', 'an id with a code of 0', is({ code: 0, data: { id: 7 } })],
    ['written', 'an id with the input', is({ id: 7, text: TEXT, deleted: false, description: 'A note' })],
    ['written', 'an id with a flag', is({ id: 7, saved: true, message: 'In the queue' })],
    ['written', 'an id with a 201', is(json(201, { id: 7, message: 'In the queue' }))],
    ['outcome_unknown', 'an id with a complaint', is({ id: 'req-1', message: 'Title is required' })],
    ['outcome_unknown', 'an id with a complaint inside', is({ id: 'req-1', data: { message: 'Title is required' } })],
    ['outcome_unknown', 'an id with the input and a complaint', is({ id: 7, text: TEXT, message: 'Too long' })],
    ['outcome_unknown', 'an id that is not saved', is({ id: 7, saved: false })],
    ['outcome_unknown', 'an id with the input that is not saved', is({ id: 7, text: TEXT, saved: false })],
    ['outcome_unknown', 'a redirect to an ordinary page', to('/notes?page=1', '<h1>All notes</h1>')],
    [
      'outcome_unknown',
      'a redirect to a record that was there before',
      { ...to('/lists/4', '<h1>A list</h1>'), '/new': () => form('<a href="/lists/4">Back</a>') },
    ],
    ['outcome_unknown', 'a sign-in page, which may follow the change', to('/login', SIGN_IN)],
    ['written', 'the form again, below the new value', to('/new', form(), form(list))],
    ['written', 'the form again, with thanks', to('/new', form(), form('<p class="flash">Thank you.</p>'))],
    ['written', 'the form again, which keeps the new value', to('/new', form(), form('', TEXT))],
    [
      'written',
      'a hidden error beside a success',
      is(form('<p class="error hidden">Failed</p><p class="notice success">Fine</p>')),
    ],
    ['written', 'JSON without errors', is({ data: { addNote: { note: { id: 3 }, userErrors: [] } } })],
    ['written', 'JSON that repeats the input', is({ message: TEXT, error: null })],
    ['written', 'no content', is(new Reply(204))],
    ['written', 'XML that shows it', is(xml(`<row id="7"><![CDATA[<td class="error">${TEXT}</td>]]></row>`))],
    ['written', 'a 500 after the change', { ...is(new Reply(500)), '/new': inTurn(form(), form(list)) }],
    ['write_rejected', 'the form again, with an error', is(form(error, TEXT))],
    ['write_rejected', 'an error that quotes the input', is(form(`<p class="errorlist">${TEXT} exists</p>`))],
    ['write_rejected', 'a redirect back, with an error', to('/new', form(), form(error, TEXT))],
    ['write_rejected', 'a redirect away, with a passing error', to('/notes', error, '<p>Notes</p>')],
    ['write_rejected', 'a sign-in page that leads back to it', to('/login?next=/save', SIGN_IN)],
    ['write_rejected', 'a 422', is(json(422, { errors: { text: ['is taken'] } }))],
    ['write_rejected', 'JSON that says no', is({ success: false, data: 'No' })],
    [
      'write_rejected',
      "GraphQL's user errors",
      is({ data: { addNote: { note: null, userErrors: [{ message: 'No' }] } } }),
    ],
    ['write_rejected', 'XML with an error', is(xml(`<app_error><![CDATA[${TEXT} exists]]></app_error>`))],
    ['outcome_unknown', 'the form again, in silence', is(form('', TEXT))],
    ['outcome_unknown', 'a redirect back, with the input shown once', to('/new', form(), form('', TEXT), form())],
    [
      'outcome_unknown',
      'a page that asks to confirm',
      is(`${list}<form><input type="hidden" name="text" value="${TEXT}"></form>`),
    ],
    ['outcome_unknown', 'a complaint in plain markup', is(`<p>“${TEXT}” could not be saved.</p>`)],
    ['outcome_unknown', 'a redirect to an error page', to('/notes?error=3', '<h1>Notes</h1>')],
    ['outcome_unknown', 'a redirect to the front page', to('/', '<h1>Welcome</h1>')],
    ['outcome_unknown', 'a redirect to a page that fails', to('/notes/1', new Reply(404))],
    [
      'outcome_unknown',
      'a success with a failure',
      to('/notes', '<p class="error">Saved, but the mail failed</p>', '<p>Notes</p>'),
    ],
    [
      'outcome_unknown',
      'a mutation whose result failed',
      is({ data: null, errors: [{ message: 'null', path: ['addNote', 'id'] }] }),
    ],
    ['outcome_unknown', 'a mutation without a result', is({ data: { addNote: null } })],
    ['outcome_unknown', "a site's own code", is({ code: 1, msg: '名称重复' })],
    ['outcome_unknown', 'a success of 0', is({ success: 0 })],
    ['outcome_unknown', 'a success of "false"', is({ success: 'false', id: 3 })],
    ['outcome_unknown', "a failure's code beside an id", is({ code: 500, data: { id: 3 } })],
    ['outcome_unknown', 'an update in place of a creation', is({ created: false })],
    ['outcome_unknown', 'an empty page', is(new Reply(200, '', { 'content-type': 'text/html' }))],
    ['outcome_unknown', 'a bare 0', is('0')],
    ['outcome_unknown', 'a 503', is(new Reply(503, '', { 'retry-after': '0' }))],
    ['outcome_unknown', 'a 307', { '/save': () => redirect('/save2', 307), '/save2': () => ({ id: 1 }) }],
    ['outcome_unknown', 'a dropped connection', { '/save': (_, response) => void response.destroy() }],
  ])('is %s for %s', async (outcome, _, routes) => {
    const { send, writes } = await start(routes);
    if (outcome === 'written') expect((await send()).result).toHaveProperty('evidence');
    else await expectFailure(send(), outcome);
    expect(writes().map(({ body }) => body)).toEqual(['csrf=t0k3n&text=The+pump+cannot+start']);
  });

  test("gives the site's words, and never signed_out, which would be sent again", async () => {
    await expectFailure((await start(is(form(error)))).send(), 'write_rejected', 'Too long.');
    expect(await expectFailure((await start(is(new Reply(401)))).send(), 'write_rejected')).toBeInstanceOf(
      LapsedDuringWrite,
    );
  });

  test('that may end the session is not taken for refused at a sign-in page', async () => {
    const steps: Step[] = [{ op: 'http', url: '{{site}}/save', form: { password: '{{input.q}}' } }];
    const { send } = await start(to('/login?next=/save', SIGN_IN), steps);
    expect(await expectFailure(send(), 'outcome_unknown')).toBeInstanceOf(LapsedDuringWrite);
  });

  test('that deletes is a success only if a page that had the record no longer has it', async () => {
    const remove = async (later: unknown) => {
      const routes = { ...to('/notes', '<h1>All notes</h1>'), '/new': inTurn(form(list), later) };
      return (await start(routes, BY_FORM, { isDestructive: true })).send();
    };
    expect((await remove(form())).result).toHaveProperty('evidence');
    expect((await remove(new Reply(404))).result).toHaveProperty('evidence');
    await expectFailure(remove(form(list)), 'outcome_unknown');
  });

  test('that sets a field to the value that it has is a success, unless the site objects or fails', async () => {
    const save = async (answer: unknown, summary = 'Change the note.') =>
      (await start({ '/new': () => form('', TEXT), '/x': () => '<p>X', ...is(answer) }, BY_FORM, { summary })).send();
    const unchanged = form('<p class="warning">No changes were made.</p>', TEXT);
    for (const answer of [redirect('/new'), redirect('/x'), form('', TEXT), unchanged]) {
      expect((await save(answer)).result).toMatchObject({ evidence: 'the form had these values, and still has them' });
    }
    await expectFailure(save(form(error, TEXT)), 'write_rejected');
    await expectFailure(save(new Reply(500)), 'outcome_unknown');
    await expectFailure(save(button('/go', 'Dalej')), 'outcome_unknown', 'further step');
    await expectFailure(save(redirect('/new'), 'Add a note.'), 'outcome_unknown');
  });

  test('that edits is a success if the form then has the value, and not if a page shows the key alone', async () => {
    const steps: Step[] = [{ op: 'http', url: '{{site}}/new', query: { name: '{{input.name}}' } }, BY_FORM[1]!];
    const edit = async (stored: string) => {
      const pages = inTurn(form('Hosta', 'Old'), form('Hosta', stored));
      const routes = { ...to('/plants', '<h1>Hosta</h1><p>Hosta'), '/new': pages };
      const { tool, options } = await start(routes, steps, { inputSchema: { type: 'object' } });
      return tool.send({ name: 'Hosta', q: '12' }, options);
    };
    expect((await edit('12')).result).toMatchObject({ evidence: 'the form now has the new values' });
    await expectFailure(edit('Old'), 'outcome_unknown');
  });

  test('is no success for good words that come from the input', async () => {
    const { tool, options } = await start(is('<p class="message">Get this done…</p>'));
    await expectFailure(tool.send({ q: 'Get this done\nby Monday' }, options), 'outcome_unknown');
  });

  test("is read by the recipe's own steps", async () => {
    const steps: Step[] = [
      { op: 'http', url: '{{site}}/save', json: { text: '{{input.q}}' } },
      { op: 'expect', present: '$.note' },
      { op: 'map', path: '$.note', fields: { number: '$.n' } },
    ];
    expect((await (await start(is({ note: { n: 4 } }), steps)).send()).result).toEqual({ number: 4 });
    await expectFailure((await start(is({ queued: 1 }), steps)).send(), 'outcome_unknown');
  });
});

describe('sending', () => {
  test('ends with another code only when nothing has left', async () => {
    const gone = await start({ '/new': () => '<p>Moved</p>' });
    await expectFailure(gone.send(), 'recipe_failed', 'no form');
    const lapsed = await start({ '/new': () => new Reply(404), '/': () => SIGN_IN });
    await expectFailure(lapsed.send(), 'signed_out');
    const { tool, options, site, writes } = await start({});
    const refusal = new Error('no longer approved');
    await expect(tool.send({ q: TEXT }, { ...options, beforeSending: () => Promise.reject(refusal) })).rejects.toBe(
      refusal,
    );
    const closing = () => Promise.resolve(site.close());
    await expectFailure(tool.send({ q: TEXT }, { ...options, beforeSending: closing }), 'site_unavailable');
    expect([...gone.writes(), ...lapsed.writes(), ...writes()]).toEqual([]);
  });

  test('for a form that fails only once is no not_found', async () => {
    const steps: Step[] = [{ op: 'http', url: '{{site}}/new', query: { id: '{{input.q}}' } }, BY_FORM[1]!];
    const pages = ['<p>Back soon</p>'];
    const routes: Routes = { '/': () => '<p>Notes', '/new': () => pages.pop() ?? form() };
    const { send, writes } = await start(routes, steps, { examples: [{ q: '1' }] });
    await expectFailure(send(), 'site_unavailable');
    expect(writes()).toEqual([]);
  });

  test.each([
    ['a 404', new Reply(404)],
    ['a 403', new Reply(403)],
    ['a page that says so', '<p>Nie ma</p>'],
    ['a redirect to the list', redirect('/')],
  ])('for a record that the site does not have is not_found: %s', async (_, missing) => {
    const steps: Step[] = [{ op: 'http', url: '{{site}}/new', query: { id: '{{input.q}}' } }, BY_FORM[1]!];
    let known = form();
    const routes: Routes = { '/': () => '<p>Notes', '/new': ({ query }) => (query.id === '1' ? known : missing) };
    const { send, tool, options, writes } = await start(routes, steps, { examples: [{ q: '1' }] });
    await expectFailure(send(), 'not_found');
    known = '<p>Redesigned</p>';
    await expectFailure(tool.send({ q: '1' }, options), 'recipe_failed');
    if (typeof missing === 'string') await expectFailure(send(), 'recipe_failed');
    expect(writes()).toEqual([]);
  });

  test("to a record's address that the site does not know is not_found, unless the session has lapsed", async () => {
    const steps: Step[] = [{ op: 'http', method: 'PUT', url: '{{site}}/notes/{{input.q}}', json: {} }];
    await expectFailure((await start({}, steps)).send(), 'not_found');
    await expectFailure((await start({ '/': () => SIGN_IN }, steps)).send(), 'write_rejected');
    await expectFailure((await start({})).send(), 'write_rejected', '404');
  });

  test('that is cancelled on its way has an unknown outcome', async () => {
    const cancel = new AbortController();
    const { tool, options, writes } = await start({ '/save': () => cancel.abort() });
    await expectFailure(tool.send({ q: TEXT }, { ...options, signal: cancel.signal }), 'outcome_unknown');
    expect(writes()).toHaveLength(1);
  });

  test.each([new Reply(502), redirect('/vote/')])('by GET is not repeated either', async (answer) => {
    const { send, site } = await start({ '/vote': () => answer }, [{ op: 'http', url: '{{site}}/vote' }]);
    await expectFailure(send(), 'outcome_unknown');
    expect(site.visits).toHaveLength(1);
  });

  test('looks an id up anew for each call', async () => {
    const refresh: Step[] = [
      { op: 'http', url: '{{site}}/ids' },
      { op: 'map', path: '$[*]', fields: { label: '$.name', value: '$.id' } },
    ];
    const steps: Step[] = [
      { op: 'lookup', input: 'q', as: 'id', choices: {}, refresh },
      { op: 'http', method: 'PUT', url: '{{site}}/save', json: { id: '{{vars.id | number}}' } },
    ];
    const { send, writes } = await start(
      { '/ids': inTurn([{ name: TEXT, id: 1 }], [{ name: TEXT, id: 2 }]), '/save': () => ({ ok: true }) },
      steps,
    );
    await send();
    await send();
    expect(writes().map(({ body }) => body)).toEqual(['{"id":1}', '{"id":2}']);
  });

  test.each(['form', 'multipart'])('carries any text in a %s as it was given', async (kind) => {
    const { tool, options } = await start({}, [
      BY_FORM[0]!,
      { op: 'http', url: '{{site}}/save', [kind]: { text: '{{input.q}}' }, write: { form: 'form' } },
    ]);
    const texts = fc.array(fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('\n', '{{site}}', '&', '--')));
    const property = fc.asyncProperty(texts, async (pieces) => {
      const q = pieces.join('');
      expect(partsOf(sentOf((await tool.rehearse({ q }, options))[0]!)).get('field text')).toEqual([q]);
    });
    await fc.assert(property, { seed: 6, numRuns: 25 });
  });
});

test('a preview has the input and no secret, and makes no request', async () => {
  const steps: Step[] = [
    { op: 'http', url: '{{site}}/new', save: { nonce: 'input' } },
    {
      op: 'http',
      url: '{{site}}/save?api_key=s3cret&n={{vars.nonce}}',
      headers: { Authorization: 'Bearer s3cret', 'x-user': '{{session.jwt}}' },
      json: { text: '{{input.q}}', auth: { token: 's3cret' } },
    },
  ];
  const { tool, site } = await start({}, steps);
  expect(tool.preview({ q: '{{session.jwt}}' })).toMatchObject({
    method: 'POST',
    url: `${site.origin}/save?api_key=«hidden»&n=«nonce»`,
    headers: { authorization: '«hidden»', 'x-user': '«jwt of the session»' },
    body: { text: '{{session.jwt}}', auth: { token: '«hidden»' } },
  });
  expect(() => tool.preview({ q: 1 })).toThrow('input.q must be string');
  expect(site.visits).toEqual([]);
});

test.each<[string, Step[]]>([
  [
    'one change',
    [
      { op: 'http', url: '/a', json: 1 },
      { op: 'http', url: '/b', json: 1 },
    ],
  ],
  ['paginate', [{ op: 'http', url: '/a', json: 1, paginate: { next: 'a' } }]],
  [
    'only GET',
    [
      { op: 'http', url: '/a', write: {} },
      { op: 'http', url: '/b', json: 1 },
    ],
  ],
  [
    'sent once',
    [
      { op: 'http', url: '/a' },
      { op: 'each', steps: [{ op: 'http', url: '/b', json: 1 }] },
    ],
  ],
  ['needs an "http" step', [{ op: 'goto', url: '/a' }]],
])('a recipe that could write twice is refused: %s', async (reason, steps) => {
  await expectFailure(start({}, steps), 'invalid_recipe', reason);
});
