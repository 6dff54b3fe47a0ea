import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startSite } from '#engine/runtime/testing/site';
import { endOf, expectProblem, importTool } from '../fixtures/api.js';
import { plantsToolFile, startReceiver, startWatch, until } from '../fixtures/watching.js';
import { runCli } from '../support/cli.js';
import type { TestStack } from '../support/stack.js';

const [PLANTS, TWICE] = ['droplet_beds_plants', 'droplet_beds_twice'];
const PATH = 'droplets/beds/tools/plants.json';

/** One instance of a site, whose rows have links to it. */
async function startBeds(prefix: string, names: string[]) {
  const state = { list: 'plants' };
  const { origin } = await startSite({
    [`${prefix}/`]: () => `<form><input name="q" type="search"></form><ul></ul><script>
      fetch('plants?page=0&q=' + (new URLSearchParams(location.search).get('q') ?? 'none')).then((r) => r.json()).then((body) => {
        const item = ({ name, link }) => '<li><a href="' + link + '">' + name + '</a></li>';
        document.querySelector('ul').innerHTML = body.${state.list}.map(item).join('');
      })</script>`,
    [`${prefix}/plants`]: ({ query }) => ({
      [state.list]: rows.filter(({ name }) => name.includes(query.q!)),
      more: false,
    }),
  });
  const rows: { name: string; link: string }[] = names.map((name) => ({ name, link: `${origin}${prefix}/p/${name}` }));
  return Object.assign(state, { origin, address: origin + prefix, rows });
}

