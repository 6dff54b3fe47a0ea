import { isText, type Element } from 'domhandler';
import { isDisabled, textOf } from '#recipes';
import { SEARCH_OPENERS } from '../../lexicon/controls.js';
import { withWord } from '../../lexicon/match.js';
import { addressOf, lineage, parentOf } from '../../page/dom.js';
import { sameText, unique, wordsOf } from '../../values/text.js';
import { contentWords, shareIn } from '../clues.js';
import { captionOf, isMarkedAsWrite, mayWrite, type Screen } from '../../page/screen.js';
import { inputMark, type Move, type Outlook } from '../types.js';
import { isLabelled, openerOf } from './links.js';

const SWITCHES =
  'button, summary, [role="tab"], [role="button"], [role="menuitem"], [role="combobox"]:not(input, select), a:not([href]), a[href="#"], a[href^="javascript:"], input[type="submit"]';
const CHOICE_ROLES = /^(option|menuitem\w*|tab|radio|treeitem)$/;
const NOT_CLICKED = new Set(['option', 'select', 'textarea', 'title', 'script', 'style', 'head']);
const PER_VALUE = 2;

function isButton({ name, attribs }: Element): boolean {
  return name === 'button' || attribs.role === 'button' || attribs.type === 'submit';
}

/** Links and fields have moves of their own, and a button may submit a form that writes. */
export function isSafeToClick(element: Element, screen: Screen, data: string[]): boolean {
  const line = lineage(element);
  const button = line.find(isButton);
  const form = line.find(({ name }) => name === 'form');
  const isOwned = line.some(
    (at) =>
      NOT_CLICKED.has(at.name) || 'contenteditable' in at.attribs || (at.name === 'a' && addressOf(at, screen.page)),
  );
  const submits = button && button.attribs.type !== 'button' && /post/i.test(form?.attribs.method ?? '');
  const isCommand = button && !data.some((value) => isLabelled(captionOf(button), value)) && mayWrite(button);
  return !isOwned && !submits && !isCommand && !isMarkedAsWrite(element) && !isDisabled(element);
}

/** The innermost elements that say the value and no more. */
export function holdersOf(value: string, elements: Element[]): Element[] {
  const start = value.slice(0, 1).toLowerCase();
  const holders = elements.filter(
    (element) =>
      element.children.some((child) => isText(child) && child.data.toLowerCase().includes(start)) &&
      element.children.length < 8 &&
      (isLabelled(textOf(element), value) || isLabelled(textOf(element.children.filter(isText)), value)),
  );
  const outer = new Set(holders.flatMap((holder) => lineage(holder).slice(1)));
  return holders.filter((holder) => !outer.has(holder));
}

function clickOn(
  element: Element,
  { screen, marks }: Outlook,
  rest: Pick<Move, 'promise' | 'marks'> & Partial<Move>,
): Move {
  const caption = captionOf(element).slice(0, 40);
  const key = JSON.stringify([screen.page.url, element.name, caption, marks.map(({ name }) => name)]);
  return { key, about: `a click on "${caption}"`, control: element, gestures: [{ op: 'click', element }], ...rest };
}

