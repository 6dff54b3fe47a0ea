import { expect, it, onTestFinished } from 'vitest';
import { sailingsBy, startHarbour } from '../fixtures/harbour.js';
import { page, stack, ui } from './shared.js';

export function proposing(): void {
  it('takes a reader where no option fits, and keeps the form when it is turned down', async () => {
    const harbour = await startHarbour();
    onTestFinished(harbour.close);
    const job = await stack.build({ ...harbour.build('proposed'), droplet: 'quay' });
    await ui.visit(`/jobs/${job.id}`);
    await ui.button('Show the outline').click();
    expect(await page.getByRole('group', { name: 'The page’s outline' }).textContent()).toContain('td "Petrel"');
    const place = page.getByRole('group', { name: 'Field time' }).getByLabel('Place in the row');
    await place.fill('td.time');
    await ui.button('Try this reader').click();
    await ui.sees('finds nothing');
    expect(await place.inputValue()).toBe('td.time');
    await ui.audit();

    await place.fill('td:last-child');
    await ui.button('Try this reader').click();
    await ui.sees('Your tool is ready.');
    expect((await stack.api('POST', `/v1/tools/${job.tool}/run`, {})).body.result).toEqual(sailingsBy('docked'));
    await stack.api('DELETE', `/v1/tools/${job.tool}`);
  });
}
