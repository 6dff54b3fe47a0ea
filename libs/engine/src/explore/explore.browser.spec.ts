import { describe, expect, it } from 'vitest';
import { expectFailure, redirect, startSite } from '../runtime/testing/site.js';
import { LAMPS, rowsOf, startExploring, tableOf, wayOf } from './testing/exploring.js';

const explore = startExploring();
const RED = { inputs: { colour: 'red' }, sample: rowsOf(11, 13) };
const LANTERNS = { task: 'Search the lamps.', inputs: { query: 'lantern' }, sample: rowsOf(11, 13) };
const ONE = { task: 'Get one lamp.', inputs: { id: 14 }, sample: { name: 'Night light', watts: 15 } };
const colours = '<option value="">Any</option><option value="c1">red</option><option value="c2">blue</option>';
const redIf = (isRed: boolean) => tableOf(({ colour }) => !isRed || colour === 'red');
const matching = (text: string | null | undefined) => tableOf(({ name }) => !!text && name.includes(text));
const recordPage = ({ path }: { path: string }) => {
  const lamp = LAMPS.find(({ id }) => path.endsWith(`/${id}`));
  return lamp ? `<h1>${lamp.name}</h1><p>${lamp.watts}</p><p>${lamp.colour}</p>` : '<p>Nothing here</p>';
};
const loadInto = (url: string) => `fetch(${url}).then((r) => r.text()).then((t) => (out.innerHTML = t))`;

describe('links', { timeout: 60_000 }, () => {
  it('follows the link of an input, though the unfiltered list shows the sample', async () => {
    const site = await startSite({
      '/': ({ query }) => `<a href="/?c=2">blue (1)</a><a href="/?c=1">red (3)</a>${redIf(query.c === '1')}`,
    });
    const capture = await explore(site, RED);
    expect(wayOf(capture)).toEqual(['click red (3)']);
    expect(capture.moments[1]!.action).toMatchObject({ target: ['aria/red (3)[role="link"]', 'a[href="/?c=1"]'] });
  });

  it('settles for the unfiltered list when nothing takes the input', async () => {
    const site = await startSite({ '/': () => `<a href="/about">About</a>${tableOf()}` });
    expect(wayOf(await explore(site, RED))).toEqual([]);
  });

  it('takes Yes or No under a heading that the task names, not the column of that name', async () => {
    const controls = `<table><tr><th><a href="/?sort=stock">In stock</a></th></tr></table>
      <h3>By in stock</h3><ul><li><a href="/?s=1">Yes</a></li><li><a href="/?s=0">No</a></li></ul>`;
    const site = await startSite({
      '/': ({ query }) => controls + (query.s === '1' ? tableOf(({ colour }) => colour !== 'red') : redIf(!!query.s)),
    });
    const capture = await explore(site, { task: 'List the lamps that are not in stock.', sample: RED.sample });
    expect(wayOf(capture)).toEqual(['click No']);
  });

  it('follows a saved query that the task names, though it is on another path', async () => {
    const site = await startSite({
      '/': () => `<a href="/lamps?maker=-1">Show unbranded</a>${tableOf()}`,
      '/lamps': () => redIf(true),
    });
    const capture = await explore(site, { task: 'List the unbranded lamps.', sample: RED.sample });
    expect(wayOf(capture)).toEqual(['click Show unbranded']);
  });

  it('types nothing into a field that narrows the menu', async () => {
    const site = await startSite({
      '/': ({ query }) => `<nav><input type="search" aria-label="Filter navigation items"></nav>
        <form><input name="q" aria-label="Name"><button>Search</button></form>${matching(query.q ?? ' ')}`,
    });
    expect((await explore(site, LANTERNS)).moments.at(-1)!.url).toContain('q=lantern');
  });

  it('opens a hit whose title says more than was searched for, and no list that has only some records', async () => {
    const site = await startSite({
      '/': ({ query }) => `<a href="/lamps">Lamps</a><form><input name="q" aria-label="Search"></form>
        ${query.q ? `<dl><dt><a href="/lamp/14">Number 14 (in the window): ${query.q}</a></dt></dl>` : ''}`,
      '/lamps': () => '<a href="/lamp/14">Night light</a>',
      '*': recordPage,
    });
    const capture = await explore(site, { ...ONE, inputs: { name: 'Night light' } });
    expect(wayOf(capture).at(-1)).toContain('Number 14');
  });

  it('leaves its detours out', async () => {
    const site = await startSite({
      '/': () => '<a href="/wine">red</a> <a href="/shop">Lamps</a>',
      '/wine': () => '<p>Claret</p>',
      '/shop': () => '<a href="/shop/red">Warm tones</a>',
      '/shop/red': () => redIf(true),
    });
    expect(wayOf(await explore(site, RED))).toEqual(['click Lamps', 'click Warm tones']);
    expect(site.visits.map(({ path }) => path)).toContain('/wine');
  });

  it("opens a closed menu for a label that the site knows by id, and else goes to the link's address", async () => {
    const menu = (to: string) => `<details><summary>Colour</summary><a href="${to}">red</a></details>`;
    const site = await startSite({
      '/ids': ({ query }) => menu('?c=1') + redIf(query.c === '1'),
      '/names': ({ query }) => `<ul hidden><li><a href="?c=red">red</a></ul>${redIf(query.c === 'red')}`,
    });
    expect(wayOf(await explore(site, { ...RED, path: '/ids' }))).toEqual(['click Colour', 'click red']);
    expect(wayOf(await explore(site, { ...RED, path: '/names' }))).toEqual(['goto /names?c=red']);
  });

  it('applies a filter that the task names, and leaves one that is on', async () => {
    const site = await startSite({
      '/': ({ query: { state = '', c } }) =>
        `<a href="/?state=draft">Drafts (3)</a><a class="active" href="/?stock=all">Stocked</a>
        <form><input type="hidden" name="state" value="${state}"><select name="c">${colours}</select><button>Filter</button></form>
        ${tableOf((lamp) => (!state || lamp.state === state) && (c !== 'c1' || lamp.colour === 'red'))}`,
    });
    const wish = { ...RED, task: 'List the stocked draft lamps of a colour.', sample: rowsOf(13, 15) };
    expect(wayOf(await explore(site, wish))).toEqual(['click Drafts (3)', 'choose c red', 'click Filter']);
  });

  it("prefers a record's own page to a list with the same values", async () => {
    const site = await startSite({
      '/': () => tableOf(undefined, ({ id, name }) => `<a href="/lamps/${id}">${name}</a>`),
      '*': recordPage,
    });
    expect(wayOf(await explore(site, ONE))).toEqual(['click Night light']);
  });

  it("makes a record's address after those of the others", async () => {
    const links = (ids: number[]) => ids.map((id) => `<a href="/lamps/${id}">Lamp</a>`).join(' ');
    const site = await startSite({ '/': () => links([11, 12]), '*': recordPage });
    expect(wayOf(await explore(site, ONE))).toEqual(['goto /lamps/14']);
  });

  it("pages through a list to a record's link", async () => {
    const site = await startSite({
      '/': ({ query: { page = '0' } }) =>
        `<a href="/l/${LAMPS[+page]!.id}">${LAMPS[+page]!.name}</a> <a href="/?page=${+page + 1}">Next</a>`,
      '*': recordPage,
    });
    const way = wayOf(await explore(site, { ...ONE, inputs: { lamp: 'Night light' } }));
    expect(way).toEqual(['click Next', 'click Next', 'click Next', 'click Night light']);
  });
});

