import type { Element } from 'domhandler';
import { LAYOUT_CLASSES, STATE_CLASSES } from '../lexicon/markup.js';
import { anyOf } from '../lexicon/match.js';
import { classesOf } from '../values/kinds.js';
import { affinity, cheapest, unique, wordsOf } from '../values/text.js';
import { childrenOf, lineage, parentOf, shownElements } from './dom.js';

export interface Selector {
  css: string;
  cost: number;
}

/** What a selector is for: names like the field's are trusted more, and names made from the values less. */
export interface Purpose {
  field?: string;
  values?: string[];
}

/** One ranking for every selector: meaning beats names, and names beat position. */
const COST = {
  markedUp: 0.4,
  id: 0.6,
  className: 1,
  role: 1.3,
  meaningfulTag: 1.4,
  linkShape: 1.6,
  layoutClass: 2,
  plainTag: 2.4,
  generatedName: 4,
  position: 4,
  fromValue: 5,
  extraStep: 0.3,
  exclusion: 0.9,
  likeField: -0.8,
};
const MARKING_ATTRIBUTES = [
  'itemprop',
  'data-testid',
  'data-test',
  'data-field',
  'data-label',
  'data-colname',
  'headers',
];
const PLAIN_TAGS = new Set(['div', 'span', 'td', 'p', 'li', 'ul', 'tr', 'tbody', 'dd', 'section']);
const IDENTIFIER = /^-?[A-Za-z_][\w-]*$/;
const GENERATED = /\d{2,}|[-_]\d+$|^(css|sc|jss|svelte|emotion|ng)[-\d]|__(?=[\w-]*[\dA-Z])[\w-]{5,}$|[a-z]\d[a-z]/;
const LAYOUT = new RegExp(`^(${anyOf(LAYOUT_CLASSES)})`);
const STATE = new RegExp(`^(is-|has-)?(${anyOf(STATE_CLASSES)})$`);

export function isIdentifier(name: string): boolean {
  return IDENTIFIER.test(name);
}

export function isStableName(name: string): boolean {
  return IDENTIFIER.test(name) && !GENERATED.test(name) && !STATE.test(name);
}

function nameCost(name: string, base: number, { field, values = [] }: Purpose): number {
  if (!isStableName(name)) return COST.generatedName;
  const words = wordsOf(name).join('-');
  const isFromValue = values.some(
    (value) => value.length > 2 && `-${words}-`.includes(`-${wordsOf(value).join('-')}-`),
  );
  if (isFromValue) return COST.fromValue;
  return (LAYOUT.test(name) ? COST.layoutClass : base) + COST.likeField * affinity(field ?? '', name);
}

export function attributeIs(name: string, value: string, operator = '='): string {
  return `[${name}${operator}"${value.replace(/["\\]/g, '\\$&').replace(/\s/g, ' ')}"]`;
}

export function tagOf(element: Element): string {
  return IDENTIFIER.test(element.name) ? element.name : '*';
}

/** Ways to describe the element by itself, without its position. */
export function descriptions(element: Element, purpose: Purpose = {}): Selector[] {
  const tag = tagOf(element);
  const { id, role, rel, href } = element.attribs;
  const found: Selector[] = [
    { css: tag, cost: PLAIN_TAGS.has(tag) ? COST.plainTag : tag === 'h1' ? COST.id : COST.meaningfulTag },
  ];
  if (id && isStableName(id)) found.push({ css: `#${id}`, cost: nameCost(id, COST.id, purpose) });
  const classes = classesOf(element).filter((name) => IDENTIFIER.test(name));
  const byClass = classes.map((name) => ({ css: `.${name}`, cost: nameCost(name, COST.className, purpose) }));
  found.push(...cheapest(byClass, 4).map(({ css, cost }) => ({ css: tag + css, cost })));
  const [first, second] = cheapest(byClass);
  if (first && second) found.push({ css: tag + first.css + second.css, cost: second.cost + 0.6 });
  for (const name of MARKING_ATTRIBUTES) {
    const value = element.attribs[name];
    if (value && !/\d/.test(value)) found.push({ css: attributeIs(name, value), cost: COST.markedUp });
  }
  if (role) found.push({ css: tag + attributeIs('role', role), cost: COST.role });
  if (rel && !/^no/.test(rel)) found.push({ css: tag + attributeIs('rel', rel), cost: COST.role });
  const shape = href && /(\/[a-z_-]+\/)[^/]+\/?$|[?&]([a-z_]+=)[^&]*$/i.exec(href);
  if (shape) found.push({ css: tag + attributeIs('href', shape[1] ?? shape[2]!, '*='), cost: COST.linkShape });
  return cheapest(found);
}

