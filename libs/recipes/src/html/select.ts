import { compile, type Options } from 'css-select';
import { isTraversal, parse, type Selector, SelectorType } from 'css-what';
import type { AnyNode, Document, Element } from 'domhandler';
import * as domutils from 'domutils';
import { spend, spendOnText, withBoundedEffort } from '../effort.js';
import { messageOf, ToolError } from '../errors.js';
import { memoize, memoizeWeakly } from '../memoize.js';
import { show } from '../values.js';
import { ElementNode, isElement } from './nodes.js';
import { linearPseudos } from './nth.js';
import { LinearSiblings, type Test } from './siblings.js';

type Root = Document | Element;

const NO_SCOPE = new ElementNode('', '', {});
const USES_SCOPE = /:scope|(^|,)\s*[>+~]/i;

/** Counts what a selector looks at: ancestors, siblings, and the subtrees of `:has` and `:contains`. */
const adapter: Options<AnyNode, Element>['adapter'] = {
  ...domutils,
  isTag(node): node is Element {
    spend(1);
    return isElement(node);
  },
  prevElementSibling(node) {
    let sibling = node.prev;
    while (sibling && !adapter!.isTag(sibling)) sibling = sibling.prev;
    return sibling;
  },
  getText(node) {
    if (isElement(node)) visitElements(node, () => undefined);
    const text = domutils.getText(node);
    spendOnText(text);
    return text;
  },
};

function compileSelectors(css: string, scope: AnyNode[]): { matches: Test; name?: string } {
  try {
    if (/^\s*$|[>+~,]$/.test(css.trimEnd())) throw new Error('it is incomplete');
    const selectors = parse(css);
    const name = nameOfSubject(selectors);
    const isScoped = USES_SCOPE.test(css);
    const compileAll = (list: Selector[][]): Test => {
      const pseudos = { ...linearPseudos(css), ...siblings.pseudos };
      return compile<AnyNode, Element>(list, { adapter, pseudos, cacheResults: !isScoped }, scope);
    };
    const siblings: LinearSiblings = new LinearSiblings((selector) => compileAll([selector]));
    return { matches: compileAll(isScoped ? selectors : selectors.map((each) => siblings.rewrite(each))), name };
  } catch (error) {
    throw new ToolError('invalid_recipe', `${show(css)} is not a CSS selector: ${messageOf(error)}`);
  }
}

/** The tag that every match has, if the selector tells. */
function nameOfSubject([selector = [], another]: Selector[][]): string | undefined {
  const first = selector[selector.findLastIndex(isTraversal) + 1];
  return !another && first?.type === SelectorType.Tag ? first.name.toLowerCase() : undefined;
}

/** A call's checks and its reader each search the whole page, and the compiler does so thousands of times. */
const elementsByName = memoizeWeakly((top: Element): Map<string, Element[]> => {
  const elements = new Map<string, Element[]>();
  visitElements(top, (element) => {
    if (!elements.get(element.name)?.push(element)) elements.set(element.name, [element]);
  });
  return elements;
});

function collect(root: Root, name: string | undefined, matches: Test, found: Element[]): void {
  if (name !== undefined && isElement(root) && root.name === 'html') {
    for (const element of elementsByName(root).get(name) ?? []) if (matches(element)) found.push(element);
    return;
  }
  spend(root.children.length);
  for (const child of root.children) {
    if (!isElement(child)) continue;
    if ((name === undefined || child.name === name) && matches(child)) found.push(child);
    collect(child, name, matches, found);
  }
}

/** Finds the matches below a root, and with `withRoot` the root itself, as `querySelectorAll` would. */
export const compileCss = memoize((css): ((root: Root, withRoot?: boolean) => Element[]) => {
  // css-select reads `:scope` from this list at each test, so one compiled selector serves every row.
  const scope: AnyNode[] = [NO_SCOPE];
  const { matches, name } = compileSelectors(css, scope);
  return (root, withRoot = false) => {
    scope[0] = isElement(root) ? root : (root.children.find(isElement) ?? NO_SCOPE);
    try {
      return withBoundedEffort(() => {
        const found = withRoot && isElement(root) && matches(root) ? [root] : [];
        collect(root, name, matches, found);
        return found;
      });
    } finally {
      scope[0] = NO_SCOPE;
    }
  };
});

export function selectAll(css: string, root: Document | Element): Element[] {
  return compileCss(css)(root);
}

/** Descendants in document order. A template's content is no element, so it is passed over. */
export function visitElements(root: Root, visit: (element: Element) => void): void {
  spend(root.children.length);
  for (const child of root.children) {
    if (!isElement(child)) continue;
    visit(child);
    visitElements(child, visit);
  }
}

export function parentOf(node: AnyNode): Element | undefined {
  return node.parent && isElement(node.parent) ? node.parent : undefined;
}

/** The element, then its ancestors. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) line.push(at);
  return line;
}

/** The nearest ancestor that passes the test. */
export function ancestorOf(node: AnyNode, test: (element: Element) => boolean): Element | undefined {
  let ancestor = parentOf(node);
  for (; ancestor && !test(ancestor); ancestor = parentOf(ancestor)) spend(1);
  return ancestor;
}

export function isDisabled(element: Element): boolean {
  const parent = parentOf(element);
  // On a parent, a class such as "prev-disabled" may speak of another child.
  return (
    saysDisabled(element, /(^|[\s_-])disabled(\s|$)/i) || (!!parent && saysDisabled(parent, /(^|\s)disabled(\s|$)/i))
  );
}

function saysDisabled({ attribs }: Element, inClass: RegExp): boolean {
  return attribs.disabled !== undefined || attribs['aria-disabled'] === 'true' || inClass.test(attribs.class ?? '');
}