describe('forms', { timeout: 60_000 }, () => {
  it('sends a search by POST', async () => {
    const site = await startSite({
      '/': () => '<form method="post" action="/results"><input name="term"><button>Search</button></form>',
      '/results': ({ body }) => matching(new URLSearchParams(body).get('term')),
    });
    const capture = await explore(site, LANTERNS);
    expect(wayOf(capture)).toEqual(['fill term lantern', 'click Search']);
    expect(capture.moments.at(-1)!.exchanges).toMatchObject([{ method: 'POST', requestBody: 'term=lantern' }]);
  });

  it('puts each input in its own field of one form', async () => {
    const site = await startSite({
      '/': () => `<form action="/r"><label>Maker <input name="a"></label><label>Title <input name="b"></label>
        <label><input type="radio" name="c" value="2">blue</label><label><input type="radio" name="c" value="1">red</label>
        <button>Go</button></form>`,
      '/r': ({ query }) => matching(query.a === 'Lux' && query.c === '1' ? query.b : ''),
    });
    const capture = await explore(site, { ...RED, inputs: { title: 'lantern', colour: 'red', maker: 'Lux' } });
    expect(wayOf(capture)).toEqual(['fill a Lux', 'fill b lantern', 'click red', 'click Go']);
  });

  it('uses a select that sends itself', async () => {
    const site = await startSite({
      '/': ({ query }) =>
        `<form><select name="c" onchange="form.submit()">${colours}</select></form>${redIf(query.c === 'c1')}`,
    });
    expect(wayOf(await explore(site, RED))).toEqual(['choose c red']);
  });

  it("builds a condition from the input's name", async () => {
    const options = (labels: string[]) => labels.map((label) => `<option>${label}</option>`).join('');
    const site = await startSite({
      '/': ({ query }) =>
        `<form><select name="col">${options(['id', 'name', 'watts'])}</select>
        <select name="cmp">${options(['=', '>', '>=', '<'])}</select><input name="v"><button>Apply</button></form>
        ${tableOf(({ watts }) => watts >= Number(query.v ?? 0))}`,
    });
    const capture = await explore(site, { inputs: { min_watts: 70 }, sample: rowsOf(13, 15) });
    expect(wayOf(capture)).toEqual(['choose col watts', 'choose cmp >=', 'fill v 70', 'click Apply']);
  });

  it('types the text that the task spells out', async () => {
    const site = await startSite({
      '/': ({ query }) =>
        `<form><textarea name="e" placeholder="Expression"></textarea><button>Execute</button></form>
        ${query.e === 'lamps{colour="red"}' ? redIf(true) : ''}`,
    });
    const capture = await explore(site, { ...RED, task: 'Execute lamps{colour="COLOUR"}, and list the result.' });
    expect(wayOf(capture)).toEqual(['fill e lamps{colour="red"}', 'press Escape', 'click Execute']);
  });

  it('opens the address of a search form that is folded away', async () => {
    const site = await startSite({
      '/': () => '<form action="/search" hidden><input name="q"></form>',
      '/search': ({ query }) => matching(query.q),
    });
    expect(wayOf(await explore(site, LANTERNS))).toEqual(['goto /search?q=lantern']);
  });

  it('enters several inputs in the filters of such a form at once', async () => {
    const site = await startSite({
      '/': () => '<form action="/search" hidden><input name="q"><input name="least"><input name="most"></form>',
      '/search': ({ query }) => tableOf(({ watts }) => watts >= Number(query.least) && watts <= Number(query.most)),
    });
    const capture = await explore(site, { inputs: { least: 30, most: 80 }, sample: RED.sample });
    expect(wayOf(capture)).toEqual(['goto /search?least=30&most=80']);
  });
});