export function folder(stackOf: () => TestStack): void {
  const api: TestStack['api'] = (...request) => stackOf().api(...request);
  const cli = (...args: string[]) =>
    runCli(args, { ...process.env, TOOLDROP_URL: stackOf().url, TOOLDROP_API_KEY: stackOf().key });
  const exported = async () => {
    const { files } = (await api('POST', '/v1/folder/export', {})).body;
    return JSON.stringify(Object.entries(files).filter(([path]) => path.startsWith('droplets/beds/')));
  };
  const actionsFor = async (order: object) =>
    (await api('POST', '/v1/folder/plan', order)).body.steps.map(({ action }: { action: string }) => action);
  const rows = async () => (await api('POST', `/v1/tools/${PLANTS}/run`, { input: { q: 'a' } })).body;

  it('moves to another address whole or not at all, and keeps what has changed there', async () => {
    const [test, live] = await Promise.all([
      startBeds('', ['Hosta', 'Flax']),
      startBeds('/garden', ['Sage', 'Dahlia', 'Mallow']),
    ]);
    const file = { ...plantsToolFile(test.origin, { name: 'string', link: 'string' }), droplet: 'beds' };
    Object.assign(file.tool, { examples: [{ q: 'a' }], corrections: [{ input: { q: 'a' }, rows: [test.rows[0]] }] });
    await importTool(stackOf(), file);
    const chain = [{ tool: PLANTS }, { tool: PLANTS, input: { q: '{{row.name}}' }, fields: { again: 'link' } }];
    expect((await api('POST', '/v1/chains', { name: 'twice', chain })).status).toBe(201);
    const { url } = await startReceiver();
    const where = [{ field: 'link', is: 'containing', value: `${test.origin}/p/` }];
    const watch = await startWatch(stackOf(), { tool: PLANTS, input: { q: 'a' }, where, webhook: `${url}/s3cret` });

    const dir = mkdtempSync(join(tmpdir(), 'tooldrop-folder-'));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    expect((await cli('export', dir)).stdout).toContain(PATH);
    const first = await exported();
    expect(first).not.toMatch(/s3cret|whsec/);
    // The stack has other tests' tools too.
    const files = Object.fromEntries(JSON.parse(first));
    for (const path of Object.keys((await api('POST', '/v1/folder/export', {})).body.files))
      if (!(path in files) && path !== 'sites.json') rmSync(join(dir, path));
    files['sites.json'] = JSON.parse(readFileSync(join(dir, 'sites.json'), 'utf8'));
    await watch.api('DELETE');
    await api('DELETE', `/v1/tools/${TWICE}`);

    const apply = (address: string) =>
      cli('apply', dir, '--site', `beds=${address}`, '--webhook', `beds/plants=${url}`);
    const order = { files, sites: { beds: live.address }, webhooks: { 'beds/plants': url } };
    expectProblem(await api('POST', '/v1/folder/apply', order), 409, 'conflict', /has not passed a trial/);
    expect(await apply(live.origin)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/failed +droplet_beds_plants/),
    });
    expect(await rows()).toMatchObject({ result: test.rows, meta: { version: 1 } });
    expect((await api('GET', `/v1/tools/${TWICE}`)).status).toBe(404);
    expect(JSON.stringify((await api('GET', '/v1/sites')).body)).not.toContain(`"${live.origin}"`);

    expect(await apply(live.address)).toMatchObject({ code: 0, stdout: expect.stringContaining('whsec_') });
    expect(await rows()).toMatchObject({ result: live.rows, meta: { version: 2 } });
    expect((await api('POST', `/v1/tools/${TWICE}/run`, { input: { q: 'Sage' } })).body.result).toHaveLength(1);
    const [made] = (await api('GET', `/v1/watches?tool=${PLANTS}`)).body.items;
    expect(made.where[0].value).toBe(`${live.address}/p/`);
    expect(await exported()).toBe(first);
    expect(await actionsFor({ files })).toEqual(['same', 'same', 'same', 'same']);

    // A watch runs by itself once it is made or resumed. A run that met the changed site below would start a heal.
    const hasRun = (times: number) =>
      until(async () => expect((await api('GET', `/v1/watches/${made.id}/runs`)).body.items).toHaveLength(times));
    await hasRun(1);
    const watchPath = 'droplets/beds/watches/plants.json';
    const paused = { ...files, [watchPath]: { ...files[watchPath], crossing: true, paused: true } };
    for (const each of [paused, files]) {
      expect(await actionsFor({ files: each })).toEqual(['same', 'same', 'same', 'change']);
      await api('POST', '/v1/folder/apply', { files: each });
      expect(JSON.parse(await exported()).at(-1)).toEqual([watchPath, each[watchPath]]);
    }
    expect((await api('GET', `/v1/watches/${made.id}`)).body.webhook).toBe(url);
    await hasRun(2);

    live.list = 'items';
    expect((await cli('apply', dir, '--check')).code).toBe(1);
    expect((await api('GET', `/v1/jobs?tool=${PLANTS}&kind=heal`)).body.items).toEqual([]);
    const heal = await endOf(stackOf(), (await api('POST', `/v1/tools/${PLANTS}/heal`, {})).body.id);
    expect(heal.status, heal.error?.detail).toBe('succeeded');
    const checked = await cli('apply', dir, '--check');
    expect(checked).toMatchObject({
      code: 5,
      stdout: expect.stringContaining('"$.items[*]"'),
    });
    const healed = Object.fromEntries(JSON.parse(await exported()))[PATH];
    expect(JSON.stringify(healed)).not.toMatch(new RegExp(`garden|${live.origin}`));
    expect((await api('POST', '/v1/folder/apply', { files })).status).toBe(200);
    files[PATH].tool.title = 'Beds';
    expectProblem(await api('POST', '/v1/folder/apply', { files }), 409, 'conflict', /plants.json: It differs here/);
    expect(await rows()).toMatchObject({ result: live.rows, meta: { version: 3 } });

    // As an editor on Windows saves it.
    const merged = JSON.stringify({ tool: { ...healed.tool, title: 'Beds' } }, null, 2);
    writeFileSync(join(dir, PATH), `\ufeff${merged.replaceAll('\n', '\r\n')}`);
    rmSync(join(dir, 'droplets/beds/watches'), { recursive: true });
    expect((await cli('apply', dir, '--prune')).code).toBe(0);
    expect((await api('GET', `/v1/tools/${PLANTS}`)).body).toMatchObject({ title: 'Beds', version: 4 });
    expect((await api('GET', `/v1/watches/${made.id}`)).status).toBe(404);
  });
}
