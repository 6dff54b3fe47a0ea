import { expect, it } from 'vitest';
import { Reply } from '#engine/runtime/testing/site';
import { importTool } from '../fixtures/api.js';
import { startGrowers } from '../fixtures/growers.js';
import { plantsToolFile, startNursery } from '../fixtures/watching.js';
import { downloaded, page, stack, ui } from './shared.js';

export function batches(): void {
  it('chains two tools, and runs the chain for the rows of a file', async () => {
    const [nursery, growers] = await Promise.all([startNursery(), startGrowers(stack)]);
    const plants = await importTool(stack, plantsToolFile(nursery.origin));
    await ui.visit('/chain');
    await page
      .getByLabel(/^Tool\b/)
      .first()
      .selectOption(plants);
    await page
      .getByLabel(/^Tool\b/)
      .last()
      .selectOption(growers.tool);
    await page.getByRole('combobox', { name: 'Id' }).selectOption('The row’s id');
    await page.getByLabel('Name for programs').fill('sourced');
    await ui.audit();
    await ui.button('Save the chain').click();
    await page.getByRole('tab', { name: 'Steps' }).click();
    await ui.sees('grower_id, grower_name, town');

    growers.instead = (id) => (id === 2 ? new Reply(503) : undefined);
    await page.getByRole('tab', { name: 'Batch' }).click();
    const buffer = Buffer.from('Word;Note\r\nPlant 1;a\r\nPlant 2;b\r\n');
    await page.locator('input[type=file]').setInputFiles({ name: 'words.csv', mimeType: 'text/csv', buffer });
    await page.getByLabel('Column for q').selectOption('Word');
    await ui.audit();
    await ui.button('Run 2 inputs').click();
    await ui.button('Retry 1 input').waitFor();
    await ui.audit();
    growers.instead = () => undefined;
    await ui.button('Retry 1 input').click();
    await ui.sees(/^2 of 2 inputs run$/);
    expect(await downloaded('CSV')).toContain('Plant 2,2,Plant 2,20,0,2,Grower 2,Town 2,ok,');
    for (const tool of [plants, growers.tool]) await stack.api('DELETE', `/v1/droplets/${tool.split('_')[1]}`);
  });
}
