import type { Element } from 'domhandler';
import type { Page as LivePage } from 'playwright-core';
import { escapeTemplate, selectAll, type Page, type Target } from '#recipes';
import { childrenOf, classesOf, parentOf } from '../page/dom.js';
import { attributeIs, isStableName, tagOf } from '../page/selectors.js';

const NAMING_ATTRIBUTES = ['name', 'data-testid', 'aria-label', 'placeholder', 'href', 'role', 'type'];
const LONGEST_NAME = 100;

function ownSelectors(element: Element): string[] {
  const tag = tagOf(element);
  const { id, name, value, type } = element.attribs;
  const isChoice = name && value && /radio|checkbox|submit/.test(type ?? '');
  return [
    ...(id && isStableName(id) ? [`#${id}`] : []),
    ...(isChoice ? [tag + attributeIs('name', name) + attributeIs('value', value)] : []),
    ...NAMING_ATTRIBUTES.flatMap((key) => (element.attribs[key] ? tag + attributeIs(key, element.attribs[key]) : [])),
    ...classesOf(element).flatMap((each) => (isStableName(each) ? `${tag}.${each}` : [])),
  ];
}

/** A selector for this element alone: by its own names if they suffice, and by position only as far as needed. */
export function cssOf(element: Element, page: Page): string {
  const own = ownSelectors(element).find((css) => selectAll(css, page.html).length === 1);
  const parent = parentOf(element);
  if (own || !parent || element.name === 'body') return own ?? tagOf(element);
  const alike = childrenOf(parent).filter(({ name }) => name === element.name);
  const step = tagOf(element) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '');
  return `${cssOf(parent, page)} > ${step}`;
}

/** By role and name, if those find the element and no other; then by CSS. */
export async function targetOf(css: string, live: LivePage): Promise<Target> {
  const element = live.locator(`css=${css}`).first();
  const outline = await element.ariaSnapshot();
  const [, role, quoted] = /^- '?(\w+) ("(?:[^"\\]|\\.)*")/.exec(outline) ?? [];
  const name = quoted && (JSON.parse(quoted) as string);
  if (!name || name.length > LONGEST_NAME) return [escapeTemplate(css)];
  const named = live.getByRole(role as 'link', { name, exact: true });
  const [all, same] = await Promise.all([named.count(), named.and(element).count()]);
  return [...(all === 1 && same === 1 ? [`aria/${name}[role="${role}"]`] : []), css].map(escapeTemplate);
}
