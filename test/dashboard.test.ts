// One stack and one browser, used as a newcomer would. Each test goes on from the one before.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Locator } from 'playwright-core';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { DEMO_ACCOUNT, type DemoShop, listOrdersBuild, orderRows, startDemoShop } from '#demo-shop';
import { approveApp, EVENTUALLY, expectProblem, importTool } from './fixtures/api.js';
import { boardToolFile, startBoard } from './fixtures/board.js';
import { type Dashboard, openDashboard } from './fixtures/dashboard.js';
import { sailingsBy, startHarbour } from './fixtures/harbour.js';
import { readEverything } from './fixtures/leaks.js';
import { writeModule } from './fixtures/modules.js';
import { startTestStack, type TestStack } from './support/stack.js';

const TOOL = 'droplet_shop_orders';
const MARKUP = '<img src=x onerror=alert(1)><b>Bold</b>';
const FORMULA = '=HYPERLINK("http://shop.invalid","Pay here")';

let stack: TestStack;
let shop: DemoShop;
let ui: Dashboard;
let page: Dashboard['page'];

const cellsOf = (rows: object[]) => rows.map((row) => Object.values(row).map(String));
const sessionToken = () => page.evaluate(() => localStorage.getItem('tooldrop-session'));
const statusWith = async (key: string | null) => (await stack.api('GET', '/v1/settings', undefined, { key })).status;
const jobOfKind = async (kind: string) => (await stack.api('GET', `/v1/jobs?kind=${kind}&tool=${TOOL}`)).body.items[0];

/** Two clicks before the page can draw anything. */
const clickTwiceAtOnce = (button: Locator) => button.evaluate((it: HTMLElement) => [it.click(), it.click()]);

async function runWith(status: string) {
  await page.getByLabel('Status').fill(status);
  await ui.button('Run').click();
}

async function downloaded(format: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), ui.button(`Download ${format}`).click()]);
  return readFileSync(await download.path(), 'utf8');
}

beforeAll(async () => {
  [stack, shop] = await Promise.all([startTestStack(), startDemoShop()]);
  ui = await openDashboard(stack.url);
  page = ui.page;
});
afterEach(() => expect(ui.faults.splice(0)).toEqual([]));
afterAll(async () => {
  await ui?.close();
  await Promise.all([stack?.stop(), shop?.close()]);
});

describe('signing in', () => {
  it('serves the page to anyone, under a policy that allows nothing inline', async () => {
    const { status, headers } = await stack.api('GET', '/', undefined, { key: null });
    expect(status).toBe(200);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
    expectProblem(await stack.api('GET', '/assets/missing.js'), 404, 'not_found');
  });

  it('takes the key from the keyboard, keeps a session in its place, and ends that on signing out', async () => {
    await ui.visit('/');
    await page.getByLabel('Operator’s key').fill('not-the-key');
    await page.keyboard.press('Enter');
    await ui.sees('That is not the operator’s key.');
    await ui.audit();
    await page.getByLabel('Operator’s key').fill(stack.key);
    await page.keyboard.press('Enter');
    await ui.sees('Welcome to toolDrop');

    const token = await sessionToken();
    expect(JSON.stringify(await page.context().storageState())).not.toContain(stack.key);
    expect(await statusWith(token)).toBe(200);
    expectProblem(await stack.api('POST', '/mcp', {}, { key: token }), 403, 'forbidden');
    await ui.button('Sign out').click();
    await ui.button('Sign in').waitFor();
    expect(await statusWith(token)).toBe(401);
  });

  it('opens a link once, and holds no key in it', async () => {
    const { url } = (await stack.api('POST', '/v1/sign-in-links')).body;
    const token = url.split('/').at(-1);
    expect(url).toBe(`${stack.url}/#/sign-in/${token}`);
    expect(await statusWith(token)).toBe(401);

    await page.goto(url);
    await ui.sees('Welcome to toolDrop');
    expect(page.url()).toBe(`${stack.url}/#/start`);
    expectProblem(await stack.api('POST', '/v1/sign-in-links/redeem', undefined, { key: token }), 401, 'unauthorized');
    const placesOf = await readEverything(stack);
    for (const secret of [stack.key, token, await sessionToken()]) expect(placesOf(secret)).toEqual([]);
  });
});

