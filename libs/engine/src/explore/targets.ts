import type { Element } from 'domhandler';
import type { FrameLocator, Locator, Page as LivePage } from 'playwright-core';
import { escapeTemplate, selectAll, type Page, type Target } from '#recipes';
import { composedSelector } from '../browser/document/composed.js';
import { frameAround, frameSteps, inFrameOf } from '../browser/document/targets.js';
import { childrenOf, parentOf } from '../page/dom.js';
import { attributeIs, isStableName, tagOf } from '../page/selectors.js';
import { classesOf } from '../values/kinds.js';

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

/** A selector for this element alone in its document: by its own names if they suffice, and by position only as far as needed. */
export function cssOf(element: Element, page: Page): string {
  const frame = frameAround(element);
  const isUnique = (css: string): boolean =>
    selectAll(css, frame ?? page.html).filter((each) => frameAround(each) === frame).length === 1;
  const own = ownSelectors(element).find(isUnique);
  const parent = parentOf(element);
  if (own || !parent || element.name === 'body') return own ?? tagOf(element);
  const alike = childrenOf(parent).filter(({ name }) => name === element.name);
  const step = tagOf(element) + (alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : '');
  return `${parent === frame ? 'body' : cssOf(parent, page)} > ${step}`;
}

/** From the outermost frame on. */
function wayInto(frame: Element | undefined, page: Page): string[] {
  return frame ? [...wayInto(frameAround(frame), page), cssOf(frame, page)] : [];
}

async function isAlone(all: Locator, element: Locator): Promise<boolean> {
  return (await Promise.all([all.count(), all.and(element).count()])).every((count) => count === 1);
}

/** For an element of a snapshot: by role and name, if those find it and no other; then by CSS. */
export async function targetOf(shown: Element, page: Page, live: LivePage): Promise<Target> {
  const [css, frames] = [cssOf(shown, page), wayInto(frameAround(shown), page)];
  const document = frames.reduce<LivePage | FrameLocator>(
    (outer, frame) => outer.locator(composedSelector(frame)).first().contentFrame(),
    live,
  );
  const element = document.locator(composedSelector(css));
  const [outline, isPlain] = await Promise.all([
    element.first().ariaSnapshot(),
    isAlone(document.locator(`css=${css}`), element),
  ]);
  const [, role, quoted] = /^- '?(\w+) ("(?:[^"\\]|\\.)*")/.exec(outline) ?? [];
  const name = quoted && (JSON.parse(quoted) as string);
  const isNamed =
    name &&
    name.length <= LONGEST_NAME &&
    (await isAlone(document.getByRole(role as 'link', { name, exact: true }), element));
  const selectors = [...(isNamed ? [`aria/${name}[role="${role}"]`] : []), isPlain ? css : `pierce/${css}`];
  return inFrameOf([frameSteps(frames).map(escapeTemplate)], selectors.map(escapeTemplate));
}
