import { expect, test } from 'vitest';
import { textOf } from '#recipes';
import { pageOf as pageOfMoment } from '../capture/pages.js';
import { parseRecording } from '../capture/recording.js';
import { replay, replayThen } from '../capture/replay.js';
import { bodyOf } from '../page/dom.js';
import { takePicture } from '../picture/take.js';
import { expectFailure, Reply, sharedEngine, startSite, type Visit } from '../runtime/testing/site.js';
import { build, byBed, bySearch, change, click, expectEveryBed } from './testing/building.js';
import { bedForm, inBed, named, nextLink, page, pageOf, priced, searchForm, table } from './testing/nursery.js';

const frame = (address: string, more = '') => `<iframe src="${address}" width="900" height="500" ${more}></iframe>`;
const bedList = ({ query }: Visit) => {
  const rows = inBed(query.bed);
  return page(
    query.bed ? table(pageOf(rows, query.page)) + nextLink(query, Number(query.page || 1) * 5 < rows.length) : '',
  );
};

test('a form in one frame of a frameset, and pages of rows in a frame within the other, are found and need no browser', async () => {
  let isDown = false;
  const built = await build(
    {
      '/': () => '<frameset cols="30%,*"><frame src="/parts/menu"><frame name="main" src="/parts/main"></frameset>',
      '/parts/menu': () => page(bedForm().replace('<form>', '<form action="list" target="rows">')),
      '/parts/main': () => page(frame('list', 'name="rows"')),
      '/parts/list': (visit) => (isDown && visit.query.bed ? new Reply(503) : bedList(visit)),
    },
    { ...byBed, steps: undefined },
  );
  expect(built.strategy).toBe('html_fetch');
  await expectEveryBed(built);

  const inBrowser = () => built.run(built.tool.fallback!, { bed: 'Border' });
  expect((await inBrowser()).rows).toEqual(priced(inBed('Border')));
  isDown = true;
  await expectFailure(inBrowser(), 'site_unavailable');
});

test("a recording's frame and pierce/ selectors reach a closed shadow root, whose rows come through slots", async () => {
  const script = `customElements.define('plant-row', class extends HTMLElement { connectedCallback() {
      this.attachShadow({ mode: 'open' }).innerHTML = '<p><b><slot></slot></b> <i>$' + this.dataset.p + '</i></p>' } });
    const root = box.attachShadow({ mode: 'closed' });
    root.innerHTML = '${searchForm}<div id="rows"></div>';
    root.querySelector('form').onsubmit = (event) => { event.preventDefault();
      const word = root.querySelector('#q').value.toLowerCase();
      const rows = ${JSON.stringify(named().map(({ name, price }) => [btoa(encodeURIComponent(name)), price]))}
        .map(([name, price]) => [decodeURIComponent(atob(name)), price]).filter(([name]) => name.toLowerCase().includes(word));
      root.querySelector('#rows').innerHTML =
        rows.map(([name, price]) => '<plant-row data-p="' + price.toFixed(2) + '">' + name + '</plant-row>').join('') || 'No plants';
    }`;
  const built = await build(
    {
      '/': () => page(searchForm + frame('/app')),
      '/app': () => page(`<div id="box"></div><script>${script}</script>`),
    },
    {
      ...bySearch,
      steps: [change('pierce/#q', 'Giant'), click('pierce/form button')].map((step) => ({ ...step, frame: [1] })),
    },
  );
  expect(built.strategy).toBe('browser_script');
  await built.expectRows({ word: 'Sage' }, priced(named('Sage')));
});

test('a picture has the texts of frames and shadow roots where they are drawn', async () => {
  const card = '<p><template shadowrootmode="open"><span>$4</span> <slot></slot></template>Moss</p>';
  const site = await startSite({
    '/': () => `<body style="margin:0"><div style="height:300px">Stock</div>${frame('/rows')}`,
    '/rows': () => page(`<div style="height:1200px">Top</div>${card}`),
  });
  const opening = [{ op: 'goto', url: site.origin } as const];
  const { boxes } = await replayThen(
    opening,
    sharedEngine(),
    site.access,
    () => undefined,
    false,
    (tab) => takePicture(tab),
  );
  expect(boxes.map(({ text, y }) => [text, Math.floor(y / 100)])).toEqual([
    ['Stock', 0],
    ['Top', 3],
    ['$4', 15],
    ['Moss', 15],
  ]);
});

test('of the frames of other origins, a capture has the one that is asked with the input', async () => {
  const [rows, advert] = await Promise.all(['Giant Fern', 'Buy now'].map((text) => startSite({ '/': () => text })));
  const form = searchForm.replace('<form>', `<form action="${rows!.origin}/" target="rows">`);
  const site = await startSite({ '/': () => page(form + frame(advert!.origin) + '<iframe name="rows"></iframe>') });
  site.access.network.privateOrigins = [site.origin, rows!.origin, advert!.origin];
  const actions = parseRecording({ steps: [{ type: 'navigate', url: site.origin }, ...bySearch.steps!] });
  const { moments } = await replay(actions, sharedEngine(), site.access, () => undefined, false);
  expect(moments.at(-1)!.exchanges).toMatchObject([{ kind: 'frame', body: 'Giant Fern' }]);
  expect(textOf(bodyOf(pageOfMoment(moments.at(-1)!)))).toBe('Search Giant Fern');
});
