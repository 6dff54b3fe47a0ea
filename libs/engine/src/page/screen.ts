import type { Element } from 'domhandler';
import { collapse, selectAll, textOf, type Page } from '#recipes';
import type { Composed } from '../browser/document/composed.js';
import type { Frames } from '../browser/document/frames.js';
import { startingWith, withWord } from '../lexicon/match.js';
import { DANGER_CLASSES, DANGER_TITLES } from '../lexicon/writes.js';
import { soundsLikeWrite } from '../net/safety.js';
import { lineage, parentOf, siblingBefore } from './dom.js';
import { attributeIs } from './selectors.js';

/** For each tag, one letter an element in document order: hidden, visible, or visible with a pointer for a cursor. */
type Looks = [tag: string, letters: string][];

/** Runs in the page. */
function readLooks({ root, originals }: Composed, within: (frame: globalThis.Element) => Looks | undefined): Looks {
  const looks = new Map<string, string>();
  const add = (tag: string, letters: string): unknown => looks.set(tag, (looks.get(tag) ?? '') + letters);
  // Of a frame, a snapshot has only what is in its body.
  for (const copy of window === top ? [root, ...root.querySelectorAll('*')] : root.querySelectorAll('body *')) {
    const element = originals.get(copy)!;
    const { width, height } = element.getBoundingClientRect();
    const isVisible = width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
    add(copy.localName, !isVisible ? 'h' : getComputedStyle(element).cursor === 'pointer' ? 'p' : 'v');
    for (const [tag, letters] of within(element) ?? []) add(tag, letters);
  }
  return [...looks];
}

const CONFIRMS = /^(data-(turbo-)?(method|confirm)|(data-)?hx-(post|put|patch|delete|confirm))$/;
const DANGER_CLASS = withWord(DANGER_CLASSES);
const DANGER_TITLE = startingWith(DANGER_TITLES);

/** A page, and which of its elements a person can see. Of a page that was only fetched, all count as seen. */
export class Screen {
  readonly elements: Element[];
  private readonly letters = new Map<Element, string | undefined>();
  private readonly positions = new Map<Element, number>();

  constructor(
    readonly page: Page,
    looks: Looks = [],
  ) {
    this.elements = selectAll('*', page.html);
    const byTag = new Map(looks);
    const counts = new Map<string, number>();
    for (const [position, element] of this.elements.entries()) {
      const rank = counts.get(element.name) ?? 0;
      counts.set(element.name, rank + 1);
      this.letters.set(element, byTag.get(element.name)?.[rank]);
      this.positions.set(element, position);
    }
  }

  static async of(page: Page, frames: Frames): Promise<Screen> {
    return new Screen(page, await frames.read(readLooks, null).catch(() => []));
  }

  isVisible(element: Element): boolean {
    return this.letters.get(element) !== 'h';
  }

  looksClickable(element: Element): boolean {
    return this.letters.get(element) === 'p';
  }

  positionOf(element: Element): number {
    return this.positions.get(element) ?? 0;
  }

  visible(css: string, root?: Element): Element[] {
    return selectAll(css, root ?? this.page.html).filter((element) => this.isVisible(element));
  }

  headings(): string[] {
    return this.visible('h1, h2').map((heading) => textOf(heading));
  }

  /** What a person would call a field. */
  labelOf(field: Element): string {
    const { id, placeholder, title, 'aria-label': label, 'aria-labelledby': labelledBy } = field.attribs;
    const named = [
      ...(id ? selectAll(`label${attributeIs('for', id)}`, this.page.html) : []),
      ...(labelledBy ? selectAll(attributeIs('id', labelledBy), this.page.html) : []),
    ].map((element) => textOf(element));
    const around = lineage(field).find(({ name }) => name === 'label');
    const inside = around && textOf(around.children.filter((child) => child !== field));
    return collapse([...named, inside, label, placeholder, title].find(Boolean) ?? '');
  }

  /** Everything that hints at a field's purpose, the text before it included. */
  hintsOf(field: Element): string {
    const { name, id, placeholder, type } = field.attribs;
    const label = this.labelOf(field);
    const before = siblingBefore(field) ?? siblingBefore(parentOf(field) ?? field);
    const beside = !label && before && before.name !== 'select' ? textOf(before).slice(0, 40) : '';
    return [label, beside, name, id, placeholder, type === 'search' ? type : ''].join(' ');
  }
}

/** What a link or button says. */
export function captionOf(element: Element): string {
  const { value, title, alt, 'aria-label': label } = element.attribs;
  const shown = element.name === 'input' ? value : textOf(element);
  return collapse(shown || label || title || alt || selectAll('img[alt]', element)[0]?.attribs.alt || '');
}

/** Markup that frameworks put on controls that change something, whatever these say. */
export function isMarkedAsWrite(element: Element): boolean {
  return lineage(element)
    .slice(0, 3)
    .some(
      ({ attribs }) =>
        Object.entries(attribs).some(([name, value]) => CONFIRMS.test(name) && value.toLowerCase() !== 'get') ||
        /confirm\(/.test(attribs.onclick ?? '') ||
        DANGER_CLASS.test(attribs.class ?? '') ||
        DANGER_TITLE.test(attribs.title ?? attribs['aria-label'] ?? ''),
    );
}

export function mayWrite(button: Element): boolean {
  return isMarkedAsWrite(button) || soundsLikeWrite(captionOf(button));
}
