import { expect, test } from 'vitest';
import { selectAll, textOf } from '#recipes';
import { pageOf as pageOfMoment } from '../capture/pages.js';
import { parseRecording } from '../capture/recording.js';
import { replay, replayThen } from '../capture/replay.js';
import { bodyOf } from '../page/dom.js';
import { takePicture } from '../picture/take.js';
import { expectFailure, Reply, sharedEngine, type Site, startSite, type Visit } from '../runtime/testing/site.js';
import { build, byBed, bySearch, change, click, expectEveryBed } from './testing/building.js';
import { bedForm, inBed, nextLink, page, pageOf, priced, searchForm, table } from './testing/nursery.js';

const frame = (address: string, more = '') => `<iframe src="${address}" width="900" height="500" ${more}></iframe>`;
const bedList = ({ query }: Visit) => {
  const rows = inBed(query.bed);
  return page(
    query.bed ? table(pageOf(rows, query.page)) + nextLink(query, Number(query.page || 1) * 5 < rows.length) : '',
  );
};

async function endOf({ origin, access }: Site, steps: object[]) {
  const actions = parseRecording({ steps: [{ type: 'navigate', url: origin }, ...steps] });
  return (await replay(actions, sharedEngine(), access, () => undefined, false)).moments.at(-1)!;
}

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

test("a recording's frame and pierce/ selectors reach a closed shadow root, whose text comes through a slot", async () => {
  const script = `const root = box.attachShadow({ mode: 'closed' });
    root.innerHTML = '${searchForm}<p></p>';
    root.querySelector('form').onsubmit = (event) => {
      event.preventDefault();
      root.querySelector('p').append(root.querySelector('#q').value);
      root.querySelector('p').attachShadow({ mode: 'open' }).innerHTML = '<b><slot></slot> Fern</b>';
    }`;
  const site = await startSite({
    '/': () => page(searchForm + frame('/app')),
    '/app': () => page(`<div id="box"></div><script>${script}</script>`),
  });
  // An advertisement came before the frame when this was recorded.
  const steps = [change('pierce/#q', 'Giant'), click('pierce/form button')].map((step) => ({ ...step, frame: [1] }));
  expect(textOf(selectAll('iframe #box p b', pageOfMoment(await endOf(site, steps)).html))).toBe('Giant Fern');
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
  const end = await endOf(site, bySearch.steps!);
  expect(end.exchanges).toMatchObject([{ kind: 'frame', body: 'Giant Fern' }]);
  expect(textOf(bodyOf(pageOfMoment(end)))).toBe('Search Giant Fern');
});
