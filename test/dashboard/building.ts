import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { DEMO_ACCOUNT, listOrdersBuild, orderRows, startDemoShop } from '#demo-shop';
import { EVENTUALLY, importTool } from '../fixtures/api.js';
import { startHarbour } from '../fixtures/harbour.js';
import { ordersToolFile } from '../fixtures/shop-tools.js';
import { partsOn, SESSION, startStockroom } from '../fixtures/stockroom.js';
import { cellsOf, clickTwiceAtOnce, page, runWith, shop, stack, TOOL, ui } from './shared.js';

export function building(): void {
  describe('the first run', () => {
    beforeAll(() => ui.visit('/start'));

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

  it('asks before a build replaces a tool', async () => {
    const harbour = await startHarbour();
    onTestFinished(harbour.close);
    await importTool(stack, ordersToolFile(harbour.origin, 'harbour', 'timetable'));
    await ui.visit('/build');
    await page.getByLabel('Where does the task start?').fill(`${harbour.origin}/sailings`);
    await page.getByLabel('What should the tool do?').fill('List the sailings.');
    await ui.button(/^Login and names/).click();
    await page.getByLabel('Droplet').fill('harbour');
    await page.getByLabel('Tool’s name').fill('timetable');
    await ui.button('Build the tool').click();
    await ui.sees('A tool named droplet_harbour_timetable exists');
    await ui.audit();
    await page.getByLabel('Replace that tool').check();
    await ui.button('Build the tool').click();
    await ui.sees('this build replaces version 1');
    const [job] = (await stack.api('GET', '/v1/jobs?tool=droplet_harbour_timetable')).body.items;
    await stack.api('DELETE', `/v1/jobs/${job.id}`);
  });

  describe('a build that fails', () => {
    /** Leaves the stack without the newest build's tool and login, and gives what that tool answered. */
    async function callAndDelete(input: object): Promise<unknown> {
      const [{ tool, login }] = (await stack.api('GET', '/v1/jobs?kind=build')).body.items;
      const { body } = await stack.api('POST', `/v1/tools/${tool}/run`, { input });
      await stack.api('DELETE', `/v1/tools/${tool}`);
      await stack.api('DELETE', `/v1/logins/${login}`);
      return body.result;
    }

    it('outlasts reloads with its form, and goes on with the nearest value, from the address of a cURL command', async () => {
      let open = (): void => undefined;
      const { url, task, sample, curl } = await startStockroom(new Promise<void>((resolve) => (open = resolve)));
      const rows = [['name', 'price'], ...cellsOf(sample)].map((cells) => cells.join('\t')).join('\n');
      await page.evaluate(() => sessionStorage.clear());
      await ui.visit('/start');
      await page.reload();
      for (const section of [/^Example inputs/, /^Sample rows/, /^Show the way/]) await ui.button(section).click();
      await page.getByLabel('Where does the task start?').fill(url);
      await page.getByLabel('What should the tool do?').fill(task);
      await page.getByLabel('Name of input 1').fill('shelf');
      await page.getByLabel('Value of input 1').fill('north');
      await page.getByLabel('Two or three rows').fill(rows);
      await page.getByLabel('Copy as cURL').fill(curl);
      await ui.button('Build the tool').click();
      await ui.button('Cancel').waitFor();
      await page.reload();
      await ui.button('Cancel').waitFor();

      open();
      await ui.button('Use this value').waitFor();
      await page.reload();
      await ui.sees('Row 2, name: the site shows “Wing nut”, not “Wing nutt”.');
      expect(await page.getByLabel('What should the tool do?').inputValue()).toBe(task);
      expect(await page.getByLabel('Value of input 1').inputValue()).toBe('north');
      expect(await page.getByLabel('Two or three rows').inputValue()).toBe(rows);
      const stored = await page.evaluate(() => JSON.stringify([{ ...localStorage }, { ...sessionStorage }]));
      expect(stored).not.toMatch(new RegExp(`${SESSION}|north|Wing`));
      await ui.audit();

      await ui.button('Use this value').click();
      await ui.sees('Your tool is ready.');
      expect(await callAndDelete({ shelf: 'south' })).toEqual(partsOn('south'));
    });

    it('asks for a login at a sign-in wall, and goes on with it', async () => {
      const walled = await startDemoShop();
      onTestFinished(() => walled.close());
      const messages = ['Late', 'Broken pot', 'Thanks'].map((subject) => ({ subject, text: `About: ${subject}` }));
      walled.messages.push(...messages);
      const task = 'List the messages, with subject and message.';
      const job = await stack.build({ url: `${walled.origin}/account`, task, droplet: 'walled' });
      expect([job.error?.code, job.questions]).toEqual(['login_required', []]);
      await ui.visit(`/jobs/${job.id}`);
      await ui.sees('This task needs a login');
      await ui.audit();

      await ui.button('Add a login for this site').click();
      const dialog = page.getByRole('dialog');
      expect(await dialog.getByLabel('Sign-in page').inputValue()).toBe(`${walled.origin}/sign-in`);
      await dialog.getByLabel('User name').fill(DEMO_ACCOUNT.username);
      await dialog.locator('input[name="password"]').fill(DEMO_ACCOUNT.password);
      await ui.button('Save', dialog).click();
      await ui.sees('Your tool is ready.');
      expect(await callAndDelete({})).toEqual(messages.map(({ subject, text }) => ({ subject, message: text })));
    });
  });

  it('says what is wrong with a file, and reads it when it is chosen again', async () => {
    const har = JSON.stringify({ log: { entries: [{ request: { method: 'GET', url: `${shop.origin}/orders` } }] } });
    const chooser = page.getByLabel('Recording, HAR or cURL file');
    const choose = (text: string) =>
      chooser.setInputFiles({ name: 'orders.har', mimeType: 'text/plain', buffer: Buffer.from(text) });
    await ui.visit('/build');
    await ui.button(/^Show the way/).click();
    for (const [text, cause] of [
      [har.slice(0, 40), 'is cut off before its end'],
      ['{"title": "Orders", "steps": []}', 'has no steps'],
      ['Invoke-WebRequest -Uri "https://shop.example"', 'is a PowerShell command'],
    ] as const) {
      await choose(text);
      await ui.sees(`orders.har ${cause}`);
      // Only then does a browser report the same file as a new choice.
      expect(await chooser.inputValue()).toBe('');
    }
    await choose(har);
    await ui.button('Choose another').waitFor();
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(await page.getByLabel('Where does the task start?').inputValue()).toBe(`${shop.origin}/orders`);

    // What only the API can tell is told as well, and goes with its file.
    await page.getByLabel('What should the tool do?').fill('List the orders.');
    for (const [text, cause] of [
      [`curl '${shop.origin}/orders' -d @body.json`, /file/],
      [JSON.stringify({ steps: [{ type: 'navigate', url: shop.origin }, { type: 'click' }] }), /selector/],
    ] as const) {
      await choose(text);
      await page.getByRole('alert').waitFor({ state: 'detached' });
      await ui.button('Build the tool').click();
      expect(await page.getByRole('alert').textContent()).toMatch(cause);
    }
    await page.reload();
  });
}