/** Matches elements like these, by their tag and first name. */
export function selectorOfKinds(elements: Element[]): string {
  const kindOf = (element: Element): string =>
    [tagOf(element), ...classesOf(element).filter(isStableName).slice(0, 1)].join('.');
  return unique(elements.map(kindOf)).join(', ');
}

function positionOf(element: Element): string {
  const alike = childrenOf(parentOf(element) ?? element).filter(({ name }) => name === element.name);
  return `${tagOf(element)}:nth-of-type(${alike.indexOf(element) + 1})`;
}

/** Positions that hold whether or not a row has a named element more, such as a badge. */
function positionsAmongBare(element: Element): Selector[] {
  const tag = tagOf(element);
  const alike = childrenOf(parentOf(element) ?? element).filter(({ name }) => name === element.name);
  const bare = alike.filter(({ attribs }) => attribs.class === undefined);
  if (!bare.includes(element) || bare.length === alike.length) return [];
  const [before, after] = [bare.indexOf(element) + 1, bare.length - bare.indexOf(element)];
  return [`child(${before}`, `last-child(${after}`].map((nth) => ({
    css: `${tag}:nth-${nth} of ${tag}:not([class]))`,
    cost: COST.position + 0.1,
  }));
}

/** Tells the element from a sibling of the same look by what only that sibling holds. */
function exclusions(element: Element): string[] {
  const parent = parentOf(element);
  const looksAlike = (other: Element): boolean =>
    other !== element && other.name === element.name && other.attribs.class === element.attribs.class;
  const twins = parent ? childrenOf(parent).filter(looksAlike) : [];
  if (twins.length === 0 || twins.length > 3) return [];
  const inside = (outer: Element): string[] => unique(shownElements(childrenOf(outer)).map(tagOf));
  const own = inside(element);
  const theirs = twins.map(inside);
  const marks = theirs.map((tags) => tags.findLast((tag) => !own.includes(tag)));
  const found = marks.every(Boolean) ? [`:not(:has(${unique(marks).join(', ')}))`] : [];
  const ownMark = own.findLast((tag) => theirs.every((tags) => !tags.includes(tag)));
  return ownMark ? [...found, `:has(${ownMark})`] : found;
}

function refinedDescriptions(element: Element, purpose: Purpose): Selector[] {
  const plain = descriptions(element, purpose).slice(0, 5);
  const refined = exclusions(element).map((test) => ({
    css: plain[0]!.css + test,
    cost: plain[0]!.cost + COST.exclusion,
  }));
  const isNamedTwin = (other: Element): boolean => other.name === element.name && classesOf(other).length > 0;
  const isBare = element.attribs.class === undefined && childrenOf(parentOf(element) ?? element).some(isNamedTwin);
  const bare = isBare ? [{ css: `${tagOf(element)}:not([class])`, cost: COST.plainTag + COST.extraStep }] : [];
  return [...plain, ...refined, ...bare];
}

/** Selectors for an element below `root`, or anywhere in the page. They may match other elements too. */
export function selectorsFor(element: Element, root: Element | undefined, purpose: Purpose = {}): Selector[] {
  const line = lineage(element);
  const path = line.slice(0, root ? line.indexOf(root) : -2);
  const own = [
    ...refinedDescriptions(element, purpose),
    { css: positionOf(element), cost: COST.position },
    ...(root ? positionsAmongBare(element) : []),
  ];
  const found = [...own];
  for (const [level, ancestor] of path.slice(1, 7).entries()) {
    const contexts = refinedDescriptions(ancestor, purpose).filter(({ css }, rank) => rank < 2 || css.includes(':'));
    for (const context of contexts) {
      const joint = level === 0 ? ' > ' : ' ';
      for (const { css, cost } of own) {
        const combined =
          Math.max(cost, context.cost) + COST.extraStep * (1 + level / 4) + Math.min(cost, context.cost) / 8;
        found.push({ css: context.css + joint + css, cost: combined });
      }
    }
  }
  if (root && path.length > 0) {
    const steps = path.toReversed();
    found.push({ css: `:scope > ${steps.map(tagOf).join(' > ')}`, cost: COST.plainTag + COST.extraStep * path.length });
    found.push({
      css: `:scope > ${steps.map(positionOf).join(' > ')}`,
      cost: COST.position + COST.extraStep * path.length,
    });
  } else if (path.length > 0) {
    const anchor = path.findIndex((step, level) => level > 0 && isStableName(step.attribs.id ?? ''));
    const steps = (anchor > 0 ? path.slice(0, anchor) : path).toReversed().map(positionOf);
    const start = anchor > 0 ? `#${path[anchor]!.attribs.id}` : 'body';
    found.push({ css: [start, ...steps].join(' > '), cost: COST.position + COST.extraStep * steps.length });
  }
  return cheapest(unique(found, ({ css }) => css));
}
