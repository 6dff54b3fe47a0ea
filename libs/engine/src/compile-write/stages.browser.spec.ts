import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { checkBuildRequest } from '../stages/check-request.js';
import { change, click } from '../stages/testing/building.js';
import { expectFailure, redirect, sharedEngine } from '../runtime/testing/site.js';
import { buildWrite } from './testing/writing.js';

const engine = sharedEngine();

const AWKWARD = 'Q&A: "sûr" {{input.title}}\nsecond line';
const page = (body: string) => `<!doctype html><meta charset="utf-8">${body}`;
const post = (path: string, body: string, headers = '{}') =>
  `fetch('${path}', { method: 'POST', headers: { 'content-type': 'application/json', ...${headers} }, body: JSON.stringify(${body}) })`;

test('a form is found by the task, and its autosaves, locks and beacons stay unsent', async () => {
  let tokens = 0;
  const beds = ['Border', 'Pond', 'Shade'];
  const form = () =>
    page(`<h1>New plant</h1><form method="post" action="/plants/search" enctype="multipart/form-data">
      <input type="hidden" name="csrf" value="token-${++tokens}-0000"><input type="file" name="photo">
      <label>Title <input name="f1" required maxlength="80"></label><label>Notes <textarea name="f2"></textarea></label>
      <label>Bed <select name="f3">${beds.map((bed, at) => `<option value="${at + 10}">${bed}`).join('')}</select></label>
      <input type="hidden" name="f4" value="0"><label><input type="checkbox" name="f4" value="1"> Hardy</label>
      <button name="go" value="preview">Preview</button><button name="go" value="save">Save</button></form>
      <script>${post('/list', '{ lock: 1 }')}; addEventListener('pagehide', () => navigator.sendBeacon('/left'));
      document.forms[0].oninput = (e) => { ${post('/find', '[e.target.value]')}; new Image().src = '/kept.gif?v=' + document.forms[0].f1.value }</script>`);
  const built = await buildWrite(
    engine,
    {
      '/': () => page('<a href="/plants/delete?all=1">Delete plants</a> <a href="/plants/new">New plant</a>'),
      '/plants/new': form,
      '/plants/search': () => redirect('/plants/9'),
      '/plants/9': () => page('<h1>Yew</h1>'),
    },
    {
      task: 'Add a plant with a given TITLE, description and bed, and whether it is hardy.',
      inputs: { title: 'Hosta', description: 'Likes shade', bed: 'Pond', hardy: false },
      reads: /^GET \/(plants(\/(new|9))?)?$/,
    },
  );
  expect(built).toMatchObject({
    strategy: 'html_fetch',
    questions: [],
    tool: { authority: 'write', isDestructive: false },
  });
  expect(built.pictures[0]!.subarray(0, 2).toString('hex')).toBe('ffd8');
  expect(JSON.stringify(built.tool)).not.toContain('token-');
  expect(() => built.loaded.preview({ title: 'a\nb', description: 'c', bed: 'Pond', hardy: true })).toThrow(
    'input.title',
  );

  const input = { title: 'Yew', description: AWKWARD, bed: 'Orchard', hardy: false };
  await expectFailure(built.send(input), 'invalid_input', 'Orchard');
  beds.push('Orchard');
  await built.send(input);
  const [sent, ...more] = built.changes();
  const fields = await new Response(sent!.body, {
    headers: { 'content-type': sent!.headers['content-type']! },
  }).formData();
  expect(more).toEqual([]);
  expect([...fields].map(String)).toEqual([
    `csrf,token-${tokens}-0000`,
    'f1,Yew',
    `f2,${AWKWARD.replace('\n', '\r\n')}`,
    'f3,13',
    'f4,0',
    'go,save',
  ]);
});