describe('the first run', () => {
  it('builds a tool from a dropped recording and pasted rows, and shows how', async () => {
    const { url, task, recording, sample } = listOrdersBuild(shop.origin);
    for (const section of [/^Example inputs/, /^Sample rows/, /^Show the way/, /^Login and names/]) {
      await ui.button(section).click();
    }
    const dataTransfer = await page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], 'orders.json'));
      return transfer;
    }, JSON.stringify(recording));
    await page.locator('.drop-zone').dispatchEvent('drop', { dataTransfer });
    await ui.sees('orders.json');
    expect(await page.getByLabel('Where does the task start?').inputValue()).toBe(url);

    await page.getByLabel('What should the tool do?').fill(task);
    await page.getByLabel('Name of input 1').fill('status');
    await page.getByLabel('Value of input 1').fill('open');
    const lines = [Object.keys(sample[0]!), ...cellsOf(sample)].map((cells) => cells.join('\t'));
    await page.getByLabel('Two or three rows').fill(lines.join('\n'));
    expect(await ui.rowsOf('The sample')).toEqual(cellsOf(sample));
    await page.getByLabel('Droplet').fill('shop');
    await page.getByLabel('Tool’s name').fill('orders');
    await ui.audit();

    await ui.button('Build the tool').click();
    await ui.sees('Your tool is ready.');
    await ui.sees('Passed every check');
    const picture = page.getByRole('img', { name: 'The site in toolDrop’s browser' });
    await expect
      .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth), EVENTUALLY)
      .toBeGreaterThan(0);
    await ui.audit();
  });

  it('runs it with another input, and says why a bad one is refused', async () => {
    await ui.button('Next: try it').click();
    await runWith('lost');
    await page.getByRole('alert').getByText('lost').waitFor();
    await runWith('cancelled');
    expect(await ui.rowsOf('Result')).toEqual(cellsOf(orderRows(shop.orders, 'cancelled')));
  });

  it('turns MCP on, gives a configuration that works, and notices the first call', async () => {
    await ui.button('Next: connect an app').click();
    await page.getByText('Cursor').click();
    await clickTwiceAtOnce(ui.button('Turn on MCP and approve the app'));
    const configuration = await page.getByRole('group', { name: 'Configuration' }).textContent();
    const { url, headers } = JSON.parse(configuration!).mcpServers.tooldrop;
    await ui.audit();

    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
    onTestFinished(() => client.close());
    const { structuredContent } = await client.callTool({ name: TOOL, arguments: { status: 'open' } });
    expect(structuredContent).toMatchObject({ result: orderRows(shop.orders, 'open') });
    await ui.sees('Cursor has called your tool.');
    expect((await stack.api('GET', '/v1/clients')).body.items).toHaveLength(1);
  });
});

it("keeps a site's markup and formulas as text, in the page and in CSV", async () => {
  const [first, second] = shop.orders.filter(({ status }) => status === 'cancelled');
  [first!.customer, second!.customer] = [MARKUP, FORMULA];
  await ui.visit(`/tools/${TOOL}`);
  await runWith('cancelled');
  expect((await ui.rowsOf('Result')).slice(0, 2).map((cells) => cells[1])).toEqual([MARKUP, FORMULA]);
  expect(await page.locator('main').locator('img, b').count()).toBe(0);

  const csv = await downloaded('CSV');
  expect(csv).toContain(MARKUP);
  expect(csv).toContain(`"'${FORMULA.replaceAll('"', '""')}"`);
  expect(JSON.parse(await downloaded('JSON'))).toEqual(orderRows(shop.orders, 'cancelled'));
  await ui.audit();
});

it('watches the tool, and shows a change row by row', async () => {
  await ui.button('Watch').click();
  await page.getByRole('dialog').getByLabel('Status').fill('open');
  await ui.audit();
  await clickTwiceAtOnce(ui.button('Start watching'));
  await ui.sees(/just now, \d+ rows/);
  expect((await stack.api('GET', '/v1/watches')).body.items).toHaveLength(1);

  const [changed, gone] = shop.orders.filter(({ status }) => status === 'open');
  const before = changed!.customer;
  [changed!.customer, gone!.status] = [MARKUP, 'shipped'];
  await ui.button('Run now').click();
  expect((await ui.rowsOf('Change 1')).map((cells) => cells.slice(0, 3))).toEqual([
    ['Changed', changed!.id, `${before} ${MARKUP}`],
    ['Removed', gone!.id, gone!.customer],
  ]);
  const link = await page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href');
  const schedule = await fetch(link!.replace('/namespaces/', '/api/v1/namespaces/'));
  expect(schedule.status).toBe(200);
  await ui.audit();
  await ui.button('More for this watch').click();
  await page.getByRole('menuitem', { name: 'Pause' }).click();
  await ui.button('Resume').waitFor();
});

