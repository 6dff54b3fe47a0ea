import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { memoizeWeakly, textOf } from '#recipes';
import { LOOK_ATTRIBUTE } from '../../browser/document/rendered-markup.js';
import type { Redact } from '../../session/redact.js';
import { groupedBy, unique } from '../../values/text.js';
import { classesOf } from '../../values/kinds.js';
import { childrenOf, lineage, parentOf, shownElements } from '../dom.js';
import { isIdentifier } from '../selectors.js';
import { isUnseen } from '../visibility.js';
import { LEFT_OUT, namesSecret, quoted } from './quoting.js';

/** What fields hold is what someone typed, or a token. */
const NEVER_SHOWN = new Set('script style template noscript svg link input textarea datalist'.split(' '));
const TELLING = /^(href|src|title|alt|datetime|itemprop|property|name|content|role|aria-label|colspan|data-.+)$/;
const MOST = { classes: 4, attributes: 4, alike: 12, makes: 5 };
const LENGTH = { attribute: 60, text: 80, sought: 240 };

const kindOf = (element: Element): string =>
  [element.name, ...classesOf(element).filter(isIdentifier).slice(0, 1)].join('.');

const saysSomething: (element: Element) => boolean = memoizeWeakly(
  (element: Element): boolean =>
    !NEVER_SHOWN.has(element.name) &&
    (element.name === 'br' ||
      element.name === 'td' ||
      ['href', 'src', 'content', 'title'].some((name) => name in element.attribs) ||
      element.children.some((node) => (isTag(node) ? saysSomething(node) : isText(node) && node.data.trim() !== ''))),
);

/** A page as an indented tree of selectors and texts, nearest to some elements first, in about `size` characters. */
export class MarkupOutline {
  private readonly toSought: Set<Element>;
  private readonly unfolded = new Map<Element, Element[]>();
  private readonly shown = new Set<Element>();

  constructor(
    private readonly sought: Element[],
    private readonly hide: Redact,
  ) {
    this.toSought = new Set(sought.flatMap(lineage));
  }

  lines(size: number): string[] {
    const waiting = new Set(this.sought);
    let room = size;
    // A set is walked in the order in which it grows, so this goes outwards step by step.
    for (const element of waiting) {
      for (const each of lineage(element).filter((outer) => !this.shown.has(outer))) {
        room -= this.labelOf(each).length + Math.min(textOf(each.children.filter(isText)).length, LENGTH.text) + 12;
        this.shown.add(each);
      }
      if (room < 0) break;
      for (const near of this.neighboursOf(element)) waiting.add(near);
    }
    return unique(this.sought.map((each) => lineage(each).at(-1)!)).flatMap((root) => this.linesOf(root, ''));
  }

  private neighboursOf(element: Element): Element[] {
    const parent = parentOf(element);
    const siblings = parent ? this.unfoldedIn(parent) : [];
    const at = siblings.indexOf(element);
    return [this.unfoldedIn(element)[0], siblings[at + 1], siblings[at - 1], parent].filter((each) => !!each);
  }

  /** Of many rows of a kind: those that are sought, and the first of each make. */
  private unfoldedIn(parent: Element): Element[] {
    let kept = this.unfolded.get(parent);
    if (kept) return kept;
    const all = childrenOf(parent).filter((child) => saysSomething(child) || this.toSought.has(child));
    const makeOf = (row: Element): string => unique(shownElements([row]).map(kindOf)).join();
    const folded = new Set(
      groupedBy(all, kindOf)
        .filter((alike) => alike.length > MOST.alike && !/^t[dh]$/.test(alike[0]!.name))
        .flatMap((alike) => {
          const firsts = new Set(unique(alike, makeOf).slice(0, MOST.makes));
          return alike.filter((row) => !firsts.has(row) && !this.toSought.has(row));
        }),
    );
    this.unfolded.set(parent, (kept = all.filter((child) => !folded.has(child))));
    return kept;
  }

  private linesOf(element: Element, indent: string, lead = ''): string[] {
    const label = lead + this.labelOf(element);
    const length = this.sought.includes(element) ? LENGTH.sought : LENGTH.text;
    const parts = element.children.filter((node) =>
      isTag(node) ? this.shown.has(node) || saysSomething(node) : isText(node) && node.data.trim() !== '',
    );
    const isShown = (node: AnyNode): boolean => !isTag(node) || this.shown.has(node);
    const [first] = parts;
    if (!first) return [indent + label];
    if (parts.length === 1 && isTag(first) && isShown(first)) return this.linesOf(first, indent, `${label} > `);
    if (!parts.filter(isTag).some(isShown)) {
      const text = quoted(wordsIn(parts, 2 * length), length, this.hide);
      return [`${indent}${label} ${parts.some(isTag) ? '… ' : ''}${text}`];
    }

    const lines = [indent + label];
    let skipped: Element[] = [];
    const flush = (): void => {
      const kinds = unique(skipped.map(kindOf)).slice(0, 3).join(', ');
      if (skipped.length > 0) lines.push(`${indent} … ${skipped.length} more: ${kinds}`);
      skipped = [];
    };
    for (const node of parts) {
      if (isTag(node) && !isShown(node)) skipped.push(node);
      // A text among elements that are left out goes with them.
      else if (isTag(node) || skipped.length === 0) {
        flush();
        const inner = `${indent} `;
        lines.push(...(isTag(node) ? this.linesOf(node, inner) : [inner + quoted(textOf([node]), length, this.hide)]));
      }
    }
    flush();
    return lines;
  }

  private labelOf(element: Element): string {
    const { id = '', name = '', property = '' } = element.attribs;
    const attributes = Object.entries(element.attribs)
      .filter(([attribute, value]) => TELLING.test(attribute) && attribute !== LOOK_ATTRIBUTE && value !== '')
      .slice(0, MOST.attributes)
      .map(([attribute, value]) => {
        const isSecret = namesSecret(attribute === 'content' ? `${name}${property}` : attribute);
        return `[${attribute}=${isSecret ? LEFT_OUT : quoted(value, LENGTH.attribute, this.hide)}]`;
      });
    const classes = classesOf(element).filter(isIdentifier).slice(0, MOST.classes);
    const parent = parentOf(element);
    const look = isUnseen(element) && !(parent && isUnseen(parent)) ? ' (hidden)' : '';
    return [element.name + (isIdentifier(id) ? `#${id}` : ''), ...classes].join('.') + attributes.join('') + look;
  }
}

/** The first whole texts in and below the nodes, without those of fields and scripts. */
function wordsIn(nodes: AnyNode[], length: number): string {
  let text = '';
  const waiting = nodes.toReversed();
  for (let node = waiting.pop(); node && text.length < length; node = waiting.pop()) {
    if (isText(node) && node.data.trim() !== '') text += ` ${node.data.trim()}`;
    else if (isTag(node) && !NEVER_SHOWN.has(node.name))
      for (const child of node.children.toReversed()) waiting.push(child);
  }
  return text;
}
