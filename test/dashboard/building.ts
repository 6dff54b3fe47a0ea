import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { listOrdersBuild, orderRows } from '#demo-shop';
import { EVENTUALLY, importTool } from '../fixtures/api.js';
import { startHarbour } from '../fixtures/harbour.js';
import { ordersToolFile } from '../fixtures/shop-tools.js';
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
}
