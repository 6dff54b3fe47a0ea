import { type ChildNode, type Document, type Element, isTag, isText, type ParentNode } from 'domhandler';
import { setChildren } from './changes.js';
import { blankAttributes } from './nodes.js';
import { selectAll } from './select.js';

/** On a frame in a browser's snapshot: the markup of the document that it shows. */
export const FRAME_DOCUMENT = 'data-tooldrop-document';

/** Puts a declared shadow root in its host, and the host's children in its slots. Those without a slot are not shown. */
export function openShadowRoot(template: Element): void {
  const host = template.parent;
  const content = template.children[0] as Document | undefined;
  if (!host || !isTag(host) || !content) return;
  const slots = new Map(
    selectAll('slot', content)
      .reverse()
      .map((slot) => [slot.attribs.name ?? '', slot]),
  );
  const assigned = new Map<Element, ChildNode[]>();
  const unassigned: Element[] = [];
  for (const child of host.children) {
    if (child === template || !(isTag(child) || isText(child))) continue;
    const slot = slots.get(isTag(child) ? (child.attribs.slot ?? '') : '');
    if (!slot) {
      if (isTag(child)) unassigned.push(child);
    } else if (!assigned.get(slot)?.push(child)) assigned.set(slot, [child]);
  }
  for (const [slot, nodes] of assigned) setChildren(slot, nodes);
  for (const element of unassigned) element.attribs = Object.assign(blankAttributes(), element.attribs, { hidden: '' });
  setChildren(host, [...content.children, ...unassigned]);
}

/** Gives a frame the content of its document's body, if the markup holds that document. */
export function openFrame(frame: Element, parse: (markup: string) => Document | undefined): void {
  const markup = frame.attribs[FRAME_DOCUMENT] ?? frame.attribs.srcdoc;
  delete frame.attribs[FRAME_DOCUMENT];
  const document = markup ? parse(markup) : undefined;
  setChildren(frame, (document && selectAll('body', document)[0]?.children) ?? []);
}

export function isDeeperThan(most: number, root: ParentNode): boolean {
  let level = root.children.filter(isTag);
  for (let depth = 0; depth < most && level.length > 0; depth++) {
    level = level.flatMap(({ children }) => children.filter(isTag));
  }
  return level.length > 0;
}
