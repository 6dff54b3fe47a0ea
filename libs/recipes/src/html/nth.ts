import { type Element, isTag, type ParentNode } from 'domhandler';
import nthCheck from 'nth-check';
import { memoize, memoizeWeakly } from '../memoize.js';

/** Among fewer siblings, counting again is cheaper than remembering. */
const FEW_SIBLINGS = 32;
const FORMULA = /:nth-[a-z-]+\(([^()]*)\)/gi;

type Pseudo = (element: Element, formula?: string | null) => boolean;

interface Ranks {
  /** How many elements come before this one, and how many of those have its name. */
  before: Map<Element, [all: number, ofType: number]>;
  countByName: Map<string, number>;
}

const checkOf = memoize((formula) => nthCheck(formula), 500);

const ranksIn = memoizeWeakly((parent: ParentNode): Ranks => {
  const ranks: Ranks = { before: new Map(), countByName: new Map() };
  for (const child of parent.children) {
    if (!isTag(child)) continue;
    const ofType = ranks.countByName.get(child.name) ?? 0;
    ranks.before.set(child, [ranks.before.size, ofType]);
    ranks.countByName.set(child.name, ofType + 1);
  }
  return ranks;
});

/** How many elements, or how many of its name, stand on that side of it. */
export function rankOf(element: Element, side: 'prev' | 'next', isOfType: boolean): number {
  if (element.parent && element.parent.children.length > FEW_SIBLINGS) {
    const { before, countByName } = ranksIn(element.parent);
    const rank = before.get(element)?.[isOfType ? 1 : 0] ?? 0;
    return side === 'prev' ? rank : (isOfType ? (countByName.get(element.name) ?? 0) : before.size) - 1 - rank;
  }
  let rank = 0;
  for (let node = element[side]; node; node = node[side]) {
    if (isTag(node) && (!isOfType || node.name === element.name)) rank++;
  }
  return rank;
}

function nth(side: 'prev' | 'next', isOfType: boolean): Pseudo {
  return (element, formula) => checkOf(formula ?? '')(rankOf(element, side, isOfType));
}

const PSEUDOS: Record<string, Pseudo> = {
  'nth-child': nth('prev', false),
  'nth-last-child': nth('next', false),
  'nth-of-type': nth('prev', true),
  'nth-last-of-type': nth('next', true),
};

/**
 * css-select counts an element's siblings anew at each test, which is quadratic in a long list. These do not.
 * A selector with `of`, or with anything that is no formula, is left to the library.
 */
export function linearPseudos(css: string): Record<string, Pseudo> | undefined {
  const formulas = [...css.matchAll(FORMULA)].map(([, formula = '']) => formula);
  if (css.includes('\\') || formulas.length !== css.toLowerCase().split(':nth-').length - 1) return undefined;
  try {
    for (const formula of formulas) checkOf(formula);
    return PSEUDOS;
  } catch {
    return undefined;
  }
}
