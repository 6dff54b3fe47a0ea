import { setTimeout as sleep } from 'node:timers/promises';
import type { Element } from 'domhandler';
import type { Locator, Page } from 'playwright-core';
import { compileSelector, type Scope, type Target, ToolError } from '#recipes';
import { shownAddress } from '../net/addresses.js';
import { throwIfAborted } from '../net/cancellation.js';

type Role = Parameters<Page['getByRole']>[0];

const LOCATE_TIMEOUT_MS = 5000;
/** What is to go is mostly a sign that the site is still working. */
const GONE_TIMEOUT_MS = 30_000;
const POLL_MS = 50;
const INTERACTIVE_ROLES: Role[] = [
  'link',
  'textbox',
  'searchbox',
  'combobox',
  'spinbutton',
  'checkbox',
  'radio',
  'switch',
  'tab',
  'menuitem',
  'option',
  'treeitem',
];

/** The first selector that gives exactly one visible element, or else the first visible match of any. */
export async function locate(page: Page, target: Target, scope: Scope, signal: AbortSignal): Promise<Locator> {
  const { candidates, tried } = searchFor(page, target, scope);
  const deadline = Date.now() + LOCATE_TIMEOUT_MS;
  do {
    let ambiguous: Locator | undefined;
    for (const candidate of candidates) {
      // One selector that this browser cannot parse must not hide the others.
      const count = await candidate.count().catch(() => 0);
      if (count === 1) return candidate.first();
      if (count > 1) ambiguous ??= candidate.first();
    }
    if (ambiguous) return ambiguous;
    await sleep(POLL_MS);
    throwIfAborted(signal);
  } while (Date.now() < deadline);
  throw new ToolError('recipe_failed', `${shownAddress(page.url())} shows no element for ${tried}`);
}

/** Until none of the selectors gives a visible element. */
export async function awaitGone(page: Page, target: Target, scope: Scope, signal: AbortSignal): Promise<void> {
  const { candidates, tried } = searchFor(page, target, scope);
  const deadline = Date.now() + GONE_TIMEOUT_MS;
  do {
    const counts = await Promise.all(candidates.map((candidate) => candidate.count().catch(() => 0)));
    if (counts.every((count) => count === 0)) return;
    await sleep(POLL_MS);
    throwIfAborted(signal);
  } while (Date.now() < deadline);
  throw new ToolError('timeout', `${shownAddress(page.url())} still shows ${tried}`);
}

function searchFor(page: Page, target: Target, scope: Scope): { candidates: Locator[]; tried: string } {
  const chains = target.map((chain) => [chain].flat().map((template) => compileSelector(template)(scope)));
  return {
    candidates: chains.flatMap((chain) => candidatesOf(page, chain)).map((all) => all.filter({ visible: true })),
    tried: chains.map((chain) => chain.join(' >>> ')).join(' | '),
  };
}

function candidatesOf(page: Page, [first = '', ...rest]: string[]): Locator[] {
  return rest.reduce((hosts, selector) => hosts.flatMap((host) => within(host, selector)), within(page, first));
}

/** Playwright's CSS, role and text engines all look into open shadow roots. */
function within(root: Page | Locator, selector: string): Locator[] {
  const [, engine, rest = ''] = /^(aria|text|xpath|pierce)\/(.*)$/s.exec(selector) ?? [];
  if (engine === 'aria') return byAccessibleName(root, rest);
  if (engine === 'text') return [root.getByText(rest, { exact: true }), root.getByText(rest)];
  if (engine === 'xpath') return [root.locator(`xpath=${rest}`)];
  return [root.locator(`css=${engine ? rest : selector}`)];
}

function byAccessibleName(root: Page | Locator, selector: string): Locator[] {
  const roleSuffix = /\[role=["']?(\w+)["']?\]$/.exec(selector);
  const name = selector.slice(0, roleSuffix?.index);
  const options = name ? { name, exact: true } : {};
  // Chromium's accessibility tree calls an img an image.
  if (roleSuffix) return [root.getByRole((roleSuffix[1] === 'image' ? 'img' : roleSuffix[1]) as Role, options)];
  const exact = { exact: true };
  return [
    INTERACTIVE_ROLES.reduce((any, role) => any.or(root.getByRole(role, options)), root.getByRole('button', options)),
    root.getByLabel(name, exact).or(root.getByPlaceholder(name, exact)),
    root.getByText(name, exact).or(root.getByAltText(name, exact)).or(root.getByTitle(name, exact)),
  ];
}

/**
 * Finds a snapshot's element by its rank among those of its name. A path would not do: parsing the snapshot adds
 * elements, such as a `tbody`, that a script left out.
 */
export function locatorOf(page: Page, element: Element): Locator {
  let root: NonNullable<Element['parent']> = element;
  while (root.parent) root = root.parent;
  let rank = 0;
  const pending = [...root.children].reverse();
  for (let node = pending.pop(); node && node !== element; node = pending.pop()) {
    // A template's content is a fragment, which the live document does not search either.
    if (!('attribs' in node)) continue;
    if (node.name === element.name) rank++;
    for (const child of node.children.toReversed()) pending.push(child);
  }
  const name = element.name.replaceAll('"', '');
  return page.locator(`xpath=(//*[local-name()="${name}"])[${rank + 1}]`);
}
