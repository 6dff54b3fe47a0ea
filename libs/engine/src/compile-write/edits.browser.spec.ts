import { expect, test } from 'vitest';
import { expectFailure, redirect, Reply, sharedEngine, type Visit } from '../runtime/testing/site.js';
import { change, click } from '../stages/testing/building.js';
import { buildWrite } from './testing/writing.js';

const engine = sharedEngine();

const page = (body: string) => `<!doctype html><meta charset="utf-8">${body}`;
const fieldsOf = ({ body }: Visit) => new URLSearchParams(body);
const BEDS = ['Border', 'Pond', 'Shade'];

function garden() {
  const plants = ['Fern', 'Hosta', 'Yew', 'Iris'].map((name, at) => ({
    id: at + 11,
    name,
    bed: BEDS[at % 3]!,
    notes: `Row ${at}`,
    hardy: at < 3,
  }));
  const byId = (text?: string) => plants.find(({ id }) => id === Number(/\d+/.exec(text ?? '')?.[0]));
  const form = ({ id, name, bed, notes, hardy }: (typeof plants)[0]) =>
    page(`<input id="filter" name="filter"><form method="post" action="/plants/${id}/edit"><input type="hidden" name="csrf" value="t0k3n">
      <label>Name <input id="name" name="name" value="${name}"></label><label>Notes <textarea id="notes" name="notes">${notes}</textarea></label>
      <label>Bed <select id="bed" name="bed">${BEDS.map((each, at) => `<option value="${at}"${each === bed ? ' selected' : ''}>${each}`).join('')}</select></label>
      <label><input id="hardy" type="checkbox" name="hardy"${hardy ? ' checked' : ''}> Hardy</label><button>Save</button></form>`);
  const routes = {
    '*': (visit: Visit) => {
      const plant = byId(visit.path);
      if (!plant) return new Reply(404);
      if (!visit.path.endsWith('/edit')) return page(`<h1>${plant.name}</h1>`);
      if (visit.method === 'GET') return form(plant);
      const sent = fieldsOf(visit);
      Object.assign(plant, {
        name: sent.get('name'),
        notes: sent.get('notes'),
        bed: BEDS[Number(sent.get('bed'))],
        hardy: sent.has('hardy'),
      });
      return redirect(`/plants/${plant.id}`);
    },
  };
  return { plants, byId, routes };
}

test('an edit replaces what its inputs name, shows it beforehand, and leaves the rest', async () => {
  const { plants, routes } = garden();
  const built = await buildWrite(engine, routes, {
    path: '/plants/12/edit',
    task: "Change any of a plant's name, bed and hardiness.",
    inputs: { id: 12, name: 'Blue Angel', bed: 'Shade', hardy: true },
    optional: ['name', 'bed', 'hardy'],
    // Typed behind the old name, and recorded by saving, so that the click would now clear the box.
    steps: [
      change('#filter', 'any'),
      change('#name', 'Hosta Bl'),
      { type: 'keyDown', key: 'Backspace' },
      change('#name', 'Hosta Blue Angel'),
      change('#bed', '2'),
      click('#hardy'),
      click('button'),
    ],
    reads: /^GET /,
  });
  expect(built).toMatchObject({ strategy: 'html_fetch', questions: [], tool: { inputSchema: { required: ['id'] } } });
  expect(await built.changesOf({ id: 14, bed: 'Pond', hardy: true })).toEqual([
    { field: 'bed', before: 'Border', after: 'Pond' },
    { field: 'hardy', before: false, after: true },
  ]);
  expect(built.loaded.preview({ id: 14, name: 'Flag' }).body).toEqual({
    name: 'Flag',
    csrf: '«from the form»',
    notes: '«from the form»',
  });
  const expected = plants.map((plant) => ({ ...plant }));
  for (const [at, input] of [{ name: 'Flag' }, { hardy: false }, { bed: 'Pond' }, { hardy: true }].entries()) {
    Object.assign(expected[at]!, input);
    expect((await built.send({ id: at + 11, ...input })).result).toMatchObject({
      id: String(at + 11),
      evidence: expect.stringMatching('read back'),
    });
  }
  expect(plants).toEqual(expected);
});

test('a cell is edited in place, in the row that is named, and the rest of its record stays', async () => {
  const { plants, byId } = garden();
  const app =
    page(`<style>.card i { display: none } .card:hover i { display: inline }</style><div id="list"></div><script>
    fetch('/plants').then((r) => r.json()).then((all) => all.forEach((plant) => {
      list.insertAdjacentHTML('beforeend', '<div class="card" id="plant-' + plant.id + '"><b>' + plant.name + '</b> <span>' + plant.notes + '</span></div>');
      const cell = list.lastChild.lastChild;
      cell.ondblclick = () => {
        cell.innerHTML = '<input>'; const field = cell.firstChild; field.value = plant.notes; field.focus();
        field.onkeydown = ({ key }) => key === 'Enter' && fetch('/plants/' + plant.id, { method: 'PUT', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ ...plant, notes: field.value }) });
      };
    }))</script>`);
  const built = await buildWrite(
    engine,
    { '/': () => app, '/plants': () => plants, '*': ({ path, body }) => Object.assign(byId(path)!, JSON.parse(body)) },
    {
      task: 'Change the notes of the plant with a given name.',
      inputs: { name: 'Hosta', notes: 'Slugs' },
      steps: [
        click('#plant-12 span'),
        { ...click('#plant-12 span'), type: 'doubleClick' },
        change('#plant-12 input', 'Slugs'),
        { type: 'keyDown', key: 'Enter' },
      ],
      reads: /^GET /,
    },
  );
  const expected = plants.map((plant) => (plant.name === 'Iris' ? { ...plant, notes: 'Wet feet' } : { ...plant }));
  expect(await built.changesOf({ name: 'Iris', notes: 'Wet feet' })).toEqual([
    { field: 'notes', before: 'Row 3', after: 'Wet feet' },
  ]);
  await built.send({ name: 'Iris', notes: 'Wet feet' });
  expect(plants).toEqual(expected);
});

