import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { selectAll, textOf } from '#recipes';
import { AUTHORING_VERBS, LATEST, OTHER_DEEDS } from '../../lexicon/fields.js';
import { anyOf, exactly, startingWith } from '../../lexicon/match.js';
import { childrenOf, classesOf, siblingAfter } from '../../page/dom.js';
import { isStableName } from '../../page/selectors.js';
import type { Name } from './types.js';

const NAMING_ATTRIBUTES = ['itemprop', 'rel', 'data-testid', 'data-field', 'data-column', 'data-col', 'headers'];
const LABELLING_ATTRIBUTES = ['data-label', 'data-colname', 'data-title'];
const LONGEST_LABEL = 40;

export const OF_LATEST = startingWith(LATEST);

function isShort(text: string): boolean {
  return text.length <= LONGEST_LABEL && /\p{L}/u.test(text);
}

export function isLabel(node: AnyNode): boolean {
  const text = textOf(node);
  if (!isShort(text) || !isTag(node)) return isShort(text) && text.endsWith(':');
  // A column's header stands over its values, and a term that is a link is a row's title.
  if (node.name === 'th') return siblingAfter(node)?.name === 'td';
  if (node.name === 'dt') return selectAll('a[href]', node).length === 0;
  return text.endsWith(':') || node.name === 'label';
}

export function markupNames(element: Element): Name[] {
  const { attribs } = element;
  // What holds several blocks is named for one of them at best.
  const isWrapper = childrenOf(element).filter((child) => textOf(child) !== '').length > 1;
  const own = [...classesOf(element), attribs.id ?? ''].filter((name) => name !== '' && isStableName(name));
  const marked = [...own, ...NAMING_ATTRIBUTES.flatMap((key) => attribs[key] ?? [])];
  return [
    ...marked.map((text): Name => ({ text, source: isWrapper ? 'wrapper' : 'markup' })),
    ...LABELLING_ATTRIBUTES.flatMap((key): Name[] => (attribs[key] ? [{ text: attribs[key], source: 'label' }] : [])),
  ];
}

/** What words that end in "by" call the person after them. "Updated by" and "Last post by" name no author. */
export function nameForBy(lead: string): Name {
  const verb = /(\p{L}+) by\W*$/iu.exec(lead)?.[1] ?? '';
  const isOther =
    OF_LATEST.test(lead) ||
    (new RegExp(`(${anyOf(OTHER_DEEDS)})$`, 'i').test(verb) && !exactly(AUTHORING_VERBS).test(verb));
  return { text: isOther ? `${verb} by` : 'author', source: 'lead' };
}

function isStressed(node: AnyNode | undefined): boolean {
  if (!node || !isTag(node) || selectAll('a[href]', node).length > 0) return false;
  return /^(h[3-6]|strong|b)$/.test(node.name) || textOf(selectAll('strong, b', node)) === textOf(node);
}

/** Whether the piece before this one is its caption, by a look that it lacks, and has no other value after it. */
export function captions(pieces: AnyNode[], at: number): boolean {
  const [before, piece, after] = [pieces[at - 1], pieces[at]!, pieces[at + 1]];
  if (!before || !isTag(before) || !isShort(textOf(before)) || isStressed(piece)) return false;
  if (before.name !== 'td') return isStressed(before) && (!after || isStressed(after));
  const first = pieces[0] as Element;
  const isMarked = before.attribs.class === first.attribs.class && !!before.attribs.class;
  const isValue = isTag(piece) && piece.attribs.class !== before.attribs.class;
  return at % 2 === 1 && pieces.length >= 4 && (isStressed(before) || (isMarked && isValue));
}

/** What the piece before a value calls it. `isPair`: the two belong together. */
export function namesAfter(before: AnyNode | undefined, isPair: boolean): Name[] {
  const text = before ? textOf(before) : '';
  if (!before || !/\p{L}/u.test(text)) return [];
  if (isLabel(before)) return [{ text: text.replace(/^\W+|\s*:$/g, ''), source: 'label' }];
  if (isText(before)) {
    const lead = /(\p{L}+)\W*$/u.exec(text.slice(-LONGEST_LABEL))?.[1] ?? '';
    const opening = before.prev && OF_LATEST.test(textOf(before.prev)) ? `${textOf(before.prev)} ` : '';
    return [/^by$/i.test(lead) ? nameForBy(opening + text.slice(-LONGEST_LABEL)) : { text: lead, source: 'lead' }];
  }
  return isPair && isShort(text) && text.split(' ').length <= 3 ? [{ text, source: 'lead' }] : [];
}

/** The `key="value"` pairs and the `key: value` lines of a text. */
export function pairsIn(text: string): [key: string, value: string][] {
  const quoted = text.matchAll(/(?<![\w.-])([A-Za-z_][\w.-]{0,40})="([^"\\]*)"/g);
  const lines = text.matchAll(/^[ \t]*(\p{L}[\p{L} _-]{0,24}): (\S.*)$/gmu);
  return [...quoted, ...lines].map(([, key, value]) => [key!, value!]);
}