/** Text that a script may answer: a suggestion, an option of a drawn select, a row that unfolds. */
function valueClicks(outlook: Outlook): Move[] {
  const { screen, clues, unused, wantsRecord } = outlook;
  const isLive = (element: Element): boolean =>
    screen.looksClickable(element) || lineage(element).some(({ attribs }) => CHOICE_ROLES.test(attribs.role ?? ''));
  const clickable = (value: string): Element[] =>
    holdersOf(value, screen.elements)
      .filter((element) => isSafeToClick(element, screen, clues.data))
      .sort(
        (a, b) => Number(isLive(b)) - Number(isLive(a)) || Number(screen.isVisible(b)) - Number(screen.isVisible(a)),
      )
      .slice(0, PER_VALUE);

  const forInputs = clues.inputs.flatMap((input) =>
    clickable(input.example).flatMap((element): Move[] => {
      const isUnused = unused.includes(input);
      const marks = isUnused ? [inputMark(input)] : [];
      if (screen.isVisible(element)) {
        const promise = (isLive(element) ? 74 : 36) - (clues.isQuery(input) ? 30 : 0);
        const finishes = wantsRecord && isLive(element);
        return isUnused || isLive(element)
          ? [clickOn(element, outlook, { promise, marks, finishes, leavesOpen: true })]
          : [];
      }
      const opener = isUnused && isLive(element) ? openerOf(element, outlook) : undefined;
      if (!opener) return [];
      const gestures = [opener, element].map((each) => ({ op: 'click' as const, element: each }));
      return [clickOn(element, outlook, { promise: 60, marks, gestures, leavesOpen: true })];
    }),
  );
  const titles = wantsRecord ? clues.sampleTexts.filter((text) => text.length > 8).slice(0, 3) : [];
  const forSample = titles
    .filter((text) => !clues.inputs.some(({ example }) => sameText(example, text)))
    .flatMap(clickable)
    .filter((element) => screen.looksClickable(element))
    .map((element) => clickOn(element, outlook, { promise: 42, marks: [] }));
  return [...forInputs, ...forSample];
}

/** Tabs, menus and buttons that the task or an input's name speaks of. */
function switchClicks(outlook: Outlook): Move[] {
  const { screen, clues, unused, marks: held } = outlook;
  return screen.visible(SWITCHES).flatMap((element): Move[] => {
    const caption = captionOf(element);
    const { role, 'aria-selected': selected, 'aria-expanded': expanded } = element.attribs;
    if (caption.length > 60 || selected === 'true' || expanded === 'true' || mayWrite(element)) return [];
    if (!isSafeToClick(element, screen, [])) return [];
    const words = contentWords(`${caption} ${role === 'combobox' ? screen.labelOf(element) : ''}`);
    const asked = contentWords(clues.task.text);
    if (role === 'tab' && shareIn(words, clues.words) === 1 && shareIn(words, asked) === 1) {
      // One tab replaces another, so a second word would add nothing.
      const isFirst = held.every(({ kind }) => kind !== 'word');
      const promise = 66 - asked.findIndex((word) => shareIn([word], words) > 0) / 2;
      return [clickOn(element, outlook, { promise, marks: isFirst ? [{ kind: 'word', name: words.join(' ') }] : [] })];
    }
    const namesInput = unused.some(({ name }) => shareIn(wordsOf(name), words) > 0);
    const opensSearch =
      unused.length > 0 &&
      withWord(SEARCH_OPENERS).test(caption) &&
      !lineage(element).some(({ name }) => name === 'form');
    const promise = Math.max(
      44 * shareIn(words, clues.words),
      namesInput ? 48 : 0,
      opensSearch || (unused.length > 0 && role === 'combobox') ? 32 : 0,
      role === 'tab' ? 18 : 0,
    );
    return promise > 15 ? [clickOn(element, outlook, { promise, marks: [] })] : [];
  });
}

/** Whatever looks as if it could be clicked. Nothing speaks for any of it, so only an answer to a question picks one. */
export function blindClicks(outlook: Outlook): Move[] {
  const { screen, clues } = outlook;
  const isOutermost = (element: Element): boolean => !screen.looksClickable(parentOf(element) ?? element);
  const pointed = screen.elements.filter((element) => screen.looksClickable(element) && isOutermost(element));
  return unique([...screen.visible(SWITCHES), ...pointed])
    .filter(
      (element) =>
        /^.{1,60}$/.test(captionOf(element)) && !mayWrite(element) && isSafeToClick(element, screen, clues.data),
    )
    .map((element) => clickOn(element, outlook, { promise: 10, marks: [] }));
}

export function clickMoves(outlook: Outlook): Move[] {
  return [...valueClicks(outlook), ...switchClicks(outlook)];
}
