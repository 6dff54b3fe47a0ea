import { expect, test } from 'vitest';
import { startEngine, startSite, toolAt } from '../runtime/testing/site.js';
import { validateDraft } from './stages.js';
import { atBed, build, byBed } from './testing/building.js';
import { app, bedForm, each, inBed, page, priced, type Plant } from './testing/nursery.js';

test("a browser's recipe that misses rows which the page shows neither outvotes the site's data nor stays as its fallback", async () => {
  const load = `async (bed) => ({ rows: await (await fetch('/api?' + new URLSearchParams({ bed }))).json() })`;
  const { tool, site } = await build({ '/': () => app(load), '/api': ({ query }) => inBed(query.bed) }, atBed);
  const steps = tool.fallback!.steps.map((step) =>
    step.op === 'select' ? { ...step, rows: 'li:nth-child(-n+3)' } : step,
  );
  const blind = { ...tool, fallback: { ...tool.fallback!, steps } };

  const verdict = await validateDraft(
    { url: `${site.origin}/`, task: 'List the plants.', inputs: atBed.inputs, sample: atBed.sample },
    { candidates: [blind], unusedInputs: [{ bed: 'Pond' }], failedInputs: [], unmatchedInputs: [], rejections: [] },
    { engine: startEngine(), ...site.access, report: () => undefined },
  );
  expect(verdict).toMatchObject({ passed: true, tool: { recipe: tool.recipe, fallback: undefined } });
});

test("a browser's recipe is not published on its own word against a reading that the page bears out too", async () => {
  const draw = (bed: string) =>
    page(
      `${bedForm()}<ul>${each(inBed(bed), ({ name }) => `<li><b>${name}</b> <i>${bed === 'Pond' ? 'Wet ' : ''}${name}</i></li>`)}</ul>`,
    );
  const site = await startSite({ '/': ({ query }) => draw(query.bed!) });
  const address = { url: '{{site}}/', query: { bed: '{{input.bed}}' } };
  const reading = (name: string) => ({ op: 'select', rows: 'li', fields: { name } });
  const browser = { strategy: 'browser_script', steps: [{ op: 'goto', ...address }, { op: 'read' }, reading('i')] };
  const plain = { strategy: 'html_fetch', steps: [{ op: 'http', ...address }, reading('b')] };
  const schemas = {
    inputSchema: { type: 'object', properties: { bed: { type: 'string' } }, required: ['bed'] },
    outputSchema: { type: 'array', items: { type: 'object', properties: { name: { type: 'string' } } } },
  };
  const candidates = [toolAt(site, plain, { ...schemas, fallback: browser }), toolAt(site, browser, schemas)];
  const sample = inBed('Shade').map(({ name }) => ({ name }));
  const engine = startEngine();
  const verdictAfter = (answer: string) =>
    validateDraft(
      { url: `${site.origin}/`, task: 'List the plants.', inputs: byBed.inputs, sample: sample.slice(0, 2) },
      {
        candidates,
        unusedInputs: [{ bed: 'Pond' }],
        failedInputs: [{ bed: 'Pond' }],
        unmatchedInputs: [],
        rejections: [],
      },
      { engine, ...site.access, asker: { ask: async () => answer, recall: () => undefined }, report: () => undefined },
    );
  expect(await verdictAfter('none')).toMatchObject({ explanation: expect.stringContaining('the page fits both') });
  expect(await verdictAfter('browser')).toMatchObject({ passed: true, tool: { recipe: browser } });
});

test('a row in which a script has put a link inside a link is read as the browser has it', async () => {
  const script = `for (const row of document.querySelectorAll('a.plant')) if (row.textContent.includes('Rose')) {
    const tag = Object.assign(document.createElement('a'), { href: '#new', textContent: 'new' });
    row.firstChild.append(tag);
  }`;
  const draw = ({ id, name, price }: Plant) =>
    `<a class="plant" href="/${id}"><div></div><div class="name">${name}</div><div class="cost">$${price}</div></a>`;
  const site = await startSite({ '/': () => page(`${each(inBed('Shade'), draw)}<script>${script}</script>`) });
  const steps = [
    { op: 'goto', url: '{{site}}/' },
    { op: 'read' },
    { op: 'select', rows: 'a.plant', fields: { name: '.name' } },
  ];
  const { rows } = await startEngine().run({ strategy: 'browser_script', steps }, { ...site.access, input: {} });
  expect(rows).toEqual(inBed('Shade').map(({ name }) => ({ name })));
});

test("a badge beside a value raises no question where the site's data has the value without it", async () => {
  const script = `fetch('/stream' + location.search).then((answer) => answer.json()).then((rows) => {
    document.querySelector('ul').innerHTML = rows.map(({ name, price }, at) =>
      '<li><b>' + name + (at === 2 ? ' <span class="flag">Rare</span>' : '') + '</b> <i>$' + price + '</i></li>').join('');
  })`;
  const routes = {
    '/': () => page(`${bedForm()}<ul></ul><script>${script}</script>`),
    '/stream': ({ query }) => inBed(query.bed),
  };
  const { expectRows, tool } = await build(routes, atBed);
  await expectRows({ bed: 'Pond' }, priced(inBed('Pond')));
  expect(JSON.stringify(tool.fallback)).toContain('flag');
  expect(tool.fallback!.steps).toContainEqual({ op: 'read', awaits: '^/stream$' });
});
