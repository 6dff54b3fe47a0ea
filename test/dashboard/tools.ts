import { beforeAll, expect, it } from 'vitest';
import { DEMO_ACCOUNT, orderRows } from '#demo-shop';
import { approveApp, expectProblem } from '../fixtures/api.js';
import {
  cellsOf,
  clickTwiceAtOnce,
  downloaded,
  ensureShopTool,
  FORMULA,
  jobOfKind,
  MARKUP,
  page,
  runWith,
  shop,
  stack,
  TOOL,
  ui,
} from './shared.js';

export function tools(): void {
  beforeAll(ensureShopTool);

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
    await ui.visit(`/tools/${TOOL}`);
    await ui.button('Watch').click();
    await page.getByRole('dialog').getByLabel('Status').selectOption('open');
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
    await page.getByRole('dialog').getByLabel('Also send changes to').fill(`${shop.origin}/hook`);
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
    expect(await page.getByRole('link', { name: 'Open in Temporal' }).getAttribute('href')).toContain(
      '/workflows/heal',
    );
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
    const times = runs.items.flatMap((run: { error?: object; durationMs: number }) =>
      run.error ? [] : run.durationMs,
    );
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
    await ui.button(`Details of run ${runs.items[0].id}`).click();
    const failed = page.getByRole('listitem').filter({ has: page.getByLabel('Failed') });
    await failed.getByText('/api/orders').first().waitFor();
    await ui.sees('Browser fallback');
    await ui.audit();
    await page.keyboard.press('Escape');
    await page.locator(`[aria-label="Details of run ${runs.items[0].id}"]:focus`).waitFor();
  });

  it("shows a job's screenshot to no other app, not even one that may follow the heal", async () => {
    const app = await approveApp(stack, 'droplets', 'build');
    const heal = `/v1/jobs/${(await jobOfKind('heal')).id}`;
    expect((await stack.api('GET', heal, undefined, app)).status).toBe(200);
    for (const job of [heal, `/v1/jobs/${(await jobOfKind('build')).id}`]) {
      expectProblem(await stack.api('GET', `${job}/screenshot`, undefined, app), 404, 'not_found');
    }
  });

  it('adds a login', async () => {
    await ui.visit('/logins');
    await ui.button('Add a login').first().click();
    await page.getByLabel('Sign-in page').fill(`${shop.origin}/sign-in`);
    await page.getByLabel('User name').fill(DEMO_ACCOUNT.username);
    await page.locator('input[name="password"]').fill(DEMO_ACCOUNT.password);
    await ui.audit();
    await ui.button('Save').click();
    await ui.sees(`Password for ${shop.origin}`);
  });
}
