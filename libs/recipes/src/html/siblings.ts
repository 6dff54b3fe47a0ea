import { isTraversal, type PseudoSelector, type Selector, SelectorType } from 'css-what';
import { type Element, isTag, type ParentNode } from 'domhandler';
import { nextElementSibling } from 'domutils';
import { memoizeWeakly } from '../memoize.js';
import { rankOf } from './nth.js';

export type Test = (element: Element) => boolean;

const { Adjacent, Descendant, Pseudo, Sibling } = SelectorType;
const LISTS = ['is', 'where', 'matches', 'not'];

const outermostIn = memoizeWeakly<ParentNode, Map<Test, Element | undefined>>(() => new Map());

/** Whether any sibling on that side passes. The one that stands furthest out tells it for all. */
function hasSibling(side: 'prev' | 'next', test: Test): Test {
  const passes = (node: ParentNode['children'][number]): node is Element => isTag(node) && test(node);
  return (element) => {
    const { parent } = element;
    if (!parent) return false;
    const known = outermostIn(parent);
    if (!known.has(test)) known.set(test, parent.children[side === 'prev' ? 'find' : 'findLast'](passes));
    const outermost = known.get(test);
    return outermost !== undefined && rankOf(outermost, side, false) < rankOf(element, side, false);
  };
}

/**
 * For `a ~ b`, `:has(+ b)` and `:has(~ b)`, css-select goes through all siblings at each element, which is quadratic in a
 * long list. This puts pseudo-classes in their place that do not. The selectors must not depend on `:scope`.
 */
export class LinearSiblings {
  readonly pseudos: Record<string, Test> = {};

  constructor(private readonly compile: (selector: Selector[]) => Test) {}

  rewrite(selector: Selector[]): Selector[] {
    const at = selector.findLastIndex(({ type }) => type === Sibling);
    const rest = selector.slice(at + 1).map((token) => (token.type === Pseudo ? this.rewritePseudo(token) : token));
    return at < 0 ? rest : [this.pseudoFor(hasSibling('prev', this.testOf(selector.slice(0, at)))), ...rest];
  }

  private rewritePseudo(token: PseudoSelector): Selector {
    const { name, data } = token;
    if (!Array.isArray(data)) return token;
    if (LISTS.includes(name)) {
      return { ...token, data: data.map((each) => (each[0] && isTraversal(each[0]) ? each : this.rewrite(each))) };
    }
    const [[combinator, ...steps] = [], another] = data;
    if (name !== 'has' || another || (combinator?.type !== Adjacent && combinator?.type !== Sibling)) return token;
    const sibling = fromItsStart(steps);
    if (!sibling) return token;
    const test = this.testOf(sibling);
    if (combinator.type === Sibling) return this.pseudoFor(hasSibling('next', test));
    return this.pseudoFor((element) => {
      const next = nextElementSibling(element);
      return next !== null && test(next);
    });
  }

  private testOf(selector: Selector[]): Test {
    return this.compile(this.rewrite(selector));
  }

  private pseudoFor(test: Test): Selector {
    const name = `sibling ${Object.keys(this.pseudos).length}`;
    this.pseudos[name] = test;
    return { type: Pseudo, name, data: null };
  }
}

/** `a > b` as `a:has(> b)`. In `a:has(b c)`, css-select lets `a` itself be the `b`, so `a b c` has no such form. */
function fromItsStart(steps: Selector[]): Selector[] | undefined {
  const at = steps.findIndex(isTraversal);
  if (at < 0) return steps.length > 0 ? steps : undefined;
  const rest = steps.slice(steps[at]!.type === Descendant ? at + 1 : at);
  if (steps[at]!.type === Descendant && rest.some(isTraversal)) return undefined;
  return [...steps.slice(0, at), { type: Pseudo, name: 'has', data: [rest] }];
}