function wizard() {
  const drafts = new Map<string, string>();
  const orders: string[] = [];
  const first = (more = '') =>
    page(
      `${more}<form method="post" action="/start"><label>Plant <input id="plant" name="plant"></label><button id="go">Continue</button></form>`,
    );
  const routes = {
    '/': () => first(),
    '/start': (visit: Visit) => {
      if (fieldsOf(visit).get('plant') === 'Weed') return first('<p class="error">Not sold here</p>');
      drafts.set(`d${drafts.size}x7f3a91c`, fieldsOf(visit).get('plant')!);
      return redirect(`/drafts?draft=d${drafts.size - 1}x7f3a91c`);
    },
    '/drafts': ({ query }: Visit) =>
      page(
        `<form method="post" action="/finish"><input type="hidden" name="draft" value="${query.draft}"><label>Town <input id="town" name="town"></label><button id="go">Send</button></form>`,
      ),
    '/finish': (visit: Visit) =>
      redirect(
        `/orders/${orders.push(`${drafts.get(fieldsOf(visit).get('draft')!)} to ${fieldsOf(visit).get('town')}`) + 40}`,
      ),
    '/orders/41': () => page(`<h1>${orders[0]}</h1>`),
  };
  return {
    routes,
    orders,
    request: { task: 'Create an order for a plant and a town.', inputs: { plant: 'Hosta', town: 'Leeds' } },
  };
}

test("a form's first step is sent only after a person agrees, and a call sends each step once", async () => {
  const { routes, orders, request } = wizard();
  const steps = [change('#plant', 'Hosta'), click('#go'), change('#town', 'Leeds'), click('#go')];
  await expectFailure(buildWrite(engine, routes, { ...request, steps, reads: /^GET \/$/ }), 'recording_failed');

  const built = await buildWrite(engine, routes, {
    ...request,
    reads: /^(GET|POST \/start)/,
    answer: ({ kind, options }) => (kind === 'request' ? 'read' : options[0]!.id),
  });
  expect(built.strategy).toBe('html_fetch');
  expect(built.loaded.preview({ plant: 'Yew', town: 'York' })).toMatchObject({
    steps: [{ body: { plant: 'Yew' } }],
    body: { town: 'York' },
  });
  built.site.visits.length = 0;
  expect((await built.send({ plant: 'Yew', town: 'York' })).result).toMatchObject({
    id: '41',
    url: `${built.site.origin}/orders/41`,
  });
  await expectFailure(built.send({ plant: 'Weed', town: 'York' }), 'write_rejected', 'Not sold here');
  expect(built.site.visits.flatMap(({ method, path }) => (method === 'GET' ? [] : path))).toEqual([
    '/start',
    '/finish',
    '/start',
  ]);
  expect(orders).toEqual(['Yew to York']);
});

test("a cURL command of a form becomes an edit that keeps each record's other fields", async () => {
  const { plants, routes } = garden();
  const built = await buildWrite(engine, routes, {
    task: 'Rename a plant.',
    inputs: { id: 12, name: 'Blue Angel' },
    curl: `curl SITE/plants/12/edit -H 'Referer: SITE/plants/12/edit' --data-raw 'csrf=old&name=Blue+Angel&notes=Row+1&bed=1&hardy=on'`,
    reads: /^GET /,
  });
  const expected = { ...plants[3], name: 'Flag' };
  await built.send({ id: 14, name: 'Flag' });
  expect(plants[3]).toEqual(expected);
});

test("a cURL command to an API gets a fresh token and the record's own values, or asks about them", async () => {
  const { plants, byId } = garden();
  const routes = {
    '/': () => page('<meta name="csrf-token" content="fresh-2222222">'),
    '*': ({ path, body, headers }: Visit) =>
      !body
        ? byId(path)
        : headers['x-csrf-token'] === 'fresh-2222222'
          ? Object.assign(byId(path)!, JSON.parse(body))
          : new Reply(403),
  };
  const curl = (more = {}) =>
    `curl -X PUT SITE/api/plants/12 -H 'X-CSRF-Token: stale-1111111' --json '${JSON.stringify({ ...plants[1], name: 'Blue Angel', ...more })}'`;
  const request = { task: 'Rename a plant.', inputs: { id: 12, name: 'Blue Angel' }, reads: /^GET / };
  const built = await buildWrite(engine, routes, { ...request, curl: curl() });
  const expected = { ...plants[3], name: 'Flag' };
  expect(await built.changesOf({ id: 14, name: 'Flag' })).toEqual([{ field: 'name', before: 'Iris', after: 'Flag' }]);
  await built.send({ id: 14, name: 'Flag' });
  expect(plants[3]).toEqual(expected);
  await expectFailure(
    buildWrite(engine, routes, { ...request, curl: curl({ colour: 'blue' }) }),
    'build_failed',
    'colour',
  );
});

