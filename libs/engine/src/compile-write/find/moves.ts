import type { Element } from 'domhandler';
import { selectAll, textOf } from '#recipes';
import { anyOf, openingWith, withWord } from '../../lexicon/match.js';
import {
  AGREEING_BUTTONS,
  FORM_LINKS,
  IDLE_BUTTONS,
  RECORD_PREPOSITIONS,
  SENDING_BUTTONS,
} from '../../lexicon/write-forms.js';
import { COMMANDS } from '../../lexicon/writes.js';
import { mayChangeSomething } from '../../net/safety.js';
import { addressOf, lineage } from '../../page/dom.js';
import type { Task } from '../../spec/task.js';
import { asText } from '../../values/text.js';
import { holdsWord, spelling } from '../../explore/addresses.js';
import { captionOf, isMarkedAsWrite, type Screen } from '../../page/screen.js';
import { hasType } from '../../write/request.js';
import { rowOf } from '../choices.js';
import { SEARCH_BOX, type Sheet } from './fields.js';
import type { Wording } from './wording.js';

export const BUTTONS = 'button, input:is([type="submit"], [type="button"], [type="image"]), [role="button"]';

/** A way on from a page. */
export interface Move {
  /** A link or button to click, or a search box to type `text` into. */
  element: Element;
  text?: string;
  url?: string;
  /** The inputs that it gives to the site, by naming a record. */
  uses: string[];
  score: number;
}

/** The inputs that name the row in which the element stands. */
export function inputsOfRow(element: Element, inputs: [string, string][]): string[] {
  const row = rowOf(element);
  const texts = row ? selectAll(':not(:has(*))', row).map((leaf) => textOf(leaf)) : [];
  return inputs.flatMap(([input, value]) => (texts.includes(value) ? input : []));
}

/** `open` are the inputs that the site has not been given yet, and `sought` those of them that were searched for. */
export function movesOn(screen: Screen, task: Task, wording: Wording, open: string[], sought: string[]): Move[] {
  const values = open.flatMap((input): [string, string][] =>
    typeof task.inputs[input] === 'boolean' ? [] : [[input, asText(task.inputs[input])]],
  );
  const data = values.map(([, value]) => value);
  // What is to be created has no record yet, unless its name is how the site opens the form.
  const keys = values.filter(
    ([input]) =>
      !wording.creates ||
      wording.spelledOut(input) !== undefined ||
      new RegExp(`\\b(${anyOf(RECORD_PREPOSITIONS)}) (a|the) given\\b`, 'i').test(task.text),
  );
  const relevance = (caption: string, address = ''): number =>
    wording.nounsIn(caption) +
    0.5 * wording.nounsIn(address) +
    (wording.hasVerb(caption) ? 1.5 : 0) -
    caption.length / 200;

  const links = screen.visible('a[href]').flatMap((element): Move[] => {
    const url = addressOf(element, screen.page);
    const caption = captionOf(element);
    if (url?.origin !== task.site || mayChangeSomething(url, caption, data) || isMarkedAsWrite(element)) return [];
    const named = keys.filter(
      ([input, value]) =>
        caption === value ||
        (sought.includes(input) && holdsWord(caption, value)) ||
        (/^\d+$/.test(value) && spelling(url.href, value) === 'whole'),
    );
    const inRow = wording.hasVerb(caption) ? inputsOfRow(element, keys) : [];
    const uses = named.length > 0 ? named.slice(0, 1).map(([input]) => input) : inRow.slice(0, 1);
    return [{ element, url: url.href, uses, score: relevance(caption, url.pathname + url.search) + 3 * uses.length }];
  });
  const openers = screen.visible(`${BUTTONS}, summary, a:is([href="#"], :not([href]))`).flatMap((element): Move[] => {
    const caption = captionOf(element);
    const submits =
      lineage(element).some(({ name }) => name === 'form') && !hasType(element, 'button') && element.name !== 'a';
    if (!openingWith(FORM_LINKS).test(caption) || submits || isMarkedAsWrite(element)) return [];
    const uses = inputsOfRow(element, keys).slice(0, 1);
    return [{ element, uses, score: relevance(caption) + 3 * uses.length - 0.2 }];
  });
  const boxes = screen.visible(SEARCH_BOX).filter((each) => !hasType(each, 'hidden', 'submit', 'checkbox', 'radio'));
  // One outside any form may only filter a menu.
  const box = boxes.find((each) => lineage(each).some(({ name }) => name === 'form')) ?? boxes[0];
  const searches = keys
    .filter(([input]) => box && !sought.includes(input))
    .map(([input, value], rank): Move => {
      const spelled = wording.spelledOut(input);
      return { element: box!, text: spelled ?? value, uses: [input], score: spelled ? 5 : 2 - rank };
    });
  // A record that is searched for is found on any page of its list.
  const bySearch = (move: Move): number =>
    move.text !== undefined && links.some(({ uses }) => uses[0] === move.uses[0]) ? 5 : 0;
  return [...links, ...openers, ...searches.map((move) => ({ ...move, score: move.score + bySearch(move) }))].filter(
    ({ score }) => score > 0.3,
  );
}