it('edits the watch: a cron, a condition and a first webhook', async () => {
  await ui.button('More for this watch').click();
  await page.getByRole('menuitem', { name: 'Edit…' }).click();
  await page.getByLabel('How often').selectOption('cron');
  await page.getByLabel('Cron expression').fill('0 9 * * 1-5');
  await page.getByLabel('Time zone').fill('Europe/Berlin');
  await ui.button('Only rows where…').click();
  await page.getByLabel('Field of condition 1').selectOption('total');
  await page.getByLabel('Test of condition 1').selectOption('above');
  await page.getByLabel('Value of condition 1').fill('100');
  await page.getByLabel('Removed rows').uncheck();
  await page.getByRole('dialog').getByLabel('Webhook').fill(`${shop.origin}/hook`);
  await ui.audit();
  await ui.button('Save').click();
  await ui.sees(/whsec_/);
  await page.keyboard.press('Escape');
  expect((await stack.api('GET', '/v1/watches')).body.items).toMatchObject([
    {
      input: { status: 'open' },
      cron: '0 9 * * 1-5',
      timeZone: 'Europe/Berlin',
      where: [{ field: 'total', is: 'above', value: 100 }],
      only: ['created', 'updated'],
      webhook: `${shop.origin}/hook`,
    },
  ]);
});

