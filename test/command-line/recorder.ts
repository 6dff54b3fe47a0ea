import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { DEMO_ACCOUNT, productRows, startDemoShop, type DemoShop } from '#demo-shop';
import { Runtime } from '#runtime';
import { scratchFolder } from '../../apps/cli/src/testing/scratch.js';
import { runCli } from '../support/cli.js';
import { startScreen, startWithBrowser } from '../support/screen.js';
import { stack } from '../support/shared-stack.js';
import { productToolFile } from '../support/tool-file.js';

describe.skipIf(!process.env.TOOLDROP_XVFB)('on a screen', () => {
  let shop: DemoShop;
  let screen: Awaited<ReturnType<typeof startScreen>>;

  beforeAll(async () => {
    [shop, screen] = await Promise.all([startDemoShop(), startScreen()]);
  });

  afterAll(async () => {
    screen?.stop();
    await shop?.close();
  });

  const tooldrop = (...args: string[]) => runCli(args, { TOOLDROP_HOME: stack.home });
  const open = (...args: string[]) => startWithBrowser(args, { TOOLDROP_HOME: stack.home, DISPLAY: screen.display });

  async function signIn(page: Page) {
    await page.getByLabel('Username').fill(DEMO_ACCOUNT.username);
    await page.getByLabel('Password').fill(DEMO_ACCOUNT.password);
    await page.keyboard.press('Enter');
    await page.waitForURL('**/account');
  }

  it('builds a tool from what the user does, clicks and names', async () => {
    const { page, panel, finishWith } = await open(
      'record',
      `${shop.origin}/products`,
      '--droplet',
      'shop',
      '--name',
      'find',
    );
    await page.getByRole('searchbox').click();
    await page.keyboard.type('fern');
    await page.getByRole('button', { name: 'Find' }).click();
    await page.waitForURL('**/products?q=fern');
    await panel.getByLabel('Name of the input of step 2').fill('query');

    await panel.getByRole('button', { name: 'Pick values' }).click();
    await panel.locator('#picking[aria-pressed=true]').waitFor();
    for (const row of [0, 1]) {
      const line = page.locator('tbody tr').nth(row);
      for (const value of [line.getByRole('link'), line.locator('td').last()]) await value.click();
    }
    await expect.poll(() => panel.getByLabel('Field 2 of row 2').inputValue(), { timeout: 30_000 }).toMatch(/^\$/);
    expect(page.url()).toContain('q=fern');
    await panel.getByLabel('Name of field 1').fill('product');
    await panel.getByRole('button', { name: 'Build the tool' }).click();
    await panel.getByText('Say in a sentence').waitFor();
    await panel.getByLabel('What does the tool do?').fill('Search the products by name.');

    const built = await finishWith('Build the tool');
    expect(built, built.stderr).toMatchObject({ code: 0, stdout: 'droplet_shop_find\n' });
    const { stdout } = await tooldrop('run', 'droplet_shop_find', '--input', 'query=basil', '--json');
    const wanted = productRows(shop.products, 'basil').map(({ name, price }) => ({ product: name, price }));
    expect(JSON.parse(stdout).result).toEqual(wanted);
  });

  it('records a write behind a sign-in without the password, and its calls wait for approval', async () => {
    const folder = scratchFolder();
    const args = ['--task', 'Send a message.', '--droplet', 'shop', '--name', 'send', '--save', folder];
    const { page, panel, finishWith } = await open('record', `${shop.origin}/sign-in`, ...args);
    await signIn(page);
    await page.locator('a[href="/contact"]').click();
    await page.getByLabel('Subject').fill('Opening hours');
    await page.getByLabel('Message').fill('Are you open on Sundays?');
    await page.getByRole('button', { name: 'Send' }).click();
    await page.waitForURL('**/contact?sent');
    await panel.getByRole('button', { name: 'Build the tool' }).click();
    await panel.getByText('Say whether the task only reads').waitFor();
    await panel.getByLabel('It changes the site').check();

    const built = await finishWith('Build the tool');
    expect(built, built.stderr).toMatchObject({ code: 0, stderr: expect.stringContaining('saved as the login') });
    const kept = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
    expect(kept.join()).toContain('Opening hours');
    for (const secret of Object.values(DEMO_ACCOUNT)) expect(kept.join() + built.stderr).not.toContain(secret);
    expect(shop.messages).toHaveLength(1);

    const held = await tooldrop('run', 'droplet_shop_send', '--input', 'subject=Hello', '--input', 'message=Thanks');
    expect(held).toMatchObject({ code: 3, stdout: expect.stringMatching(/POST http:\S+\/contact[^]*Hello/) });
    expect((await tooldrop('approvals')).stdout).toMatch(/pending +droplet_shop_send/);
    expect(shop.messages).toHaveLength(1);
    const approve = /tooldrop (approvals approve \S+)/.exec(held.stderr)![1]!.split(' ');
    expect(await tooldrop(...approve)).toMatchObject({ code: 0 });
    expect(await tooldrop(...approve)).toMatchObject({ code: 1, stderr: expect.stringContaining('(conflict)') });
    expect(shop.messages.slice(1)).toEqual([{ subject: 'Hello', text: 'Thanks' }]);
  });

  it('saves a session that the user makes by hand', async () => {
    const { page, finishWith } = await open('login', '--browser', `${shop.origin}/sign-in`);
    await signIn(page);
    const login = (await finishWith('Save the session')).stdout.trim();
    const file = productToolFile(shop.origin, 'html_fetch');
    file.tool.recipe.steps = [
      { op: 'http', url: '{{site}}/account' },
      { op: 'select', fields: { name: '#user' } },
    ];
    file.tool.outputSchema = { type: 'object', properties: { name: { type: 'string' } } };
    await stack.api('POST', `/v1/tools/import?login=${login}`, file);
    const { body } = await stack.api('POST', '/v1/tools/droplet_yard_product/run', { input: { sku: 'any' } });
    expect(body.result).toEqual({ name: DEMO_ACCOUNT.username });

    const output = join(scratchFolder(), 'login.json');
    const second = await open('login', '--browser', `${shop.origin}/sign-in`, '--output', output);
    await signIn(second.page);
    await second.finishWith('Save the session');
    const runtime = new Runtime({ logins: [JSON.parse(readFileSync(output, 'utf8'))] });
    expect(
      (
        await runtime
          .load(file)
          .call({ sku: 'any' })
          .finally(() => runtime.close())
      ).result,
    ).toEqual(body.result);
  });

  it('says so when there is no screen', async () => {
    expect(await tooldrop('record', shop.origin)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no screen'),
    });
  });
});
