import { compile, type Options } from 'css-select';
import { type AnyNode, type Document, Element, isTag } from 'domhandler';
import * as domutils from 'domutils';
import { spend, spendOnText, withBoundedEffort } from '../effort.js';
import { messageOf, ToolError } from '../errors.js';
import { memoize } from '../memoize.js';
import { show } from '../values.js';
import { linearPseudos } from './nth.js';

type Root = Document | Element;

const NO_SCOPE = new Element('', {});
const USES_SCOPE = /:scope|(^|,)\s*[>+~]/i;

/** Counts what a selector looks at: ancestors, siblings, and the subtrees of `:has` and `:contains`. */
const adapter: Options<AnyNode, Element>['adapter'] = {
  ...domutils,
  isTag(node): node is Element {
    spend(1);
    return isTag(node);
  },
  prevElementSibling(node) {
    let sibling = node.prev;
    while (sibling && !adapter!.isTag(sibling)) sibling = sibling.prev;
    return sibling;
  },
  getText(node) {
    if (isTag(node)) visitElements(node, () => undefined);
    const text = domutils.getText(node);
    spendOnText(text);
    return text;
  },
};

/** Finds the matches below a root, and with `withRoot` the root itself, as `querySelectorAll` would. */
export const compileCss = memoize((css): ((root: Root, withRoot?: boolean) => Element[]) => {
  // css-select reads `:scope` from this list at each test, so one compiled selector serves every row.
  const scope: AnyNode[] = [NO_SCOPE];
  let matches: (element: Element) => boolean;
  try {
    if (/^\s*$|[>+~,]$/.test(css.trimEnd())) throw new Error('it is incomplete');
    const options = { adapter, pseudos: linearPseudos(css), cacheResults: !USES_SCOPE.test(css) };
    matches = compile<AnyNode, Element>(css, options, scope);
  } catch (error) {
    throw new ToolError('invalid_recipe', `${show(css)} is not a CSS selector: ${messageOf(error)}`);
  }
  return (root, withRoot = false) => {
    scope[0] = isTag(root) ? root : (root.children.find(isTag) ?? NO_SCOPE);
    try {
      return withBoundedEffort(() => {
        const found = withRoot && isTag(root) && matches(root) ? [root] : [];
        visitElements(root, (element) => {
          if (matches(element)) found.push(element);
        });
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
    if (!isTag(child)) continue;
    visit(child);
    visitElements(child, visit);
  }
}

export function parentOf(node: AnyNode): Element | undefined {
  return node.parent && isTag(node.parent) ? node.parent : undefined;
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
  return [element, parentOf(element)].some((candidate) => {
    const attributes = candidate?.attribs ?? {};
    return (
      attributes.disabled !== undefined ||
      attributes['aria-disabled'] === 'true' ||
      // On a parent, a class such as "prev-disabled" may speak of another child.
      (candidate === element ? /(^|[\s_-])disabled(\s|$)/i : /(^|\s)disabled(\s|$)/i).test(attributes.class ?? '')
    );
  });
}