it('heals after a redesign, shows the diff and rolls back', async () => {
  shop.design = 'redesigned';
  await ui.visit(`/tools/${TOOL}`);
  await runWith('cancelled');
  await page
    .getByRole('link', { name: /^(Follow the heal|See what changed)$/ })
    .first()
    .waitFor();
  expect(await ui.rowsOf('Result')).toEqual(cellsOf(orderRows(shop.orders, 'cancelled')));

  await ui.visit(`/jobs/${(await jobOfKind('heal')).id}`);
  expect(await page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href')).toContain('/workflows/heal');
  await page.getByRole('link', { name: 'See what changed' }).click();
  await page
    .locator('tr', { has: page.locator('del', { hasText: '/api/orders' }) })
    .getByText('/api/v2/purchases')
    .waitFor();
  await ui.audit();

  shop.design = 'classic';
  await ui.button('Roll back to version 1').click();
  await ui.button('Roll back', page.getByRole('dialog')).click();
  await ui.sees(`${TOOL} · version 3`);
  expect((await stack.api('GET', `/v1/tools/${TOOL}`)).body).toMatchObject({ version: 3, isPinned: true });
});

it("charts the calls, and shows a run's steps", async () => {
  const { body: runs } = await stack.api('GET', `/v1/runs?tool=${TOOL}`);
  const times = runs.items.flatMap((run: { error?: object; durationMs: number }) => (run.error ? [] : run.durationMs));
  times.sort((a: number, b: number) => a - b);
  const { body } = await stack.api('GET', `/v1/statistics?tool=${TOOL}&period=hour`);
  const figures = {
    calls: runs.items.length,
    errors: 1,
    p50Ms: times[Math.ceil(times.length / 2) - 1],
    p95Ms: times.at(-1),
  };
  expect(body).toMatchObject(figures);
  expect(body.steps.reduce((sum: number, { calls }: { calls: number }) => sum + calls, 0)).toBe(figures.calls);
  expect(JSON.stringify(runs.items.map(({ steps }: { steps: object }) => steps))).not.toContain('cancelled');
  expectProblem(await stack.api('GET', '/v1/statistics?period=year'), 422, 'invalid_input', /period/);

  await page.getByRole('tab', { name: 'Activity' }).click();
  await page.getByRole('img', { name: `Calls over the last day: ${figures.calls}, of which 1 failed` }).waitFor();
  await ui.audit();
  await ui.button(`Steps of run ${runs.items[0].id}`).click();
  const failed = page.getByRole('listitem').filter({ has: page.getByLabel('Failed') });
  await failed.getByText('/api/orders').first().waitFor();
  await ui.sees('Browser fallback');
  await ui.audit();
  await page.keyboard.press('Escape');
  await page.locator(`[aria-label="Steps of run ${runs.items[0].id}"]:focus`).waitFor();
});

it("previews an app's write, and sends it once it is approved and not when it is denied", async () => {
  const board = await startBoard();
  onTestFinished(board.close);
  const tool = await importTool(stack, boardToolFile(board.origin, 'write'));
  const app = await approveApp(stack, 'droplets');
  for (const text of [MARKUP, 'Spam']) await stack.api('POST', `/v1/tools/${tool}/run`, { input: { text } }, app);

  await ui.visit('/approvals');
  const cardOf = (text: string) => page.locator('section', { hasText: text });
  expect(await cardOf(MARKUP).getByRole('group', { name: 'The request' }).textContent()).toContain(
    `POST ${board.origin}/messages`,
  );
  await ui.audit();
  expect(board.writesOf('')).toEqual([]);
  // The second click is slow: it comes once the next call has moved under the pointer.
  const wasHeld = page.evaluate(
    () =>
      new Promise((resolve) => {
        new MutationObserver(() => {
          const buttons = [...document.querySelectorAll('button')].filter((it) => it.innerText === 'Approve and send');
          if (buttons.length === 1) resolve(buttons[0]!.matches(':disabled'));
        }).observe(document.body, { childList: true, subtree: true });
      }),
  );
  await ui.button('Approve and send', cardOf(MARKUP)).dblclick();
  expect(await wasHeld).toBe(true);
  await ui.button('Deny', cardOf('Spam')).click({ trial: true });
  await ui.button('Approve and send', cardOf('Spam')).dispatchEvent('click', { detail: 2 });
  await ui.button('Deny', cardOf('Spam')).click();
  await ui.sees('Nothing is waiting');
  expect(board.writesOf('').map(({ body }) => JSON.parse(body))).toEqual([{ text: MARKUP }]);

  // The form must not promise a preview of a call that would be sent at once.
  await stack.api('POST', '/v1/standing-approvals', { tool });
  await ui.visit(`/tools/${tool}`);
  await ui.button('Send').waitFor();
  await ui.sees('the call is sent at once');
});

it('approves an app that asks, with the grants that are ticked', async () => {
  const asking = { name: MARKUP, grants: ['droplets', 'delete', 'build'] };
  const { id, token } = (await stack.api('POST', '/v1/client-requests', asking, { key: null })).body;
  await ui.visit('/settings/mcp');
  const grants = page.getByRole('group', { name: `What ${MARKUP} may do` });
  await grants.getByLabel('Delete and clear items').check();
  await ui.audit();
  await ui.button('Approve app').click();
  await page.getByRole('heading', { name: MARKUP, exact: true }).waitFor();
  const { body: app } = await stack.api('POST', `/v1/client-requests/${id}/key`, undefined, { key: token });
  expect(app.grants).toEqual(['droplets', 'delete']);

  const toolsStatus = async () => (await stack.api('GET', '/v1/tools', undefined, app)).status;
  expect(await toolsStatus()).toBe(200);
  await ui.button('Approve app').waitFor({ state: 'detached' });
  await grants.getByLabel('Browse and manage droplets').click();
  await expect.poll(toolsStatus, EVENTUALLY).toBe(403);
});

it("shows a job's screenshot to no other app, not even one that may follow the heal", async () => {
  const app = await approveApp(stack, 'droplets', 'build');
  const heal = `/v1/jobs/${(await jobOfKind('heal')).id}`;
  expect((await stack.api('GET', heal, undefined, app)).status).toBe(200);
  for (const job of [heal, `/v1/jobs/${(await jobOfKind('build')).id}`]) {
    expectProblem(await stack.api('GET', `${job}/screenshot`, undefined, app), 404, 'not_found');
  }
});

it("takes the answer to a build's question in place", async () => {
  const harbour = await startHarbour();
  onTestFinished(harbour.close);
  await ui.visit(`/jobs/${(await stack.api('POST', '/v1/builds', harbour.build('sailings'))).body.id}`);
  await page.getByRole('radio', { name: 'Time in' }).check();
  await ui.audit();
  await ui.button('Answer').click();
  expect(await ui.rowsOf('First rows')).toEqual(cellsOf(sailingsBy('docked')));
});

it('asks before a build replaces a tool', async () => {
  const harbour = await startHarbour();
  onTestFinished(harbour.close);
  await ui.visit('/build');
  await page.getByLabel('Where does the task start?').fill(`${harbour.origin}/sailings`);
  await page.getByLabel('What should the tool do?').fill('List the sailings.');
  await ui.button(/^Login and names/).click();
  await page.getByLabel('Droplet').fill('harbour');
  await page.getByLabel('Tool’s name').fill('sailings');
  await ui.button('Build the tool').click();
  await ui.sees('A tool named droplet_harbour_sailings exists');
  await ui.audit();
  await page.getByLabel('Replace that tool').check();
  await ui.button('Build the tool').click();
  await ui.sees('this build replaces version 1');
  const [job] = (await stack.api('GET', '/v1/jobs?tool=droplet_harbour_sailings')).body.items;
  await stack.api('DELETE', `/v1/jobs/${job.id}`);
});

it("keeps the secret of the notices' webhook on the page when it is saved again", async () => {
  await ui.visit('/settings/notices');
  for (const path of ['hook', 'other']) {
    await page.getByLabel('Send them to').fill(`${shop.origin}/${path}`);
    await ui.button('Save').dblclick();
    await page.locator(`input[value$="/${path}"]`).waitFor();
    await ui.button('Save').click({ trial: true });
    expect(await page.getByText(/whsec_/).count()).toBe(1);
  }
  await stack.api('DELETE', '/v1/webhook');
});

it('adds a login, and switches a droplet on', async () => {
  await ui.visit('/logins');
  await ui.button('Add a login').first().click();
  await page.getByLabel('Sign-in page').fill(`${shop.origin}/sign-in`);
  await page.getByLabel('User name').fill(DEMO_ACCOUNT.username);
  await page.locator('input[name="password"]').fill(DEMO_ACCOUNT.password);
  await ui.audit();
  await ui.button('Save').click();
  await ui.sees(`Password for ${shop.origin}`);

  await ui.visit('/store');
  await page.getByRole('switch', { name: 'World Clock' }).press('Space');
  await ui.sees('Running');
});

it('confirms what a restore has paused, and agrees to what a module asks', async () => {
  const app = (await stack.api('POST', '/v1/clients', { name: 'Restored', grants: ['droplets'] })).body;
  const login = (await stack.api('POST', '/v1/logins', { url: shop.origin, headers: { 'x-token': 'old' } })).body;
  const database = new pg.Client(stack.databaseUrl);
  await database.connect();
  onTestFinished(() => database.end());
  for (const [table, { id }] of Object.entries({ clients: app, logins: login })) {
    await database.query(`UPDATE ${table} SET is_paused = true WHERE id = $1`, [id]);
  }
  const read = async (path: string) => (await stack.api('GET', `/v1/${path}`)).body;
  for (const name of [/Restored.*is paused/, /login.*is paused/]) {
    await ui.visit('/overview');
    await page.getByRole('link', { name }).click();
    await page.getByRole('button', { name: /^Confirm / }).click();
    await page.getByText('Paused since the restore. Confirm').waitFor({ state: 'detached' });
  }
  expect([(await read(`clients/${app.id}`)).isPaused, (await read(`logins/${login.id}`)).status]).toEqual([
    false,
    'untested',
  ]);

  writeModule(join(stack.home, 'droplets'), 'asking', 'export default {};', { permissions: { programs: true } });
  await ui.visit('/store');
  await page.getByRole('switch', { name: 'asking' }).press('Space');
  await page.getByRole('listitem').filter({ hasText: 'run programs' }).waitFor();
  await ui.button('Agree and switch on').click();
  await expect.poll(async () => (await read('droplets/asking')).status, EVENTUALLY).toBe('running');
});

const OTHER_PAGES = [
  'overview',
  'tools',
  `tools/${TOOL}/call`,
  `tools/${TOOL}/recipe`,
  'build',
  'jobs',
  'watches',
  'logins',
  'store',
  'settings/model',
  'settings/notices',
  'settings/sites',
  'audit',
  'tools/droplet_no_such',
];

it.each(OTHER_PAGES)('passes axe and fits a phone at /%s', async (path) => {
  await ui.visit(`/${path}`);
  await page.getByRole('heading', { level: 1 }).or(page.getByRole('alert')).first().waitFor();
  await ui.audit();
});

it('has a menu on a narrow screen', async () => {
  const wide = page.viewportSize()!;
  await page.setViewportSize({ width: 360, height: 740 });
  await ui.button('Menu').click();
  await page.getByRole('dialog').getByRole('link', { name: 'Watches' }).click();
  await page.getByRole('heading', { name: 'Watches' }).waitFor();
  await page.getByRole('dialog').waitFor({ state: 'hidden' });
  await page.setViewportSize(wide);
});

it('remembers a chosen theme, and says when the API is away', async () => {
  await ui.button('Dark').click();
  await ui.visit('/tools');
  await page.reload();
  await page.locator('html[data-mantine-color-scheme="dark"] h1').waitFor();
  await stack.kill('api');
  await ui.sees('This page may be out of date');
});
