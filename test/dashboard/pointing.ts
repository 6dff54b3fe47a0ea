import { expect, it, onTestFinished } from 'vitest';
import { sailingsBy, startHarbour } from '../fixtures/harbour.js';
import { cellsOf, page, stack, ui } from './shared.js';

export function pointing(): void {
  it("takes the answer to a build's question in place", async () => {
    const harbour = await startHarbour();
    onTestFinished(harbour.close);
    await ui.visit(`/jobs/${(await stack.api('POST', '/v1/builds', harbour.build('sailings'))).body.id}`);
    await page.getByRole('radio', { name: 'Time in' }).check();
    await ui.audit();
    await ui.button('Answer').click();
    expect(await ui.rowsOf('First rows')).toEqual(cellsOf(sailingsBy('docked')));
  });
}