/** The buttons that may send the sheet, with their scores, the likeliest first. */
export function sendersOf(
  { form, fields }: Sheet,
  screen: Screen,
  task: Task,
  wording: Wording,
): { element: Element; score: number }[] {
  const around =
    form ??
    lineage(fields[0]!).find(
      (each) => fields.every((field) => lineage(field).includes(each)) && screen.visible(BUTTONS, each).length > 0,
    );
  const outside = form?.attribs.id
    ? screen.visible('[form]').filter(({ attribs }) => attribs.form === form.attribs.id)
    : [];
  const scored = [...(around ? screen.visible(BUTTONS, around) : []), ...outside].flatMap((element) => {
    const caption = captionOf(element);
    const submits = form !== undefined && /^(button|input)$/.test(element.name) && !hasType(element, 'button', 'reset');
    const objection = withWord(IDLE_BUTTONS).exec(caption)?.[0];
    const isNamed = openingWith(SENDING_BUTTONS).test(caption) || wording.hasVerb(caption);
    if ((objection && !holdsWord(task.text, objection)) || !(submits || isNamed)) return [];
    // "Save and add another" does what "Save" does, and more.
    const isCompound = /\b(and|&)\s/i.test(caption);
    return {
      element,
      score:
        Number(submits) +
        Number(isNamed) +
        (isCompound ? -1 : Number(wording.hasVerb(caption)) + wording.nounsIn(caption) / 4),
    };
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .filter((each, at) => scored.findIndex(({ element }) => captionOf(element) === captionOf(each.element)) === at);
}

/** The button by which a page or dialog asks to go ahead. `hasStepped`: an earlier step of the form has led to the page. */
export function confirmerOn(screen: Screen, wording: Wording, hasStepped: boolean): Element | undefined {
  const agrees = (element: Element): boolean => openingWith(AGREEING_BUTTONS).test(captionOf(element));
  const inDialog = screen.visible(`:is(dialog, [role$="dialog"], .modal) :is(${BUTTONS})`);
  const buttons = inDialog.length > 0 ? inDialog : screen.visible(BUTTONS);
  const found = buttons.some(agrees)
    ? buttons.filter(agrees)
    : buttons.filter((each) => wording.hasVerb(captionOf(each)));
  // A page that only asks has one form to send, whatever its button says.
  const senders = buttons.filter(
    (each) =>
      lineage(each).some(({ name, attribs }) => name === 'form' && attribs.method?.toLowerCase() === 'post') &&
      !lineage(each).some(({ name }) => /^(nav|header|footer|aside)$/.test(name)) &&
      !withWord(IDLE_BUTTONS, COMMANDS).test(captionOf(each)),
  );
  const [button, another] = found.length > 0 || !hasStepped ? found : senders;
  return another ? undefined : button;
}