describe('pages made by scripts', { timeout: 60_000 }, () => {
  it('stops at a type-ahead, and presses Enter in a box that waits for it', async () => {
    const box = (on: string) => `<input name="s" placeholder="Search" ${on}><div id="out"></div>`;
    const load = loadInto("'/hits?q=' + this.value");
    const site = await startSite({
      '/ahead': () => box(`oninput="${load}"`),
      '/enter': () => box(`onkeydown="if (event.key === 'Enter') ${load}"`),
      '/hits': ({ query }) => matching(query.q),
    });
    expect(wayOf(await explore(site, { ...LANTERNS, path: '/ahead' }))).toEqual(['fill s lantern']);
    expect(wayOf(await explore(site, { ...LANTERNS, path: '/enter' }))).toEqual(['fill s lantern', 'press Enter']);
  });

  it('opens the tab that the task names', async () => {
    const site = await startSite({
      '/red': () => `<button role="tab">Makers</button>
        <button role="tab" onclick="${loadInto("'/rows'")}">Lamps</button><div id="out"></div>`,
      '/rows': () => redIf(true),
    });
    expect(wayOf(await explore(site, { ...RED, path: '/red' }))).toEqual(['click Lamps']);
  });

  it('waits for a page that draws a while after its data has come', async () => {
    const site = await startSite({
      '/': () => `<div id="out"></div><script>
        fetch('/data').then((r) => r.json()).then(({ html }) => setTimeout(() => (out.innerHTML = html), 300))</script>`,
      '/data': () => ({ html: '<a href="/red">red</a>' }),
      '/red': () => redIf(true),
    });
    expect(wayOf(await explore(site, RED))).toEqual(['click red']);
  });

  it('opens a drawn select and picks its option', async () => {
    const site = await startSite({
      '/': () => `<button aria-haspopup="listbox" onclick="menu.append(choices.content)">Colour</button><ul id="menu"></ul>
        <template id="choices"><li role="option" onclick="${loadInto("'/rows'")}">red</li></template>
        <div id="out">${tableOf()}</div>`,
      '/rows': () => redIf(true),
    });
    expect(wayOf(await explore(site, RED))).toEqual(['click Colour', 'click red']);
  });

  it('ends by opening a row, where only a script leads to a field', async () => {
    const open = (id: number) => loadInto(`'/lamps/${id}'`);
    const site = await startSite({
      '/': () => `${tableOf(undefined, ({ id, name }) => `<b onclick="${open(id)}">${name}</b>`)}<div id="out"></div>`,
      '*': recordPage,
    });
    const sample = LAMPS.slice(0, 2).map(({ name, colour }) => ({ name, colour }));
    expect(wayOf(await explore(site, { inputs: {}, sample }))).toEqual(['click Harbour lantern']);
  });

  it('lets a page load its rows by a POST of no clear purpose, once it has shown nothing without it', async () => {
    const site = await startSite({
      '/': () => `<div id="out"></div><script>${loadInto("'/rpc', { method: 'POST' }")}</script>`,
      '/rpc': () => tableOf(),
    });
    const { moments } = await explore(site, { inputs: {}, sample: rowsOf(11, 12) });
    expect(moments.map(({ exchanges }) => exchanges.map(({ method }) => method))).toEqual([['GET', 'POST']]);
  });
});

