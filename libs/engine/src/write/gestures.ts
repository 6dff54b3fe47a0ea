import type { Locator, Page } from 'playwright-core';
import { compileSelector, type Scope, type Target, ToolError } from '#recipes';

const HOVER_TIMEOUT_MS = 1000;

/** A row's buttons may show only under the pointer, and a recording has no hovers. */
export async function reveal(page: Page, target: Target, scope: Scope): Promise<void> {
  for (const template of target) {
    if (typeof template !== 'string' || /^(aria|text|pierce)\//.test(template)) continue;
    const control = page.locator(compileSelector(template)(scope).replace(/^xpath\//, 'xpath='));
    if ((await control.count().catch(() => 0)) !== 1) continue;
    if (await control.isVisible()) return;
    const around = control.locator('xpath=ancestor::*').filter({ visible: true }).last();
    return around.hover({ timeout: HOVER_TIMEOUT_MS }).catch(() => undefined);
  }
}

/** Runs in the page. Gives a label that is not among the choices, and then changes nothing. */
function chooseInPage(element: Element, wanted: string[]): string | undefined {
  const loosely = (text: string | null | undefined): string => (text ?? '').replace(/\s+/g, ' ').trim().toLowerCase();
  const field = (element.closest('label')?.control ?? element) as HTMLInputElement | HTMLSelectElement;
  const boxes = [...(field.form ?? document).querySelectorAll('input')].filter(
    ({ name, type }) => name === field.name && type === 'checkbox',
  );
  const choices = field instanceof HTMLSelectElement ? [...field.options] : boxes;
  const is = (choice: (typeof choices)[number], label: string): boolean =>
    choice.value === label ||
    loosely('labels' in choice ? choice.labels?.[0]?.textContent : choice.text) === loosely(label);
  const unknown = wanted.find((label) => !choices.some((choice) => is(choice, label)));
  if (unknown !== undefined) return unknown;
  for (const choice of choices) {
    const isWanted = wanted.some((label) => is(choice, label));
    if (choice instanceof HTMLOptionElement) choice.selected = isWanted;
    else if (choice.checked !== isWanted) choice.click();
  }
  if (field instanceof HTMLSelectElement)
    for (const type of ['input', 'change']) field.dispatchEvent(new Event(type, { bubbles: true }));
  return undefined;
}

/** Leaves just these chosen, in a select or in the group of a checkbox. */
export async function chooseAll(control: Locator, labels: string[]): Promise<void> {
  const unknown = await control.evaluate(chooseInPage, labels);
  if (unknown === undefined) return;
  throw new ToolError('invalid_input', `${JSON.stringify(unknown.slice(0, 80))} is not one of the site's choices`);
}
