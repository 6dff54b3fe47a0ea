import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { DEMO_ACCOUNT, orderRows } from '#demo-shop';
import { approveApp, EVENTUALLY, expectProblem, importTool } from '../fixtures/api.js';
import { type Harbour, sailingsBy, startHarbour } from '../fixtures/harbour.js';
import { type Helpdesk, startHelpdesk, ticketsOf } from '../fixtures/helpdesk.js';
import { readEverything } from '../fixtures/leaks.js';
import { cellsOf, page, shop, stack, ui } from './shared.js';

const picture = () => page.getByRole('listbox', { name: 'The page’s texts' });
const shown = (text: string) => picture().getByRole('option', { name: text, exact: true }).first();
const marked = () =>
  picture()
    .getByRole('option', { selected: true })
    .evaluateAll((all) => all.map((each) => each.getAttribute('title')));
const resultOf = async (tool: string, input = {}) =>
  (await stack.api('POST', `/v1/tools/${tool}/run`, { input })).body.result;

async function tryOut(tool: string, team: string): Promise<void> {
  await ui.visit(`/tools/${tool}`);
  await page.getByLabel('Team').fill(team);
  await ui.button('Run').click();
}

export function pointing(): void {
  let harbour: Harbour;
  let helpdesk: Helpdesk;
  beforeAll(async () => void ([harbour, helpdesk] = await Promise.all([startHarbour(), startHelpdesk()])));
  afterAll(() => [harbour, helpdesk].forEach((site) => site?.close()));

  it('builds from the values that are pointed at, on the page that the inputs lead to', async () => {
    await ui.visit('/build');
    await page.getByLabel('Where does the task start?').fill(`${shop.origin}/orders`);
    await page.getByLabel('What should the tool do?').fill('List the orders with a given status.');
    for (const section of [/^Example inputs/, /^Sample rows/]) await ui.button(section).click();
    await page.getByLabel('Name of input 1').fill('status');
    await page.getByLabel('Value of input 1').fill('shipped');
    await ui.button('Point at the page').click();

    const orders = orderRows(shop.orders, 'shipped').slice(0, 3);
    await shown(String(orders[0]!.id)).click();
    for (const key of ['ArrowRight', 'Enter', '$', 'Enter']) await page.keyboard.press(key);
    await page.getByLabel('Name of field 1').fill('id');
    await ui.audit();
    await ui.button('Use as the sample').click();
    const sample = JSON.parse(await page.getByLabel('Two or three rows').inputValue());
    expect(sample).toEqual(orders.map(({ id, customer, total }) => ({ id, customer, total })));

    await ui.button(/^Login and names/).click();
    await page.getByLabel('Droplet').fill('pointed');
    await ui.button('Build the tool').click();
    await ui.button('A row is missing').waitFor();
    expect(await marked()).toEqual(expect.arrayContaining(orders.map(({ customer }) => customer)));
    await ui.audit();
  });

  it('pictures a page as a login sees it, for the operator alone', async () => {
    const { body: login } = await stack.api('POST', '/v1/logins', { url: `${shop.origin}/sign-in`, ...DEMO_ACCOUNT });
    onTestFinished(async () => void (await stack.api('DELETE', `/v1/logins/${login.id}`)));
    const order = { url: `${shop.origin}/account`, login: login.id };
    expect((await stack.api('POST', '/v1/pictures', order)).body).toMatchObject({
      url: order.url,
      looksSignedOut: false,
    });
    expectProblem(await stack.api('POST', '/v1/pictures', { ...order, url: helpdesk.origin }), 422, 'invalid_input');
    const app = await approveApp(stack, 'droplets', 'build');
    expectProblem(await stack.api('POST', '/v1/pictures', { url: order.url }, app), 403, 'forbidden');
  });

  it("shows a question's row in the picture, and then the result beside it", async () => {
    const { id } = (await stack.api('POST', '/v1/builds', harbour.build('sailings'))).body;
    await ui.visit(`/jobs/${id}`);
    await ui.sees('In the marked row, time is “08:45”');
    expect(await marked()).toEqual(['06:10', '08:45']);
    await shown('08:45').click();
    expect(await page.getByRole('radio', { name: 'Time in' }).isChecked()).toBe(true);
    await ui.audit();
    await ui.button('Answer').click();

    await ui.button('A row is missing').waitFor();
    expect(await ui.rowsOf('First rows')).toEqual(cellsOf(sailingsBy('docked')));
    expect(await marked()).toEqual(cellsOf(sailingsBy('docked')).flat());
    const { jpeg, takenAt } = (await stack.api('POST', `/v1/jobs/${id}/picture`)).body;
    expect(await page.locator(`time[datetime="${takenAt}"]`).count()).toBe(1);
    expect((await readEverything(stack))(jpeg.slice(-80))).toEqual([]);
  });

  it('corrects a cell by a click in the picture, and shows which other rows changed', async () => {
    await ui.button('Petrel').focus();
    for (const key of ['ArrowRight', 'Enter']) await page.keyboard.press(key);
    await shown('06:10').click();
    expect(await page.getByLabel('“time” in row 1 should be').inputValue()).toBe('06:10');
    await ui.audit();
    await ui.button('Correct the tool').click();
    const changes = sailingsBy('left').map(({ vessel, time }, at) => [
      'Changed',
      vessel,
      `${sailingsBy('docked')[at]!.time} ${time}`,
    ]);
    expect(await ui.rowsOf('Changed rows')).toEqual(changes);
    expect(await resultOf('droplet_harbour_sailings')).toEqual(sailingsBy('left'));
    await ui.audit();
  });

  it('adds a field that is pointed at', async () => {
    await shown('09:05').click();
    await page.getByLabel('Name of the new field').fill('arrival');
    await ui.audit();
    await ui.button('Add the field').click();
    await ui.sees('Version 3 is in use.');
    const arrivals = sailingsBy('docked');
    expect(await resultOf('droplet_harbour_sailings')).toEqual(
      sailingsBy('left').map((row, at) => ({ ...row, arrival: arrivals[at]!.time })),
    );
  });

  it('takes a foreign row out and a missing one in, and keeps what was entered when a correction fails', async () => {
    const tool = await importTool(stack, helpdesk.sloppyTool);
    await tryOut(tool, 'phones');
    await ui.button('How to write a good ticket').click();
    await ui.button('This row does not belong').click();
    await shown('No outside line').click();
    await ui.button('Add its row as missing').click();
    await page.getByLabel('“id” in row 4 should be').fill('3200');
    await ui.button('Correct the tool').click();
    await ui.sees('The tool stays as it was');
    await ui.audit();

    await ui.button('3200').click();
    await shown('32').click();
    await ui.button('Correct the tool').click();
    await ui.sees('Rows that changed');
    expect(await resultOf(tool, { team: 'phones' })).toEqual(ticketsOf('phones'));
  });

  it('takes a row for a call that fails, once the tool is unpinned', async () => {
    const tool = await importTool(stack, helpdesk.brokenTool);
    await stack.api('PUT', `/v1/tools/${tool}/pin`);
    await tryOut(tool, 'mail');
    await ui.button('A row is missing').click();
    for (const [at, text] of ['22', 'Mailbox is full', 'farid'].entries()) {
      await page.getByRole('table', { name: 'The row to give' }).getByRole('button').nth(at).click();
      await shown(text).click();
    }
    await ui.button('Correct the tool').click();
    await ui.button('Unpin it').waitFor();
    await ui.audit();
    await ui.button('Unpin it').click();
    await ui.button('Unpin it').waitFor({ state: 'detached' });
    await ui.button('Correct the tool').click();
    await ui.sees('This call used to fail');
    expect(await resultOf(tool, { team: 'mail' })).toEqual(ticketsOf('mail'));
  });

  it("offers both readings of an ambiguous call in a picture that runs nothing of the site's, and lists what was taught", async () => {
    const tool = await importTool(stack, helpdesk.doubtingTool);
    await tryOut(tool, 'mail');
    await ui.button('This is right: elena').waitFor();
    await expect.poll(marked, EVENTUALLY).toEqual(['elena', 'farid']);
    await shown('Mailbox is full').click();
    await ui.button('This is right: Mailbox is full').waitFor();
    await ui.audit();

    await shown('<img src=x onerror=alert(1)>').waitFor();
    expect([page.frames().length, await page.evaluate(() => localStorage.getItem('helpdesk'))]).toEqual([1, null]);

    await ui.button('This is right: farid').click();
    await ui.sees('Version 2 is in use.');
    expect(await resultOf(tool, { team: 'mail' })).toEqual(ticketsOf('mail'));
    await page.getByRole('link', { name: 'roll back' }).click();
    expect(await ui.rowsOf('Must give')).toEqual([['22', 'Mailbox is full', 'farid']]);
    await ui.audit();
  });
}
