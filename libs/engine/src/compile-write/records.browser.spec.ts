import { expect, test } from 'vitest';
import { expectFailure, Reply, sharedEngine, type Visit } from '../runtime/testing/site.js';
import { change, click } from '../stages/testing/building.js';
import { buildWrite } from './testing/writing.js';

const engine = sharedEngine();

const form = (action: string, fields: string) =>
  `<form method=post action="${action}">${fields}<button>Save</button></form>`;
const TEXT = '<label>Text <textarea id=text name=text></textarea></label>';
const posts = (visits: Visit[]) => visits.map(({ path }) => path);

const manual = {
  '*': ({ method, path }: Visit) => {
    const [, , name = '', editing] = path.split('/');
    if (method === 'POST') return new Reply(204);
    if (path === '/start' || editing) return form(`/manual/${name || 'Start'}`, TEXT);
    return `<a id=start href="/start">Manual page</a> <a href="/manual/${name}/edit">Edit</a>`;
  },
};
const rewriting = {
  path: '/manual/Pumps',
  task: 'Replace the text of a manual page.',
  inputs: { page: 'Pumps', text: 'Prime it first.' },
  reads: /^GET /,
};

test("the record's own link goes before one that the task's words fit better", async () => {
  const built = await buildWrite(engine, manual, rewriting);
  await built.send({ page: 'Valves', text: 'Turn left.' });
  expect(posts(built.changes())).toEqual(['/manual/Valves']);
});

test('a way that ends at the same form for every record gives no tool', async () => {
  const steps = [click('#start'), change('#text', 'Prime it first.'), click('button')];
  await expect(buildWrite(engine, manual, { ...rewriting, steps })).rejects.toThrow('the same whatever page is');
});

test('a name is not looked up among the options of another select', async () => {
  const names = ['Spring', 'Summer', 'Autumn'];
  const options = (labels: string[]) =>
    labels.map((label, at) => `<option value="${at + 1}">${label}</option>`).join('');
  const rows = names.map((name, at) => `<tr><td>${name}</td><td>${form(`/seasons/${at + 1}/delete`, '')}</td></tr>`);
  const list = `<select name=owner>${options(['Ada', 'Ben'])}</select><select name=usual>${options(names)}</select><table>${rows.join('')}</table>`;
  const built = await buildWrite(
    engine,
    { '*': ({ method }) => (method === 'POST' ? new Reply(204) : list) },
    { task: 'Delete a season.', inputs: { name: 'Summer' }, steps: [click('tr:nth-child(2) button')], reads: /^GET / },
  );
  await expectFailure(built.send({ name: 'Ada' }), 'invalid_input');
  await built.send({ name: 'Autumn' });
  expect(posts(built.changes())).toEqual(['/seasons/3/delete']);
});

test('a form is known without the field for its referrer, and while others use the site', async () => {
  let rank = 0;
  const built = await buildWrite(
    engine,
    {
      '*': ({ method, path, headers }) => {
        const [, , id, adding] = path.split('/');
        if (method === 'POST') return new Reply(204);
        if (!adding) return `<a href="/jobs/${id}/hours">Add hours</a>`;
        const back = headers.referer
          ? `<input type=hidden name=back value="${new URL(headers.referer).pathname}">`
          : '';
        // The first three readings are the browser's.
        const moved = `<input type=hidden name=rank value=${++rank > 3 ? 'second' : 'first'}>`;
        return form(
          path,
          `${back}${moved}<select id=kind name=kind><option value=31>Repair<option value=47>Survey</select>`,
        );
      },
    },
    {
      path: '/jobs/5',
      task: 'Add hours to a job.',
      inputs: { id: 5, kind: 'Survey' },
      steps: [click('a'), change('#kind', '47'), click('button')],
      reads: /^GET /,
    },
  );
  expect(built.strategy).toBe('html_fetch');
  await built.send({ id: 12, kind: 'Repair' });
  expect(built.changes()).toMatchObject([{ path: '/jobs/12/hours', body: expect.stringContaining('kind=31') }]);
});

/** A list whose rows lead to a form with one field. */
const members = (names: string[]) => ({
  '*': ({ method, path }: Visit) => {
    if (method === 'POST') return new Reply(204);
    if (path.endsWith('/form')) return form(path.slice(0, -5), '<input id=login name=login>');
    const rows = names.map(
      (name, at) => `<tr><td>${name}</td><td><a href="/members/${at + 11}/form">Open</a></td></tr>`,
    );
    return `<table>${rows.join('')}</table>`;
  },
});
const MEMBERS = ['abara', 'brandt', 'dubois'];
const typing = [change('#login', 'brandt'), click('button')];
const byRow = { inputs: { login: 'brandt' }, steps: [click('tr:nth-child(2) a'), ...typing], reads: /^GET / };

test('a typed name also picks the row that shows it, after a question unless the row is deleted', async () => {
  const deleting = await buildWrite(engine, members(MEMBERS), { ...byRow, task: 'Delete a member by login.' });
  await deleting.send({ login: 'dubois' });
  expect(deleting.changes()).toMatchObject([{ path: '/members/13', body: 'login=dubois' }]);
  expect(deleting.questions).toEqual([]);

  const locking = { ...byRow, task: 'Lock a member.' };
  await expectFailure(buildWrite(engine, members(MEMBERS), locking), 'build_failed', 'not clear whether login');
});

test('a typed name picks its row in a list of one', async () => {
  const names = ['brandt'];
  const steps = [click('tr a'), ...typing];
  const built = await buildWrite(engine, members(names), {
    ...byRow,
    steps,
    task: 'Lock a member.',
    answer: () => 'picks',
  });
  names.push('dubois');
  await built.send({ login: 'dubois' });
  expect(posts(built.changes())).toEqual(['/members/12']);
});

test("a typed name that shows beside the link to a new record's form picks nothing", async () => {
  const list = '<ul><li><b>abara</b></li><li><b>brandt</b> <a href="/members/form">New</a></li></ul>';
  const steps = [click('a'), ...typing];
  const built = await buildWrite(
    engine,
    { ...members([]), '/': () => list },
    { ...byRow, steps, task: 'Add a member.' },
  );
  await built.send({ login: 'evans' });
  expect(built.changes()).toMatchObject([{ path: '/members', body: 'login=evans' }]);
});

test("a typed name whose record's address is fixed gives no tool", async () => {
  const list = '<p><a href="/members/12/form">brandt</a></p>';
  const request = { ...byRow, steps: [click('a'), ...typing], task: 'Delete a member.' };
  await expectFailure(
    buildWrite(engine, { ...members([]), '/': () => list }, request),
    'build_failed',
    "example's record",
  );
});
