// Tools, watches and logins that fail, are switched off, renamed or deleted. Each test has a site and a tool of its own.
import { expect, it, onTestFinished } from 'vitest';
import { replay, Reply, startSite, toolAt } from '#engine/runtime/testing/site';
import { approveApp, endOf, EVENTUALLY, expectProblem, importTool } from '../fixtures/api.js';
import { callTool, connectMcp, toolNames } from '../fixtures/mcp.js';
import { page, stack, ui } from './shared.js';

const UUID = /[\da-f]{8}-[\da-f]{4}-/;
const BEDS = { Herbs: 'h', Ferns: 'f', Locked: 'l' };

let count = 0;

const read = async (path: string) => (await stack.api('GET', `/v1/${path}`)).body;
const link = (name: string | RegExp) => page.getByRole('link', { name, exact: true });
const alertWith = (text: string) => page.getByRole('alert').filter({ hasText: text });
const dialog = () => page.getByRole('dialog');

async function add(things: string, body: object): Promise<string> {
  const { status, body: made } = await stack.api('POST', `/v1/${things}`, body);
  expect(status, made.detail).toBe(201);
  onTestFinished(async () => void (await stack.api('DELETE', `/v1/${things}/${made.id}`)));
  return made.id;
}

async function choose(menu: string, item: string): Promise<void> {
  await ui.button(`More for ${menu}`).click();
  await page.getByRole('menuitem', { name: item }).click();
}

/** `fault.status` is what the site answers to everything. */
async function furnish({ hasLogin = false } = {}) {
  const fault: { status?: number } = {};
  const site = await startSite({
    '*': ({ query: { bed } }) => {
      const status = fault.status ?? (bed === BEDS.Locked ? 403 : undefined);
      return status ? new Reply(status, '', { 'retry-after': '60' }) : [{ id: bed === BEDS.Herbs ? 1 : 2 }];
    },
  });
  const recipe = replay(
    { op: 'lookup', input: 'bed', as: 'bed', choices: BEDS },
    { op: 'http', url: '{{site}}/plants', query: { bed: '{{vars.bed}}' } },
    { op: 'map', path: '$[*]', fields: { id: '$.id' } },
  );
  const inputSchema = { type: 'object', properties: { bed: { type: 'string' } }, required: ['bed'] };
  const definition = toolAt(site, recipe, { title: 'Plants', inputSchema, examples: [{ bed: 'Herbs' }] });
  const addLogin = (name: string) => add('logins', { name, url: site.origin, headers: { 'x-token': `of-${name}` } });
  const login = hasLogin ? await addLogin('Gardener') : undefined;
  const file = { format: 1, droplet: `garden${++count}`, name: 'plants', tool: definition };
  const tool = await importTool(stack, file, login && `?login=${login}`);
  onTestFinished(async () => void (await stack.api('DELETE', `/v1/tools/${tool}`)));

  const call = (bed = 'Herbs', as?: { key: string }) =>
    stack.api('POST', `/v1/tools/${tool}/run`, { input: { bed } }, as);
  const watch = async (bed: string) => {
    const id = await add('watches', { tool, input: { bed }, every: '1d' });
    await expect.poll(async () => (await read(`watches/${id}`)).lastRun, EVENTUALLY).toBeDefined();
    return id;
  };
  return { site, fault, tool, file, login, addLogin, call, watch };
}

