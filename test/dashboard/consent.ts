import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { readSheet } from 'read-excel-file/node';
import { expect, it, onTestFinished } from 'vitest';
import { approveApp, EVENTUALLY, importTool } from '../fixtures/api.js';
import { boardLogin, boardToolFile, startBoard } from '../fixtures/board.js';
import { callTool, connectMcp, toolNames } from '../fixtures/mcp.js';
import { writeModule } from '../fixtures/modules.js';
import { downloaded, FORMULA, MARKUP, page, shop, stack, ui } from './shared.js';

const read = async (path: string) => (await stack.api('GET', `/v1/${path}`)).body;
const cardOf = (text: string) => page.locator('section', { hasText: text });
const addApp = async (name: string, rights?: object) => {
  await stack.api('PATCH', '/v1/settings', { mcp: true });
  return (await stack.api('POST', '/v1/clients', { name, grants: ['droplets'], ...rights })).body;
};

/** A board with one tool, in a droplet that goes when the test ends. */
async function boardWith(kind: 'read' | 'write', droplet: string, user?: string) {
  const board = await startBoard();
  onTestFinished(board.close);
  const login = user && (await stack.api('POST', '/v1/logins', { ...boardLogin(board.origin, user), name: user })).body;
  const file = boardToolFile(board.origin, kind, droplet);
  if (kind === 'read') Object.assign(file.tool.recipe.steps.at(-1)!, { empty: '$.isEmpty' });
  const tool = await importTool(stack, file, login ? `?login=${login.id}` : '');
  onTestFinished(async () => void (await stack.api('DELETE', `/v1/droplets/${droplet}`)));
  const ask = async (text: string, app?: { key: string }): Promise<string> =>
    (await stack.api('POST', `/v1/tools/${tool}/run`, { input: { text } }, app)).body.approval.id;
  return { board, tool, ask };
}