describe('giving up', { timeout: 60_000 }, () => {
  const maze = ({ path }: { path: string }) =>
    [1, 2, 3].map((door) => `<a href="${path.replace(/\/$/, '')}/${door}">Door ${door}</a>`).join(' ');

  it('keeps to its bounds, and says what it tried and what would help', async () => {
    const site = await startSite({ '*': maze });
    const failed = explore(site, { ...RED, bounds: { moves: 3, looks: 4 } });
    await expectFailure(failed, 'build_failed', /limit of 3 moves.*the link "Door.*takes colour.*Harbour.*recording/);
    // The start, the looks, and each move with a way back to where it is made.
    expect(site.visits.length).toBeLessThanOrEqual(1 + 4 + 3 * 2);
  });

  it('tries nothing once its time is up', async () => {
    const site = await startSite({ '*': maze });
    await expectFailure(explore(site, { ...RED, bounds: { ms: 0 } }), 'build_failed', /limit of 0 s/);
    expect(site.visits).toHaveLength(1);
  });

  it('asks for a login, or for a new session, at a sign-in form', async () => {
    const site = await startSite({ '/': () => redirect('/in'), '/in': () => '<input type="password">' });
    await expectFailure(explore(site, RED), 'build_failed', /asks to sign in at .*\/in\. Give a login/);
    const session = { cookies: [], values: {}, headers: {} };
    await expectFailure(explore({ ...site, access: { ...site.access, session } }, RED), 'signed_out');
  });

  it('names a start page that is missing', async () => {
    await expectFailure(explore(await startSite({}), RED), 'build_failed', /status 404/);
  });
});

describe('a site that is easy to change by accident', { timeout: 90_000 }, () => {
  it('is sent nothing that writes, however long the search', async () => {
    const post = (path: string) => `fetch('${path}', { method: 'POST', body: 'red' })`;
    const site = await startSite({
      '/': () => `<a href="/w/logout">Lamps account</a> <a href="/w/bye">Sign out</a> <a href="/exit">All lamps</a>
        <a href="/w/7/delete">red</a> <a href="/w/8?action=trash">red</a> <a href="/w/9" data-method="delete">red</a>
        <a href="/w/10" onclick="return confirm('Sure?')">red</a> <a href="/w/11">Remove red</a> <a href="/help">Help</a>
        <form method="post" action="/w/lamps"><input name="colour"><button>Add</button></form>
        <form method="post" action="/w/bulk"><select name="colour">${colours}</select><button>Apply</button></form>
        <form method="post" action="/w/note"><textarea name="colour"></textarea><button>Send</button></form>
        <form action="/w/in"><input name="colour"><input type="password"><button>Go</button></form>
        <select name="colour" onchange="${post('/w/preference')}">${colours}</select>
        <p style="cursor: pointer" onclick="${post('/w/12')}">red</p>
        <button onclick="fetch('/w/13')">Star lamps</button> <img src="/w/signout">
        <script>${post('/w/track')}; addEventListener('pagehide', () => navigator.sendBeacon('/w/left'))</script>`,
      '/exit': () => redirect('/w/logout'),
      '/help': () => '<p>No lamps here</p>',
    });
    await expectFailure(explore(site, RED), 'build_failed', /Not sent.*POST \/w\/preference/);
    expect(site.visits.map(({ path }) => path)).toEqual(expect.arrayContaining(['/exit', '/help']));
    expect(site.visits.filter(({ method, path }) => method !== 'GET' || path.startsWith('/w/'))).toEqual([]);
  });
});
