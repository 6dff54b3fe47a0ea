// These functions run in the page, and so can use nothing outside themselves.
import type { Box } from './types.js';

/** By how much the window must grow to show all of a page that scrolls inside a box of its own. */
export function hiddenHeight(): number {
  const beyond = document.documentElement.scrollHeight - innerHeight;
  if (beyond > 1) return window === top ? 0 : beyond;
  const scrollers = [...document.querySelectorAll('body, body *')].filter(
    (each) => each.clientHeight > innerHeight / 2 && /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
  return Math.max(0, ...scrollers.map((each) => each.scrollHeight - each.clientHeight));
}

/** Makes a frame element show so much more of its document. */
export function growFrame(frame: HTMLElement, by: number): void {
  if (by <= 0) return;
  frame.style.setProperty('height', `${frame.offsetHeight + by}px`, 'important');
  frame.style.setProperty('max-height', 'none', 'important');
}

export interface Measured {
  boxes: Box[];
  height: number;
}

/** Measures each text that is drawn, and notes its box's number, from `first` on, on the element that holds it. */
export function measureTexts([attribute, first, most, longest]: readonly [string, number, number, number]): Measured {
  type Rect = { left: number; top: number; right: number; bottom: number };
  const boxes: Box[] = [];
  const tidy = (text: string | null): string => (text ?? '').replace(/\s+/g, ' ').trim();
  const overlap = (a: Rect, b: Rect): Rect => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });
  const add = (holder: Element, written: string | null, rect: Rect, clip: Rect): void => {
    const { left, top, right, bottom } = overlap(rect, clip);
    const text = tidy(written);
    if (!text || text.length > longest || right - left < 2 || bottom - top < 2 || first + boxes.length >= most) return;
    const href = holder.closest('a')?.href;
    const link = typeof href === 'string' && /^https?:/.test(href) && href.length <= longest ? href : undefined;
    const [x, y, width, height] = [left, top, right - left, bottom - top].map(Math.round);
    holder.setAttribute(attribute, `${holder.getAttribute(attribute) ?? ''} ${first + boxes.length}`);
    boxes.push({ text, x: x!, y: y!, width: width!, height: height!, link });
  };
  const rectOf = (first: Node, last: Node): Rect => {
    const range = document.createRange();
    range.setStartBefore(first);
    range.setEndAfter(last);
    return range.getBoundingClientRect();
  };
  // A stressed word belongs to the text around it. A label before a value does not.
  const isPartOfText = (node: Node): boolean =>
    !(node instanceof Element) ||
    (node.matches('b, i, u, em, strong, mark, sub, sup, wbr') &&
      node.childElementCount === 0 &&
      !tidy(node.textContent).endsWith(':'));

  const shownIn = (element: Element): Node[] => {
    const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
    return assigned.length > 0 ? assigned : [...(element.shadowRoot ?? element).childNodes];
  };

  const visit = (element: Element, outer: Rect): void => {
    const style = getComputedStyle(element);
    if (style.display === 'none' || style.opacity === '0' || element.matches('script, style, svg, noscript')) return;
    const own = element.getBoundingClientRect();
    const within = style.position === 'fixed' ? whole : outer;
    const clips = style.overflow !== 'visible' && !/^(inline|contents)$/.test(style.display);
    const clip = clips && element !== document.body ? overlap(within, own) : within;
    const isDrawn = style.display === 'contents' || element.checkVisibility({ visibilityProperty: true });
    const shown = (text: string | null, rect: Rect): void => void (isDrawn && add(element, text, rect, clip));

    if (element instanceof HTMLImageElement) return shown(element.alt, own);
    if (element instanceof HTMLSelectElement) return shown(element.selectedOptions[0]?.label ?? '', own);
    if (element instanceof HTMLTextAreaElement) return shown(element.value, own);
    if (element instanceof HTMLInputElement)
      return shown(/^(text|search|email|tel|url|number|date|time)$/.test(element.type) ? element.value : '', own);
    const isFolded = element instanceof HTMLDetailsElement && !element.open;
    const nodes = isFolded ? [...element.querySelectorAll(':scope > summary')] : shownIn(element);
    let run: Node[] = [];
    const endRun = (): void => {
      const parts = run.filter((node) => node instanceof Text || node instanceof Element);
      if (parts.some((node) => node instanceof Text && tidy(node.data)))
        shown(parts.map((node) => node.textContent).join(''), rectOf(parts[0]!, parts.at(-1)!));
      else for (const node of parts) if (node instanceof Element) visit(node, clip);
      run = [];
    };
    for (const node of nodes) {
      if (isPartOfText(node)) run.push(node);
      else {
        endRun();
        visit(node as Element, clip);
      }
    }
    endRun();
  };

  for (const each of document.querySelectorAll(`[${attribute}]`)) each.removeAttribute(attribute);
  scrollTo({ left: 0, top: 0, behavior: 'instant' });
  const height = Math.max(innerHeight, window === top ? document.documentElement.scrollHeight : 0);
  const whole = { left: 0, top: 0, right: innerWidth, bottom: height };
  if (document.body) visit(document.body, whole);
  return { boxes, height };
}