export function consent(): void {
  it("previews an app's write, and sends it once it is approved and not when it is denied", async () => {
    const board = await startBoard();
    onTestFinished(board.close);
    const tool = await importTool(stack, boardToolFile(board.origin, 'write'));
    const app = await approveApp(stack, 'droplets');
    for (const text of [MARKUP, 'Spam']) await stack.api('POST', `/v1/tools/${tool}/run`, { input: { text } }, app);

    await ui.visit('/approvals');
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
            const buttons = [...document.querySelectorAll('button')].filter(
              (it) => it.innerText === 'Approve and send',
            );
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

  it('marks a call that cannot be sent, and tells the caller why it was denied', async () => {
    const { tool, ask } = await boardWith('write', 'marked');
    const app = await addApp('Scribe');
    const id = await ask('Closed today', app);
    await stack.api('PATCH', `/v1/clients/${app.id}`, { droplets: ['other'] });
    await ui.visit('/approvals');
    const card = cardOf('Closed today');
    await card.getByText('This app is held to these droplets: other.').waitFor();
    expect(await ui.button('Approve and send', card).isDisabled()).toBe(true);
    await ui.audit();

    await stack.api('PATCH', `/v1/clients/${app.id}`, { droplets: 'all' });
    await card.getByLabel('Reason for denying').fill('We are open.');
    await ui.button('Deny', card).click();
    await ui.sees('Nothing is waiting');
    const { json } = await callTool(await connectMcp(stack.url, app), 'get_job', { id });
    expect(json).toMatchObject({
      tool,
      status: 'denied',
      reason: 'We are open.',
      next: expect.stringContaining('We are open.'),
    });
  });

  it('filters all decided calls, and keeps the name of an app that is revoked', async () => {
    const { ask } = await boardWith('write', 'filtered');
    const [early, busy] = [await addApp('Early'), await addApp('Busy')];
    await stack.api('POST', `/v1/approvals/${await ask('First', early)}`, { decision: 'approve' });
    for (let count = 0; count < 21; count++) await ask(`Later ${count}`, busy);
    await stack.api('DELETE', `/v1/clients/${busy.id}`);
    await ui.visit('/approvals');
    await page.reload();
    const shown = async () => (await ui.rowsOf('Decided approvals')).map((cells) => cells.slice(1, 3).join(' '));
    await expect.poll(shown, EVENTUALLY).toEqual(Array(20).fill('Denied Busy (revoked)'));

    await page.getByLabel('Outcome', { exact: true }).selectOption('succeeded');
    await expect.poll(async () => (await shown())[0], EVENTUALLY).toBe('Succeeded Early');
    await page.getByLabel('App', { exact: true }).selectOption({ label: 'Busy (revoked)' });
    await ui.sees('No call matches.');
  });

  it('shows which droplets act as a login, and gives an app only the ticked ones', async () => {
    const [open, own] = [await boardWith('read', 'open'), await boardWith('read', 'private', 'ines')];
    await stack.api('PATCH', '/v1/settings', { mcp: true });
    const { id, token } = (await stack.api('POST', '/v1/client-requests', { name: 'Guest' }, { key: null })).body;
    await ui.visit('/settings/mcp');
    await page.reload();
    const card = cardOf('“Guest” asks to connect');
    await card.getByRole('checkbox', { name: /^Private.*Acts as ines/ }).uncheck();
    await ui.button('Approve app', card).click();
    await page.getByRole('heading', { name: 'Guest', exact: true }).waitFor();

    const { body: app } = await stack.api('POST', `/v1/client-requests/${id}/key`, undefined, { key: token });
    const statusOf = async (tool: string) => (await stack.api('POST', `/v1/tools/${tool}/run`, {}, app)).status;
    expect([await statusOf(open.tool), await statusOf(own.tool)]).toEqual([200, 403]);
    const listed = await toolNames(await connectMcp(stack.url, app));
    expect([listed.includes(open.tool), listed.includes(own.tool)]).toEqual([true, false]);
    expect(own.board.requests).toEqual([]);
  });

  it('returns the focus after a menu and its dialogs, and audits what they changed', async () => {
    const app = await addApp('Keyed');
    await ui.visit('/settings/mcp');
    await page.reload();
    const choose = async (item: string) => {
      await ui.button('More for Keyed').press('Enter');
      await page.getByRole('menuitem', { name: item }).press('Enter');
    };
    const focusReturns = () => page.locator('[aria-label="More for Keyed"]:focus').waitFor();
    await choose('Rate limit…');
    await page.getByLabel('Requests and tool calls a minute').fill('30');
    await page.keyboard.press('Enter');
    await focusReturns();
    await choose('Make a new key…');
    await ui.button('Make a new key').press('Enter');
    await page.getByRole('dialog', { name: 'The new key of Keyed' }).getByLabel('Close').press('Enter');
    await focusReturns();
    await choose('Revoke…');
    await ui.button('Revoke').press('Enter');
    await ui.button('More for Keyed').waitFor({ state: 'detached' });
    await page.locator('section:focus-within', { has: page.getByRole('heading', { name: 'Apps' }) }).waitFor();

    await ui.visit('/audit');
    await page.getByLabel('App', { exact: true }).selectOption(app.id);
    const shown = async () => (await ui.rowsOf('Audit log')).map((cells) => cells.slice(0, 2));
    await expect.poll(shown, EVENTUALLY).toEqual([
      ['App revoked', 'Keyed (revoked)'],
      ['App key replaced', 'Keyed (revoked)'],
      ['App changed', 'Keyed (revoked)Requests a minute: no limit → 30'],
      ['App approved', 'Keyed (revoked)Grants: Browse and manage dropletsDroplets: all'],
    ]);
  });

  it("keeps a table's actions in sight on a phone", async () => {
    const wide = page.viewportSize()!;
    onTestFinished(() => page.setViewportSize(wide));
    await page.setViewportSize({ width: 360, height: 740 });
    await ui.visit('/audit');
    const table = page.getByRole('group', { name: 'Audit log' });
    const box = (await ui.button('Details', table).first().boundingBox())!;
    expect(box.x + box.width).toBeLessThan(360);
    expect(await table.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  });

  it('downloads texts as they are for a spreadsheet, and a header when there are no rows', async () => {
    const { board, tool } = await boardWith('read', 'sheets');
    // Enough that a library which packs large files in a worker would breach the page's policy.
    const texts = ['+44 20 7946 0958', FORMULA, ...Array.from({ length: 900 }, (_, at) => `${at}`.padStart(200, '0'))];
    board.texts = texts;
    await ui.visit(`/tools/${tool}`);
    await ui.button('Run').click();
    const [download] = await Promise.all([page.waitForEvent('download'), ui.button('Download XLSX').click()]);
    expect((await readSheet(readFileSync(await download.path()))).flat()).toEqual(['text', ...texts]);
    expect(await downloaded('CSV')).toMatch(/^\uFEFFtext\r\n\+44 20 7946 0958\r\n"'=HYPERLINK/);

    board.texts = [];
    await ui.button('Run').click();
    await ui.sees('The site has nothing for this input.');
    expect(await downloaded('CSV')).toBe('\uFEFFtext');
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

  it('finds a droplet by the start of a word, and switches it on', async () => {
    await ui.visit('/store');
    await page.getByRole('heading', { name: 'Board' }).waitFor();
    await page.getByLabel('Search the Store').fill('wo');
    await page.getByRole('heading', { name: 'Board' }).waitFor({ state: 'detached' });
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
}
