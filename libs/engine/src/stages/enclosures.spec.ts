import { expect, test } from 'vitest';
import { expectFailure, Reply, type Visit } from '../runtime/testing/site.js';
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
