import type { Page } from 'playwright-core';
import { compileSelector, type Scope, type Target } from '#recipes';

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
