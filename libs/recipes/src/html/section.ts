import { type Element, isTag } from 'domhandler';
import { collapse } from '../values.js';
import { compileCss, parentOf } from './select.js';
import { textOf } from './text.js';

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'dt'];

/** The elements after the heading with this text, up to the next heading of its rank or a higher one. */
export function compileSection(title: string): (roots: Element[]) => Element[] | undefined {
  const wanted = withoutColon(title);
  const headings = compileCss(HEADINGS.join(', '));
  return (roots) => {
    const heading = roots.flatMap((root) => headings(root, true)).find((each) => withoutColon(textOf(each)) === wanted);
    return heading && sectionUnder(heading);
  };
}

export function sectionUnder(heading: Element): Element[] {
  const ends = compileCss(HEADINGS.slice(0, HEADINGS.indexOf(heading.name) + 1).join(', '));
  let start = heading;
  for (let parent = parentOf(start); parent && textOf(parent) === textOf(heading); parent = parentOf(start))
    start = parent;
  const section: Element[] = [];
  for (let node = start.next; node; node = node.next) {
    if (!isTag(node)) continue;
    if (ends(node, true).length > 0) break;
    section.push(node);
  }
  return section;
}

function withoutColon(text: string): string {
  return collapse(text).replace(/ ?[:：]$/, '');
}
