import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { textContent } from 'domutils';
import { collapse, selectAll, textOf } from '#recipes';
import { AUTHORING_VERBS, LATEST, OTHER_DEEDS } from '../lexicon/fields.js';
import { anyOf, exactly, startingWith } from '../lexicon/match.js';
import { classesOf } from '../values/kinds.js';
import { childrenOf, lineage, parentOf, siblingAfter, siblingBefore } from './dom.js';
import { headerOf } from './headers.js';
import { piecesOf } from './pieces.js';
import { isStableName } from './selectors.js';

/** What a page calls a value, and where it says so. */
export interface Name {
  text: string;
  source: 'header' | 'label' | 'key' | 'markup' | 'wrapper' | 'unit' | 'lead';
}

const NAMING_ATTRIBUTES = ['itemprop', 'rel', 'data-testid', 'data-field', 'data-column', 'data-col', 'headers'];
const LABELLING_ATTRIBUTES = ['data-label', 'data-colname', 'data-title'];
const LONGEST_LABEL = 40;

const OF_LATEST = startingWith(LATEST);

export const isTitle = ({ source }: Name): boolean => source === 'header' || source === 'label';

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

function markupNames(element: Element): Name[] {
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
function captions(pieces: AnyNode[], at: number): boolean {
  const [before, piece, after] = [pieces[at - 1], pieces[at]!, pieces[at + 1]];
  if (!before || !isTag(before) || !isShort(textOf(before)) || isStressed(piece)) return false;
  if (before.name !== 'td') return isStressed(before) && (!after || isStressed(after));
  const first = pieces[0] as Element;
  const isMarked = before.attribs.class === first.attribs.class && !!before.attribs.class;
  const isValue = isTag(piece) && piece.attribs.class !== before.attribs.class;
  return at % 2 === 1 && pieces.length >= 4 && (isStressed(before) || (isMarked && isValue));
}

/** What the piece before a value calls it. `isPair`: the two belong together. */
function namesAfter(before: AnyNode | undefined, isPair: boolean): Name[] {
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

/** What the page calls an element's value, the plainest name first. In the row `roots`, no cell names the next. */
export function namesOf(element: Element, roots: Element[] = []): Name[] {
  const [header, parent] = [headerOf(element), parentOf(element)];
  const above: Name[] = header ? [{ text: header, source: 'header' }] : [];
  const isRowsCell = parent && roots.includes(parent) && (header !== undefined || parent.name === 'tr');
  if (!parent || element === roots[0] || isRowsCell) return [...above, ...markupNames(element)];
  const pieces = piecesOf(parent);
  const at = pieces.indexOf(element);
  const before = at < 0 ? siblingBefore(element) : pieces[at - 1];
  // In "Published <time>", the name of the whole is the name of the time.
  const isPoint =
    pieces.length === 2 && before && (isText(before) || isLabel(before)) && textOf(before).split(' ').length <= 3;
  const inherited = isPoint ? namesOf(parent, roots).filter(({ source }) => source !== 'header') : [];
  // Under "Last post", "by Ada" is not the row's author.
  const isOwn = ({ text }: Name): boolean =>
    text !== 'author' || !lineage(element).some((each) => OF_LATEST.test(headerOf(each) ?? ''));
  const told = namesAfter(before, pieces.length === 2 || (at > 0 && captions(pieces, at))).filter(isOwn);
  return [...above, ...told, ...inherited, ...markupNames(element)];
}

/** The values in an element that have none of their own: after `<b>Name:</b>`, as `key="value"`, or as a `key: value` line. */
export function labelledTexts(element: Element): { name: Name; text: string }[] {
  const pieces = piecesOf(element);
  if (!pieces.some(isText)) return [];
  const bare = pieces.flatMap((piece, at): { name: Name; text: string } | [] => {
    const [before, text] = [pieces[at - 1], textOf(piece)];
    if (!isText(piece) || !before || !isTag(before)) return [];
    // Without a colon it is less sure.
    const source = isLabel(before) || text.startsWith(':') ? 'label' : 'lead';
    if (source === 'lead' && !(pieces.length === 2 && captions(pieces, at))) return [];
    return { name: { text: textOf(before).replace(/\s*:$/, ''), source }, text: text.replace(/^:\s*/, '') };
  });
  const quoted = textContent(element).matchAll(/(?<![\w.-])([A-Za-z_][\w.-]{0,40})="([^"\\]*)"/g);
  const lines = textContent(element).matchAll(/^[ \t]*(\p{L}[\p{L} _-]{0,24}): (\S.*)$/gmu);
  const pairs = [...quoted, ...lines].filter(([, key]) => !bare.some(({ name }) => name.text === key));
  return [
    ...bare,
    ...pairs.map(([, key, value]) => ({ name: { text: key, source: 'label' } as Name, text: collapse(value!) })),
  ];
}
