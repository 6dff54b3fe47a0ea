import { expect, test } from 'vitest';
import { type ActionStep, textOf, selectAll } from '#recipes';
import { parseRecording } from '../../capture/recording.js';
import { replay } from '../../capture/replay.js';
import { expectFailure, redirect, Reply, sharedEngine, startSite, type Visit } from '../../runtime/testing/site.js';

const FORM = '<form><input id="q" name="q"><button id="go">Search</button></form>';
const COVER = 'position:fixed;inset:0;background:#888';
const ASKS = '<p>We use cookies.</p>';
const button = (caption: string, choice: string, then = "document.querySelector('#cover').remove()") =>
  `<button id="${choice}" onclick="fetch('/told?choice=${choice}'); ${then}">${caption}</button>`;
const both = (then?: string) => ASKS + button('Accept all', 'all', then) + button('Reject all', 'least', then);
const cover = (content: string) => `<div id="cover" style="${COVER}">${content}</div>`;
const onTyping = (script: string) =>
  `<script>q.addEventListener('input', () => { ${script} }, { once: true })</script>`;

const fill: ActionStep = { op: 'fill', target: ['#q'], value: 'fern' };
const go: ActionStep = { op: 'click', target: ['#go'] };
const enter: ActionStep = { op: 'press', key: 'Enter' };

/** Searches on a page that has the notice until it has results, and gives what the site was told. */
async function search(notice: (visit: Visit) => string, steps: ActionStep[], routes = {}) {
  const home = (visit: Visit) => (visit.query.q ? `<h1>${visit.query.q}</h1>` : FORM + notice(visit));
  const site = await startSite({ '/': home, '/told': () => ({}), ...routes });
  await sharedEngine().withTab(site.access, async (tab) => {
    const scope = { site: site.origin, input: {}, session: {}, loop: {}, vars: {} };
    for (const step of [{ op: 'goto', url: '{{site}}/' } as const, ...steps]) await tab.perform(step, scope);
    expect(textOf(selectAll('h1', (await tab.snapshot()).html))).toBe('fern');
  });
  return site.visits.flatMap(({ path, query, method }) =>
    path === '/told' ? query.choice : method === 'GET' ? [] : path,
  );
}

test.each<[string, string, ActionStep[], string[]]>([
  [
    'an overlay, in place of a click on "Accept all"',
    cover(both()),
    [{ op: 'click', target: ['#all'] }, fill, go],
    ['least'],
  ],
  [
    'a modal dialog that takes the focus after the typing',
    `<dialog id="cover">${both()}</dialog>${onTyping('cover.showModal()')}`,
    [fill, enter],
    ['least'],
  ],
  [
    'a shadow root',
    `<div id="cover"><template shadowrootmode="open"><div style="${COVER}">${both()}</div></template></div>`,
    [fill, go],
    ['least'],
  ],
  [
    'a refusal behind the settings',
    cover(
      `${ASKS}${button('Accept all', 'all')}<button onclick="more.hidden = false">Manage preferences</button>
      <div id="more" hidden>${button('Only necessary', 'least')}</div>`,
    ),
    [fill, go],
    ['least'],
  ],
  ['no refusal', `<div style="${COVER}"></div>${cover(ASKS + button('Accept all', 'all'))}`, [fill, go], []],
  [
    'a dialog in no known words',
    `<dialog id="cover">${button('Zzz', 'all')}</dialog>${onTyping('cover.showModal()')}`,
    [fill, enter],
    [],
  ],
  ['a pop-up in no known words', cover(button('Zzz', 'all')), [fill, go], []],
  [
    'a "Reject" that would change a record',
    cover(`<p>An order of cookies</p><button onclick="fetch('/orders/7/delete', { method: 'POST' })">Reject</button>`),
    [fill, go],
    [],
  ],
  [
    'the dialogs of the browser',
    `<script>alert('Hello'); fetch('/told?choice=' + confirm('Cookies?'))</script>`,
    [fill, go],
    ['false'],
  ],
])('gets past %s with the least consent', async (_, notice, steps, told) => {
  expect(await search(() => notice, steps)).toEqual(told);
});

test('types again after an answer that loads the page anew', async () => {
  const late = `<div id="cover" hidden style="${COVER}">${both("document.cookie = 'asked=1'; setTimeout(() => location.reload(), 30)")}</div>`;
  const notice = ({ headers }: Visit) => (headers.cookie ? '' : late + onTyping('cover.hidden = false'));
  expect(await search(notice, [fill, go])).toEqual(['least']);
});

test('answers a notice in a frame of another origin', async () => {
  const other = await startSite({
    '/': () => both("fetch('/told').then(() => parent.postMessage('', '*'))"),
    '/told': () => ({}),
  });
  const framed = cover(`<iframe src="${other.origin}/"></iframe><script>onmessage = () => cover.remove()</script>`);
  const site = await startSite({ '/': ({ query }) => (query.q ? 'Ferns' : FORM + framed) });
  site.access.network.privateOrigins = [site.origin, other.origin];
  await replay([{ op: 'goto', url: site.origin }, fill, go], sharedEngine(), site.access, () => undefined, true);
  expect(other.visits.flatMap(({ query }) => query.choice ?? [])).toEqual(['least']);
});

test('opens the address again that a wall has forgotten', async () => {
  const wall = ({ method }: Visit) =>
    method === 'POST'
      ? new Reply(302, '', { location: '/', 'set-cookie': 'asked=1' })
      : `${ASKS}<form method="post"><button>Accept</button><button>Reject</button></form>`;
  const list = ({ headers }: Visit) => (headers.cookie ? '<h1>fern</h1>' : redirect('/wall'));
  const steps: ActionStep[] = [{ op: 'goto', url: '{{site}}/list' }, { op: 'scroll' }];
  expect(await search(() => '', steps, { '/wall': wall, '/list': list })).toEqual(['/wall']);
});

test.each([
  ['shows', cover(both()), ['least']],
  ['does not show', '', []],
])("leaves a recording's click on a banner out when that %s", async (_, notice, told) => {
  const site = await startSite({ '/': () => FORM + notice, '/told': () => ({}) });
  const steps = [
    { type: 'navigate', url: site.origin },
    { type: 'click', selectors: [['aria/Accept all'], ['#all']] },
    { type: 'change', selectors: [['#q']], value: 'fern' },
  ];
  const { moments } = await replay(parseRecording({ steps }), sharedEngine(), site.access, () => undefined, false);
  expect(moments.map(({ action }) => action.op)).toEqual(['goto', 'fill']);
  expect(site.visits.flatMap(({ query }) => query.choice ?? [])).toEqual(told);
});

test('does not take the rows from before for the result of a search that an alert has refused', async () => {
  const refusing = `<script>document.forms[0].onsubmit = () => (alert('Type five letters'), false)</script>`;
  await expectFailure(
    search(() => refusing, [fill, go]),
    'invalid_input',
    'Type five letters',
  );
});