test.each([
  ['Rename a plant.', 'PATCH', { name: 'Hosta' }, 'bed, notes'],
  ['Add a note to a plant.', 'PUT', { notes: 'Row 1' }, 'name, bed'],
  ['Winterize a plant.', 'PUT', {}, 'which of its values is the change'],
])('"%s" by a %s of the whole record is not built on a guess', async (task, method, inputs, reason) => {
  const { plants, byId } = garden();
  const curl = `curl -X ${method} SITE/api/plants/12 --json '${JSON.stringify(plants[1])}'`;
  const request = { task, inputs: { id: 12, ...inputs }, curl, reads: /^GET / };
  await expectFailure(buildWrite(engine, { '*': ({ path }) => byId(path) }, request), 'build_failed', reason);
});

test('a second change that a file makes is asked about, and not dropped', async () => {
  const { plants, byId } = garden();
  const routes = { '*': ({ path, body }: Visit) => Object.assign(byId(path)!, JSON.parse(body || '{}')) };
  const before = { ...plants[1] };
  Object.assign(plants[1]!, { name: 'Blue Angel', notes: 'Relabel' });
  const curl = `curl -X PUT SITE/api/plants/12 --json '${JSON.stringify(plants[1])}'`;
  const request = { task: 'Rename a plant.', inputs: { id: 12, name: 'Blue Angel' }, curl, before, reads: /^GET / };
  await expectFailure(buildWrite(engine, routes, request), 'build_failed', 'Give inputs for notes,');
  const built = await buildWrite(engine, routes, { ...request, answer: () => 'constant' });
  const expected = { ...plants[3], name: 'Flag', notes: 'Relabel' };
  await built.send({ id: 14, name: 'Flag' });
  expect(plants[3]).toEqual(expected);
});

test('a form that a file sends as the record now has it gives no tool that changes nothing', async () => {
  const curl = `curl SITE/plants/12/edit -H 'Referer: SITE/plants/12/edit' --data-raw 'csrf=old&name=Hosta&notes=Row+1&bed=1&hardy=on'`;
  const request = { task: 'Mark a plant as hardy.', inputs: { id: 12 }, curl, reads: /^GET / };
  await expectFailure(buildWrite(engine, garden().routes, request), 'build_failed', 'Give inputs for');
});

test("a script's PUT keeps the rest of a record under any verb, and takes a date in the site's form", async () => {
  const { plants, byId } = garden();
  const app = page(`<div id="list"></div><input id="sown" hidden><button hidden>Save</button><script>
    fetch('/plants').then((r) => r.json()).then((all) => all.forEach((plant) => {
      list.insertAdjacentHTML('beforeend', '<li><a id="plant-' + plant.id + '" href="javascript:void(0)">' + plant.name + '</a>');
      list.lastChild.onclick = () => {
        const save = document.querySelector('button');
        sown.hidden = save.hidden = false;
        save.onclick = () => fetch('/plants/' + plant.id, { method: 'PUT', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ ...plant, sown: sown.value }) });
      };
    }))</script>`);
  const built = await buildWrite(
    engine,
    { '/': () => app, '/plants': () => plants, '*': ({ path, body }) => Object.assign(byId(path)!, JSON.parse(body)) },
    {
      task: 'Add a day of sowing to the plant with a given name.',
      inputs: { name: 'Hosta', sown: '2031-03-04' },
      steps: [click('#plant-12'), change('#sown', '04.03.2031'), click('button')],
      reads: /^GET /,
    },
  );
  const expected = { ...plants[3], sown: '01.12.2032' };
  await built.send({ name: 'Iris', sown: '2032-12-01' });
  expect(plants[3]).toEqual(expected);
  plants[0]!.name = 'Iris';
  await expectFailure(built.send({ name: 'Iris', sown: '2032-12-02' }), 'invalid_input', 'ambiguous');
});

test('a date is typed as its field shows it', async () => {
  const form = page(
    '<form method="post" action="/sowings"><label>Day <input name="day" placeholder="MM/DD/YYYY"></label><button>Save</button></form>',
  );
  const built = await buildWrite(
    engine,
    { '/': () => form },
    {
      task: 'Create a sowing for a day.',
      inputs: { day: '2031-03-04' },
      answer: ({ options }) => options[0]!.id,
      reads: /^GET /,
    },
  );
  expect(built.loaded.preview({ day: '2032-12-01' }).body).toEqual({ day: '12/01/2032' });
  expect(() => built.loaded.preview({ day: '01/12/2032' })).toThrow('day');
});
