import { isTag, isText, type AnyNode, type Element } from 'domhandler';
import { collapse, selectAll, textOf } from '#recipes';
import { ACTION_CLASSES, NOTE_CLASSES, ROW_OPENERS, UNSEEN_CLASSES } from '../../lexicon/markup.js';
import { anyOf, containing, exactly } from '../../lexicon/match.js';
import { soundsLikeWrite } from '../../net/safety.js';
import { parentOf } from '../../page/dom.js';
import type { Screen } from '../../page/screen.js';
import { kindOf } from '../../page/tables.js';
import { isUnseen } from '../../page/visibility.js';

const NEVER_DATA = new Set('script style template svg noscript select textarea input button head iframe'.split(' '));
const HOLDS_ACTIONS = new RegExp(`^(?!has-|with-)(.*[_-])?(${anyOf(ACTION_CLASSES)})$`);

const IS_NOTE = new RegExp(`(^|[\\s_-])(${anyOf(NOTE_CLASSES)})($|\\s)`);

/** Whether an element is a value that a person sees, and not a control or something kept for scripts. */
export function isData(element: Element, screen: Screen): boolean {
  const { name, attribs } = element;
  const isCount = name === 'button' && parentOf(element)?.name === 'td' && /^\d+$/.test(textOf(element));
  if ((NEVER_DATA.has(name) && !isCount) || isUnseen(element)) return false;
  const classes = attribs.class ?? '';
  if (classes.split(/\s+/).some((each) => HOLDS_ACTIONS.test(each))) return false;
  // A class may hide an element on narrow screens alone, and one for screen readers leaves it a pixel in size.
  if (containing(UNSEEN_CLASSES).test(classes) && (!screen.isLive || !/hidden(\s|$)|d-none/.test(classes)))
    return false;
  // An element that only holds floats has no size, though what it holds is seen.
  return screen.isVisible(element) || screen.visible('*', element).length > 0;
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

/** The children that make up an element's value, and whether some with text were left out. */
export function piecesOf(element: Element, screen: Screen): { pieces: AnyNode[]; isWhole: boolean } {
  const filled = element.children.filter(
    (node) => (isText(node) || isTag(node)) && collapse(textOf([node, node])) !== '',
  );
  const shown = filled.filter((node) => !isTag(node) || isData(node, screen));
  const pieces = shown.length > 1 ? shown.filter((node) => !isCommand(node) && !echoesId(node, element)) : shown;
  return { pieces, isWhole: pieces.length === filled.length };
}

/** The small print or the count after a name: "Ada <small>ada@example.org</small>", "Poems <span class="badge">12</span>". */
export function endsInNote([first, note, ...others]: AnyNode[]): boolean {
  if (!first || !note || others.length > 0 || !isText(first) || !isTag(note)) return false;
  const isCount = IS_NOTE.test(note.attribs.class ?? '') && /^\d+$/.test(textOf(note));
  return /^\D*\p{L}[^:]*$/u.test(textOf(first)) && (isCount || note.name === 'small');
}

/** Of a cell that has a link or a line of its own and then other things, the first is what its header names. */
export function leadsOthers([first, ...others]: AnyNode[]): boolean {
  const [second] = others;
  if (!first || !second || !isTag(first) || !/\p{L}/u.test(textOf(first))) return false;
  const next = others.find(isTag);
  const isLink = first.name === 'a' || textOf(selectAll('a[href]', first)) === textOf(first);
  if (isLink && /^by\b/i.test(textOf(second))) return true;
  const isSentence = others.some((node) => isText(node) && /[\p{L}\d,/]/u.test(node.data));
  if (isSentence || !next || next.name === 'a' || kindOf(next) === kindOf(first)) return false;
  return isLink || (/^(div|span|strong|b|h\d)$/.test(first.name) && /^(div|p|small)$/.test(next.name));
}
