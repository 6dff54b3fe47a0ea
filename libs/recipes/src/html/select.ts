import { compile, type Options } from 'css-select';
import { isTraversal, parse, type Selector, SelectorType } from 'css-what';
import type { AnyNode, Document, Element } from 'domhandler';
import * as domutils from 'domutils';
import { spend, spendOnText, withBoundedEffort } from '../effort.js';
import { messageOf, ToolError } from '../errors.js';
import { memoize } from '../memoize.js';
import { show, withAdded } from '../values.js';
import { elementsBelow, visitElements } from './elements.js';
import { isAmong, knownName } from './names.js';
import { ElementNode, isElement } from './nodes.js';
import { linearPseudos } from './nth.js';
import { LinearSiblings, type Test } from './siblings.js';

type Root = Document | Element;

const NO_SCOPE = new ElementNode('', '');
const USES_SCOPE = /:scope|(^|,)\s*[>+~]/i;

/** Counts what a selector looks at: ancestors, siblings, and the subtrees of `:has` and `:contains`. */
const adapter: Options<AnyNode, Element>['adapter'] = {
  ...domutils,
  isTag(node): node is Element {
    spend(1);
    return isElement(node);
  },
  // Attributes inherit nothing, so the library's slower test for own members is not needed.
  getAttributeValue: ({ attribs }, name) => attribs[name],
  hasAttrib: ({ attribs }, name) => attribs[name] !== undefined,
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

interface Search {
  matches: Test;
  /** Every match has one of these tags, if the selector tells. */
  names?: string[];
}

function compileSelectors(css: string, scope: AnyNode[]): Search {
  try {
    if (/^\s*$|[>+~,]$/.test(css.trimEnd())) throw new Error('it is incomplete');
    const selectors = parse(css);
    const names = namesOfSubjects(selectors);
    const isScoped = USES_SCOPE.test(css);
    const compileAll = (list: Selector[][]): Test => {
      const pseudos = { ...linearPseudos(css), ...siblings.pseudos };
      return compile<AnyNode, Element>(list, { adapter, pseudos, cacheResults: !isScoped }, scope);
    };
    const siblings: LinearSiblings = new LinearSiblings((selector) => compileAll([selector]));
    return { matches: compileAll(isScoped ? selectors : selectors.map((each) => siblings.rewrite(each))), names };
  } catch (error) {
    throw new ToolError('invalid_recipe', `${show(css)} is not a CSS selector: ${messageOf(error)}`);
  }
}

function namesOfSubjects(selectors: Selector[][]): Search['names'] {
  const firsts = selectors.map((selector) => selector[selector.findLastIndex(isTraversal) + 1]);
  if (!firsts.every((first) => first?.type === SelectorType.Tag)) return undefined;
  return [...new Set(firsts.map(({ name }) => knownName(name.toLowerCase())))];
}

/** Gives the `earlier` matches, and those below the root. */
function collect(root: Root, search: Search, earlier: Element[]): Element[] {
  const { matches, names } = search;
  if (isElement(root) && root.name === 'html') return earlier.concat(elementsBelow(root, names).filter(matches));
  let found = earlier;
  spend(root.children.length);
  for (const child of root.children) {
    if (!isElement(child)) continue;
    if ((!names || isAmong(names, child.name)) && matches(child)) found = withAdded(found, child);
    found = collect(child, search, found);
  }
  return found;
}

/** Finds the matches below a root, and with `withRoot` the root itself, as `querySelectorAll` would. */
export const compileCss = memoize((css): ((root: Root, withRoot?: boolean) => Element[]) => {
  // css-select reads `:scope` from this list at each test, so one compiled selector serves every row.
  const scope: AnyNode[] = [NO_SCOPE];
  const search = compileSelectors(css, scope);
  const findBelow = (root: Root): Element[] => collect(root, search, []);
  const findWithRoot = (root: Root): Element[] =>
    collect(root, search, isElement(root) && search.matches(root) ? [root] : []);
  return (root, withRoot = false) => {
    scope[0] = isElement(root) ? root : (root.children.find(isElement) ?? NO_SCOPE);
    try {
      return withBoundedEffort(withRoot ? findWithRoot : findBelow, Infinity, root);
    } finally {
      scope[0] = NO_SCOPE;
    }
  };
});

export function selectAll(css: string, root: Document | Element): Element[] {
  return compileCss(css)(root);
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
