import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { memoizeWeakly, selectAll, textOf } from '#recipes';
import { LOOK_ATTRIBUTE } from '../browser/document/rendered-markup.js';
import { LONG_TEXT_HEADERS } from '../lexicon/fields.js';
import { ACTION_CLASSES, NOTE_CLASSES, ROW_OPENERS, UNSEEN_CLASSES } from '../lexicon/markup.js';
import { anyOf, containing, exactly, withWord } from '../lexicon/match.js';
import { soundsLikeWrite } from '../net/safety.js';
import { kindOf } from '../values/kinds.js';
import { lineage, parentOf } from './dom.js';
import { headerOf } from './headers.js';
import { isUnseen } from './visibility.js';

const NEVER_DATA = new Set('script style template svg noscript select textarea input button head'.split(' '));
const HOLDS_ACTIONS = new RegExp(`^(?!has-|with-)(.*[_-])?(${anyOf(ACTION_CLASSES)})$`);

const IS_NOTE = new RegExp(`(^|[\\s_-])(${anyOf(NOTE_CLASSES)})($|\\s)`);

const wasDrawn = memoizeWeakly((root: Element): boolean => selectAll(`[${LOOK_ATTRIBUTE}]`, root).length > 0);

/** Whether an element is a value that a person sees, and not a control or something kept for scripts. */
export function isData(element: Element): boolean {
  const { name, attribs } = element;
  const isCount = name === 'button' && parentOf(element)?.name === 'td' && /^\d+$/.test(textOf(element));
  if ((NEVER_DATA.has(name) && !isCount) || isUnseen(element)) return false;
  const classes = attribs.class ?? '';
  if (classes.split(/\s+/).some((each) => HOLDS_ACTIONS.test(each))) return false;
  // A class may hide an element on narrow screens alone, so it speaks only where no browser has.
  return !containing(UNSEEN_CLASSES).test(classes) || wasDrawn(lineage(element).at(-1)!);
}

function isCommand(node: AnyNode): boolean {
  if (!isTag(node) || node.name !== 'a') return false;
  const caption = textOf(node);
  return (
    exactly(ROW_OPENERS).test(caption) ||
    /^[¶#§]$/.test(caption) ||
    (!caption.includes(' ') && soundsLikeWrite(caption))
  );
}

/** The 529 of `<a href="/vessels/529">Name</a> <em>529</em>`, or the #52 after a heading's words. */
function echoesId(node: AnyNode, holder: Element): boolean {
  const text = textOf(node);
  if (!isTag(node) || !/^[#(]?\d+\)?$/.test(text) || textOf(holder).startsWith(text)) return false;
  if (text.startsWith('#') && /^h\d$/.test(holder.name)) return true;
  const links = selectAll('a[href]', holder).filter((link) => link !== node);
  return links.length === 1 && links[0]!.attribs.href!.split(/[/=]/).at(-1) === text.replace(/\D/g, '');
}

const hasText = (node: AnyNode): boolean => textOf([node, node]) !== '';

/** The children that make up an element's value. */
export const piecesOf = memoizeWeakly((element: Element): AnyNode[] => {
  const shown = element.children.filter((node) => hasText(node) && (!isTag(node) || isData(node)));
  return shown.length > 1 ? shown.filter((node) => !isCommand(node) && !echoesId(node, element)) : shown;
});

/** The small print or the count after a name: "Ada <small>ada@example.org</small>", "Poems <span class="badge">12</span>". */
function endsInNote([first, note, ...others]: AnyNode[]): boolean {
  if (!first || !note || others.length > 0 || !isText(first) || !isTag(note)) return false;
  const isCount = IS_NOTE.test(note.attribs.class ?? '') && /^\d+$/.test(textOf(note));
  return /^\D*\p{L}[^:]*$/u.test(textOf(first)) && (isCount || note.name === 'small');
}

/** Of a cell that has a link or a line of its own and then other things, the first is what its header names. */
function leadsOthers([first, ...others]: AnyNode[]): boolean {
  const [second] = others;
  if (!first || !second || !isTag(first) || !/\p{L}/u.test(textOf(first))) return false;
  const next = others.find(isTag);
  const isLink = first.name === 'a' || textOf(selectAll('a[href]', first)) === textOf(first);
  if (isLink && /^by\b/i.test(textOf(second))) return true;
  const isSentence = others.some((node) => isText(node) && /[\p{L}\d,/]/u.test(node.data));
  if (isSentence || !next || next.name === 'a' || kindOf(next) === kindOf(first)) return false;
  return isLink || (/^(div|span|strong|b|h\d)$/.test(first.name) && /^(div|p|small)$/.test(next.name));
}

/** The innermost element that says what this one says, or what its header names. */
export function coreOf(element: Element, header = headerOf(element)): Element {
  const pieces = piecesOf(element);
  const [first] = pieces;
  const hasMainPart = !!header && !withWord(LONG_TEXT_HEADERS).test(header) && leadsOthers(pieces);
  return first && isTag(first) && (pieces.length === 1 || hasMainPart) ? coreOf(first, header ?? '') : element;
}

/** An element's text without its controls, what is hidden, and a note at its end. */
export function shownText(element: Element): string {
  const pieces = piecesOf(element);
  const own = new Set(endsInNote(pieces) ? pieces.slice(0, 1) : pieces);
  const kept = element.children.filter((node) => own.has(node) || !hasText(node));
  return own.size === 0 ? '' : textOf(kept.length === element.children.length ? element : kept);
}
