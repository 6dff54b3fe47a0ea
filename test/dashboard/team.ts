import { afterAll, beforeAll, expect, it } from 'vitest';
import { expectProblem, importTool } from '../fixtures/api.js';
import { type Board, boardLogin, boardToolFile, startBoard } from '../fixtures/board.js';
import { runCli } from '../support/cli.js';
import { page, stack, ui } from './shared.js';

const [READ, WRITE] = ['droplet_crew_read', 'droplet_crew_write'];

export function team(): void {
  let board: Board;
  let link: string;
  let key: string;
  const pages = () => page.getByRole('navigation', { name: 'Pages' }).getByRole('link').allTextContents();
  const signInAs = async (as: string) => {
    await page.goto((await stack.api('POST', '/v1/sign-in-links', undefined, { key: as })).body.url);
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
  };
  const call = (tool: string, input: object) => stack.api('POST', `/v1/tools/${tool}/run`, { input }, { key });

  beforeAll(async () => {
    board = await startBoard();
    const login = (await stack.api('POST', '/v1/logins', boardLogin(board.origin, 'house'))).body.id;
    for (const kind of ['read', 'write'] as const) {
      await importTool(stack, boardToolFile(board.origin, kind, 'crew'), `?login=${login}`);
    }
  });
  afterAll(() => board?.close());

  it('shows nothing of people to one alone, who can add one and set the rules of a droplet', async () => {
    await ui.visit('/settings');
    expect(await pages()).not.toContain('People');
    await page.getByRole('link', { name: 'add people' }).click();
    await ui.button('Add a person').click();
    await page.getByLabel('Name').first().fill('Mia');
    await page.getByLabel('Email').fill('mia@example.com');
    await ui.button('Add').click();
    link = (await page.getByRole('group', { name: 'The link' }).textContent())!;
    await page.keyboard.press('Escape');
    await ui.sees('Has not joined yet');
    await page.getByRole('link', { name: 'People' }).waitFor();
    await ui.audit();

    await ui.visit('/store');
    await ui.button('More for Crew').click();
    await page.getByRole('menuitem', { name: 'Accounts and approvers…' }).click();
    await page.getByLabel('Everybody uses their own account').check();
    await page.getByLabel('Somebody else must approve').check();
    await ui.button('Save').click();
    await ui.sees('Somebody else approves');
  });

  it('lets somebody join by the newest link, once, with a key that no admin has seen', async () => {
    const accept = (url: string) =>
      stack.api('POST', '/v1/invitations/accept', undefined, { key: url.split('/').at(-1) });
    const { id } = (await stack.api('GET', '/v1/users')).body.items.at(-1);
    const newest = (
      await runCli(['users', 'invite-again', id], { TOOLDROP_URL: stack.url, TOOLDROP_API_KEY: stack.key })
    ).stdout.trim();
    expectProblem(await accept(link), 401, 'unauthorized');

    await page.goto(newest);
    await ui.button('Join').click();
    key = (await page.getByRole('group', { name: 'The key' }).textContent())!;
    await ui.button('I have saved it').click();
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    expect((await stack.api('GET', '/v1/me', undefined, { key })).body).toMatchObject({ id, isInvited: false });
    expectProblem(await accept(newest), 401, 'unauthorized');
    expectProblem(await stack.api('POST', `/v1/users/${id}/invitation`), 409, 'conflict');
  });

  it('shows a member only what they may use, and takes their login at the connectUrl', async () => {
    const refused: string[] = [];
    page.on('response', (response) => void (response.status() === 403 && refused.push(response.url())));
    await signInAs(key);
    refused.length = 0;
    expect(await pages()).toEqual([
      'Overview',
      'Tools',
      'Jobs',
      'Approvals',
      'Watches',
      'Logins',
      'Store',
      'Settings',
      'Your account',
    ]);

    await page.goto((await call(READ, {})).body.connectUrl);
    await ui.button('Give your login').click();
    await page.getByText('Token or cookies').click();
    await page.getByLabel('Its value').fill('Bearer token-of-mia');
    await ui.button('Save').click();
    await ui.sees('You can make your call again.');

    await ui.visit(`/tools/${READ}`);
    await ui.button('Run').click();
    await ui.sees('Welcome, mia');
    await call(WRITE, { text: 'Lunch is at noon' });
    await ui.visit('/approvals');
    await ui.sees('It waits for somebody else to decide.');
    for (const name of ['Tools', 'Jobs', 'Watches', 'Logins', 'Store', 'Settings', 'Your account']) {
      await page.getByRole('navigation').getByRole('link', { name, exact: true }).click();
      await page.getByRole('heading', { level: 1, name }).waitFor();
      await page.locator('[aria-busy]').first().waitFor({ state: 'detached' });
    }
    expect(refused).toEqual([]);
  });

  it("lets another approve on a phone, with buttons in a thumb's size", async () => {
    await signInAs(stack.key);
    const wide = page.viewportSize()!;
    await page.setViewportSize({ width: 390, height: 844 });
    await ui.visit('/approvals');
    const card = page.locator('section', { hasText: 'Mia asked' });
    const approve = ui.button('Approve and send', card);
    expect((await approve.boundingBox())!.height).toBeGreaterThanOrEqual(44);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
    await approve.click();
    await ui.sees('Approved and sent.');
    expect(board.writesOf('Lunch is at noon')).toMatchObject([{ user: 'mia' }]);
    await page.setViewportSize(wide);
  });
}
