import type { Element } from 'domhandler';
import { memoizeWeakly, selectAll, type Page } from '#recipes';
import { LOOK_ATTRIBUTE } from '../browser/document/rendered-markup.js';
import { classesOf } from '../values/kinds.js';
import { unique } from '../values/text.js';
import { lineage, parentOf } from './dom.js';
import { isIdentifier } from './selectors.js';

const MARKED = `[${LOOK_ATTRIBUTE}="unseen"]`;
const BY_MARKUP = ['[hidden]', '[style*="display:none"]', '[style*="display: none"]'];
const STRIKES = new Set(['del', 's', 'strike']);

/** A visitor does not see it: the browser said so, or its markup does. */
export const isUnseen: (element: Element) => boolean = memoizeWeakly((element: Element): boolean => {
  const { hidden, style = '', [LOOK_ATTRIBUTE]: look } = element.attribs;
  const parent = parentOf(element);
  return look === 'unseen' || hidden !== undefined || /display: ?none/.test(style) || (!!parent && isUnseen(parent));
});

/** What strikes the element out, as a former price is. */
export function strikerOf(element: Element): Element | undefined {
  return lineage(element).find(({ name, attribs }) => STRIKES.has(name) || attribs[LOOK_ATTRIBUTE] === 'struck');
}

const visibleNames = memoizeWeakly(
  (page: Page): Set<string> =>
    new Set(selectAll('[class], [id]', page.html).flatMap((each) => (isUnseen(each) ? [] : namesOf(each)))),
);

function namesOf(element: Element): string[] {
  const { id = '' } = element.attribs;
  return [...classesOf(element).map((name) => `.${name}`), `#${id}`].filter((css) => isIdentifier(css.slice(1)));
}

/** Selectors of what is hidden. They hold for pages as they are served too, by the names that the browser hid wherever it met them. */
export function hidingSelectors(rendered: Page[]): string[] {
  const isNeverSeen = (name: string): boolean => rendered.every((page) => !visibleNames(page).has(name));
  const hidden = rendered
    .flatMap((page) => selectAll(MARKED, page.html))
    .map((each) => namesOf(each).filter(isNeverSeen));
  const counts = new Map<string, number>();
  for (const name of hidden.flat()) counts.set(name, (counts.get(name) ?? 0) + 1);
  const likeliest = hidden.flatMap((names) => names.toSorted((a, b) => counts.get(b)! - counts.get(a)!).slice(0, 1));
  return [MARKED, ...BY_MARKUP, ...unique(likeliest)];
}
