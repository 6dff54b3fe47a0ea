import type { AnyNode, Element } from 'domhandler';
import { isElement, isTextNode, textOf, type Page } from '#recipes';

/** Smaller numbers stand together by chance. */
const FEWEST_ROWS = 5;
const LONGEST_STATEMENT = 80;
const NOT_READ = new Set(['script', 'style', 'template', 'select', 'svg']);

function statesMoreThan(text: string, rows: number): boolean {
  const numbers = (text.match(/\d+(?:[,.\s]\d{3})*(?!\d)/g) ?? []).map((each) => Number(each.replace(/\D/g, '')));
  const at = numbers.findIndex((number, index) => number === 1 && numbers[index + 1] === rows);
  return text.length <= LONGEST_STATEMENT && at >= 0 && numbers.length === 3 && numbers.some((each) => each > rows);
}

/** An element outside the rows that counts them as the first of more, as "1–50 of 180" does in any language. */
export function rangeStatementOn(page: Page, rows: Element[], count: number): Element | undefined {
  if (count < FEWEST_ROWS) return undefined;
  const digits = String(count);
  const inRows = new Set<AnyNode>(rows);
  const waiting: AnyNode[] = [...page.html.children];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (isElement(node) && !inRows.has(node) && !NOT_READ.has(node.name))
      for (const child of node.children) waiting.push(child);
    if (!isTextNode(node) || !node.data.includes(digits)) continue;
    // Each number may have an element of its own.
    const holders = [node.parent, node.parent?.parent].filter((each): each is Element => !!each && isElement(each));
    const found = holders.find(({ children }) => children.length < 20 && statesMoreThan(textOf(children), count));
    if (found && /\p{L}|\//u.test(textOf(found))) return found;
  }
  return undefined;
}
