import { join } from 'node:path';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { approveApp, EVENTUALLY, importTool } from '../fixtures/api.js';
import { boardToolFile, startBoard } from '../fixtures/board.js';
import { writeModule } from '../fixtures/modules.js';
import { MARKUP, page, shop, stack, ui } from './shared.js';

export function consent(): void {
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

  it('switches a droplet on', async () => {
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
}
