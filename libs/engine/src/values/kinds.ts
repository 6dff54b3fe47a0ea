import type { Element } from 'domhandler';

export function classesOf(element: Element): string[] {
  return element.attribs.class?.split(/\s+/).filter(Boolean) ?? [];
}

/** An element's tag and first class. Further classes, and digits, mostly tell a state. */
export function kindOf(element: Element): string {
  return `${element.name}.${classesOf(element)[0]?.replace(/\d+/g, '') ?? ''}`;
}