test("a script's mutation gets a fresh token, and the id of the record that is named", async () => {
  let tokens = 0;
  const beds = [
    { id: 7, name: 'Border' },
    { id: 8, name: 'Pond' },
    { id: 9, name: 'Shade' },
  ];
  const mutation = `{ query: 'mutation { note(text: ' + JSON.stringify(text.value) + ') { id } }', variables: { bed: window.bed } }`;
  const app = () =>
    page(`<meta name="csrf-token" content="secret-${++tokens}-000"><ul id="beds"></ul><textarea id="text"></textarea><button id="go">Send</button>
      <script>fetch('/beds').then((r) => r.json()).then(({ items }) => beds.innerHTML = items.map((b) => '<li><b onclick="window.bed=' + b.id + '">' + b.name + '</b>').join(''));
      go.onclick = () => ${post('/graphql', mutation, `{ 'x-csrf-token': document.querySelector('meta[name=csrf-token]').content }`)}</script>`);
  const built = await buildWrite(
    engine,
    { '/': app, '/beds': () => ({ items: beds }), '/graphql': () => ({ data: { note: { id: 31 } } }) },
    {
      task: 'Leave a note on a bed.',
      inputs: { bed: 'Pond', note: 'Weed it' },
      steps: [click('li:nth-child(2) b'), change('#text', 'Weed it'), click('#go'), click('#thanks')],
      reads: /^GET \/(beds)?$/,
    },
  );
  expect(built.strategy).toBe('http_replay');
  beds.push({ id: 12, name: 'Orchard' });
  expect((await built.send({ bed: 'Orchard', note: AWKWARD })).result).toMatchObject({ id: '31' });
  expect(built.changes().map(({ body, headers }) => [JSON.parse(body) as unknown, headers['x-csrf-token']])).toEqual([
    [
      { query: `mutation { note(text: ${JSON.stringify(AWKWARD)}) { id } }`, variables: { bed: 12 } },
      `secret-${tokens}-000`,
    ],
  ]);
});

test('a link that deletes is not followed, and the tool deletes the row that is named', async () => {
  const rows = ['Fern', 'Hosta', 'Hosta Blue', 'Yew'].map(
    (name, at) =>
      `<tr><td>${name}</td><td><a href="/go?row=${at + 40}" onclick="return confirm('Sure?')">Remove</a></td></tr>`,
  );
  const built = await buildWrite(
    engine,
    {
      '/': () => page(`<table>${rows.join('')}</table>`),
      '/go': ({ query }) => rows.splice(Number(query.row) - 40, 1) && redirect('/'),
    },
    {
      task: 'Remove the plant with a given name.',
      inputs: { name: 'Yew' },
      steps: [click('tr:nth-child(4) a')],
      reads: /^GET \/$/,
    },
  );
  expect(built).toMatchObject({ strategy: 'html_fetch', questions: [], tool: { isDestructive: true } });
  await expectFailure(built.send({ name: 'Host' }), 'invalid_input');
  await built.send({ name: 'Hosta' });
  expect(built.changes().map(({ query }) => query)).toEqual([{ row: '41' }]);
});

test('a request that only the page can sign is made there, after a check that the caller lets pass', async () => {
  const sign = `[...new Uint8Array(await crypto.subtle.digest('SHA-1', new TextEncoder().encode(text.value)))].join('.')`;
  const app = page(`<input id="text"><button id="go">Send</button><script>go.onclick = async () => {
    await ${post('/validate', '{ text: text.value }')}; ${post('/notes', `{ text: text.value, signature: ${sign} }`)} }</script>`);
  const built = await buildWrite(
    engine,
    { '/': () => app, '/validate': () => ({}), '/notes': () => ({ ok: true }) },
    {
      task: 'Send a note.',
      inputs: { text: 'Weed it' },
      steps: [change('#text', 'Weed it'), click('#go')],
      reads: /^(GET \/|POST \/validate)$/,
      answer: () => 'read',
    },
  );
  expect(built).toMatchObject({ strategy: 'browser_script', questions: [{ kind: 'request', isForCaller: true }] });
  expect(built.loaded.preview({ text: 'Mow' }).body).toEqual({ text: 'Mow', signature: '«made by the page»' });
  await built.send({ text: 'Mow' });
  const signature = [...createHash('sha1').update('Mow').digest()].join('.');
  expect(built.changes().map(({ body }) => JSON.parse(body) as unknown)).toEqual([{ text: 'Mow', signature }]);
});

test('two forms that fit are a question for the caller, and a form that needs more is refused', async () => {
  const form = (more = '') =>
    `<form method="post"><label>Name <input name="name"></label>${more}<button>Save</button></form>`;
  const request = { task: 'Add a plant with a given name.', inputs: { name: 'Yew' }, reads: /^GET \/$/ };
  const asked: unknown[] = [];
  const answer = (question: unknown) => (asked.push(question) ? 'none' : '');
  await expectFailure(
    buildWrite(engine, { '/': () => page(`<h1>Plants</h1>${form()}${form()}`) }, { ...request, answer }),
    'build_failed',
  );
  expect(asked).toMatchObject([{ kind: 'action', isForCaller: true, options: [{}, {}] }]);
  const needy = page(form('<label>Price <input name="price" required></label>'));
  await expectFailure(buildWrite(engine, { '/': () => needy }, request), 'build_failed', 'also needs Price');
});

test('inputs that cannot be told apart are refused at once', () => {
  const request = { url: 'http://127.0.0.1:1/', task: 'Add.', authority: 'write' as const, inputs: { a: 'x', b: 'x' } };
  expect(() => checkBuildRequest(request)).toThrow('inputs.b');
});
