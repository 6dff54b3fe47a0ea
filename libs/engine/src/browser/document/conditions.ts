import type { Locator } from 'playwright-core';

/** Runs in the page, and scrolls to the element. True only if a click on its middle would reach it. */
function isInPlainSight(element: Element): boolean {
  // What lies over a frame cannot be seen from inside it.
  if (window !== window.top) return false;
  (element as Element & { scrollIntoViewIfNeeded(): void }).scrollIntoViewIfNeeded();
  const { x, y, width, height } = element.getBoundingClientRect();
  return element.contains((element.getRootNode() as Document).elementFromPoint(x + width / 2, y + height / 2));
}

/** Runs in the page. True if the element takes free text, and is in no other control's label. */
function isTextField(element: Element): boolean {
  const field = (element.closest('label')?.control ?? element) as HTMLInputElement;
  return field === element && /^(textarea|text|search|url|tel|email|password)$/.test(field.type);
}

const CONDITIONS = { isInPlainSight, isTextField };
const ENGINE = 'meets';
let registered: Promise<void> | undefined;

/** To be awaited before a context is opened. The selector takes a name and no code, since recipes write selectors too. */
export function registerConditions(): Promise<void> {
  const known = Object.entries(CONDITIONS).map(([name, test]) => `['${name}', ${String(test)}]`);
  const content = `{ queryAll: (element, name) => [element].filter(new Map([${known.join()}]).get(name)) }`;
  return (registered ??= import('playwright-core').then(({ selectors }) =>
    selectors.register(ENGINE, { content }, { contentScript: true }),
  ));
}

/**
 * Settles the usual case in one round trip. `evaluate` on an element takes ten, and has Playwright load 350 kB of script
 * into the page a second time. False also while the element is missing.
 */
export async function meets(control: Locator, condition: keyof typeof CONDITIONS): Promise<boolean> {
  return (await control.locator(`${ENGINE}=${condition}`).count()) === 1;
}