export function upkeep(): void {
  it("offers the site's choices, and remembers the input", async () => {
    const { tool } = await furnish();
    await ui.visit(`/tools/${tool}`);
    await page.getByLabel('Bed').selectOption('Ferns');
    expect(await page.getByLabel('Bed').locator('option').allTextContents()).toEqual(['', ...Object.keys(BEDS)]);
    await page.reload();
    await ui.button('Run').click();
    expect(await ui.rowsOf('Result')).toEqual([['2']]);
  });

  it("gives an error's cause in plain words, and a button for the next step", async () => {
    const { tool, site, fault } = await furnish();
    fault.status = 503;
    await ui.visit(`/tools/${tool}`);
    await ui.button('Run').click();
    const failure = alertWith('The call failed');
    expect(await failure.innerText()).toContain(
      `The site is down, or did not answer properly.\n${site.origin}/plants answered 503`,
    );
    expect(await link('Look at the site').getAttribute('href')).toBe(site.origin);
    await ui.audit();
    fault.status = undefined;
    await ui.button('Try again').click();
    expect(await ui.rowsOf('Result')).toEqual([['1']]);

    await page.getByLabel('Bed').selectOption('Locked');
    await ui.button('Run').click();
    await alertWith('The site denies access (403) for this input').waitFor();
    expect((await read(`jobs?tool=${tool}`)).items).toEqual([]);
    await link('Choose a login').click();
    await dialog().getByLabel('Sign in as').waitFor();
    await page.keyboard.press('Escape');

    await stack.api('PUT', `/v1/tools/${tool}/pin`);
    fault.status = 405;
    await ui.button('Run').click();
    await ui.button('Unpin and heal it', failure).waitFor();
    await alertWith('The failed call below has the cause').waitFor();
    expect(await ui.button('Unpin and heal it').count()).toBe(1);
    expect(await failure.innerText()).not.toMatch(/steps\[|\/v1\/|changed/i);
    await failure.getByRole('link', { name: 'My tool is wrong' }).click();
    await page.getByRole('heading', { level: 1, name: 'My tool is wrong' }).waitFor();
    await page.getByRole('heading', { level: 2 }).first().waitFor();
    await ui.audit();
    expectProblem(await stack.api('GET', '/v1/docs/..%2FREADME'), 404, 'not_found');
  });

  it('puts a failing tool and watch first, and finds failed runs among all', async () => {
    const { tool, fault, call, watch } = await furnish();
    const [herbs] = await Promise.all([watch('Herbs'), watch('Ferns')]);
    const failures = async () => (await read('failures')).items.filter((each: { tool: string }) => each.tool === tool);
    await call('No such bed');
    expect(await failures()).toEqual([]);
    fault.status = 503;
    await stack.api('POST', `/v1/watches/${herbs}/run`);
    await expect.poll(async () => (await read(`watches/${herbs}`)).failures, EVENTUALLY).toBe(1);

    await ui.visit('/overview');
    await link('The last call of “Plants” failed').waitFor();
    await ui.audit();
    await link('The watch “Plants: Herbs” is failing').click();
    await alertWith('The last run failed').waitFor();
    fault.status = undefined;
    await ui.button('Try again').click();
    const findings = async () => (await ui.rowsOf('Runs')).map((cells) => cells[2]);
    await expect
      .poll(findings, EVENTUALLY)
      .toEqual(['No change', expect.stringContaining('503'), 'Noted how things are']);
    await ui.audit();
    expect((await read(`watches/${herbs}/runs?status=failed`)).items).toMatchObject([{ outcome: 'failed' }]);
    expect(await failures()).toEqual([]);
    await link('Watches').last().click();
    await link('Plants: Ferns').waitFor();

    await Promise.all(Array.from({ length: 21 }, () => call()));
    await ui.visit(`/tools/${tool}/activity`);
    await page.getByRole('radiogroup', { name: 'Which runs' }).getByText('Failed').click();
    await expect
      .poll(async () => (await ui.rowsOf('Runs')).map((cells) => cells[1]), EVENTUALLY)
      .toEqual(['Failed', 'Failed']);
  });

  it('switches one tool off, for every way in and for its watches', async () => {
    const { tool, file, site, call, watch } = await furnish();
    const other = await importTool(stack, { ...file, name: 'other', tool: { ...file.tool, title: 'Other plants' } });
    onTestFinished(async () => void (await stack.api('DELETE', `/v1/tools/${other}`)));
    const [id, app] = await Promise.all([watch('Herbs'), approveApp(stack, 'droplets')]);
    const client = await connectMcp(stack.url, app);
    await ui.visit(`/tools/${tool}`);
    await page.getByRole('switch', { name: 'On', exact: true }).press('Space');
    await alertWith('This tool is switched off').waitFor();
    await ui.audit();

    const visits = site.visits.length;
    expectProblem(await call(), 404, 'unknown_tool', /switched off/);
    expect((await callTool(client, tool, { bed: 'Herbs' })).text).toContain('switched off');
    expect(await toolNames(client, `droplet_${file.droplet}_`)).toEqual(['other']);
    expect((await stack.api('GET', '/v1/tools?all=true', undefined, app)).body.items).not.toContainEqual(
      expect.objectContaining({ name: tool }),
    );
    expectProblem(await stack.api('PATCH', `/v1/tools/${tool}`, { enabled: true }, app), 403, 'forbidden');
    await stack.api('POST', `/v1/watches/${id}/run`);
    await expect.poll(async () => (await read(`watches/${id}`)).failures, EVENTUALLY).toBe(1);
    expect(site.visits).toHaveLength(visits);

    await ui.visit(`/watches/${id}`);
    await ui.button('Switch the tool on', alertWith('This watch cannot run')).click();
    await expect.poll(async () => (await call()).status, EVENTUALLY).toBe(200);
  });

  it('renames a tool at once and everywhere, while its site is down', async () => {
    const { tool, site, watch } = await furnish();
    await watch('Herbs');
    site.close();
    await ui.visit(`/tools/${tool}`);
    await choose('this tool', 'Rename or describe…');
    await page.getByLabel('Title').fill('Seedlings');
    await ui.button('Save').click();
    await page.getByRole('heading', { name: 'Seedlings' }).waitFor();
    for (const path of ['/overview', '/jobs', '/store', '/tools']) {
      await ui.visit(path);
      await link('Seedlings').first().waitFor();
    }
    await ui.audit();
    await ui.visit('/watches');
    await link('Seedlings: Herbs').waitFor();
  });

  it('names what depends on a login or a tool before deleting it, and shows that truly afterwards', async () => {
    const { tool, site, login, addLogin, watch } = await furnish({ hasLogin: true });
    const { host } = new URL(site.origin);
    const id = await watch('Herbs');
    await add('clients', { name: 'Helper', grants: ['droplets'], logins: [login] });
    for (const username of ['ines', 'otto']) await add('logins', { url: site.origin, username, password: 'a-word' });
    for (const name of ['Audit log', 'Logins']) {
      await page.getByRole('navigation').getByRole('link', { name }).click();
      await page.getByRole('heading', { level: 1, name }).waitFor();
      await Promise.all([ui.sees(`ines (${host})`), ui.sees(`otto (${host})`)]);
    }
    await choose(`Gardener (${host})`, 'Delete…');
    await expect
      .poll(() => dialog().getByRole('listitem').allTextContents(), EVENTUALLY)
      .toEqual([/tool “Plants”/, /watch “Plants: Herbs”/, /app “Helper”/].map((line) => expect.stringMatching(line)));
    await ui.audit();
    await ui.button('Delete', dialog()).click();
    await dialog().waitFor({ state: 'detached' });
    expect(await read(`tools/${tool}`)).toMatchObject({ health: 'degraded' });
    expect(await read(`watches/${id}`)).toMatchObject({ status: 'failing', obstacle: { code: 'signed_out' } });

    const spare = await addLogin('Spare');
    await ui.visit(`/tools/${tool}`);
    expect(await alertWith('The login has been deleted.').innerText()).not.toMatch(UUID);
    await link('Choose a login').click();
    await dialog().getByLabel('Sign in as').selectOption(spare);
    await ui.audit();
    await ui.button('Use this login').click();
    await page.waitForURL(/\/jobs\//);
    const job = await endOf(stack, page.url().split('/').at(-1)!);
    expect(job.status, job.error?.detail).toBe('succeeded');
    expect(await read(`tools/${tool}`)).toMatchObject({ health: 'healthy', login: spare });
    expect(await read(`watches/${id}`)).toMatchObject({ status: 'active' });

    await ui.visit(`/tools/${tool}`);
    await choose('this tool', 'Delete…');
    await dialog().getByText('The watch “Plants: Herbs” can no longer run.').waitFor();
    await ui.button('Delete', dialog()).click();
    await page.getByRole('heading', { name: 'Tools', exact: true }).waitFor();
    await ui.visit(`/watches/${id}`);
    await ui.button('Delete the watch', alertWith('Its tool has been deleted.')).waitFor();
    await ui.sees('Stopped');
    await ui.audit();
  });
}
