import { type Element, isTag, isText } from 'domhandler';
import {
  collapse,
  findElements,
  isShown,
  type Json,
  type JsonObject,
  lineage,
  readerOf,
  selectAll,
  type SelectStep,
  textOf,
} from '#recipes';
import { LOOK_ATTRIBUTE } from '../../browser/document/rendered-markup.js';
import { ABSENCE_WORDS, TROUBLE_WORDS } from '../../lexicon/notices.js';
import { withWord } from '../../lexicon/match.js';
import { asText } from '../../values/text.js';
import { digest } from '../checks/values.js';
import type { Sighting } from '../doubts.js';
import { dataOf } from '../json-of.js';
import { membersOf, rowsOn, type Shape } from '../onward/signs.js';
import { strayAnswers } from './answers.js';

export interface Message {
  text: string;
  /** The same whatever input or number the text repeats. */
  key: string;
  /** It stands where the rows would. */
  isInPlace: boolean;
  /** It describes an answer to the page's script, and is not shown. */
  isAnswer?: boolean;
}

/** What a page without rows says that one with rows does not. */
export interface Difference {
  messages: Message[];
  /** What holds the rows is there, and is merely empty. */
  hasContainer: boolean;
}

/** More texts than these are rows in another layout rather than a message. */
const LONGEST_STATEMENT = 8;
/** Links and controls come and go with the length of a list, as its pager does. */
const CONTROLS = new Set(['a', 'button', 'label', 'select', 'textarea', 'th']);

function keyOf(text: string, ...inputs: JsonObject[]): string {
  const words = (of: string): string[] => of.toLowerCase().match(/\p{L}+/gu) ?? [];
  const echoed = new Set(inputs.flatMap((input) => Object.values(input).map(asText)).flatMap(words));
  return words(text)
    .filter((word) => !echoed.has(word))
    .join(' ');
}

function proseIn(element: Element | undefined): Element[] {
  if (!element || CONTROLS.has(element.name) || !isShown(element) || element.attribs[LOOK_ATTRIBUTE] === 'unseen')
    return [];
  const hasWords = element.children.some((node) => isText(node) && /\p{L}/u.test(node.data));
  return [...(hasWords ? [element] : []), ...element.children.filter(isTag).flatMap(proseIn)];
}

function ownText({ children }: Element): string {
  return collapse(children.map((node) => (isText(node) ? node.data : ' ')).join(''));
}

/** Pages differ in which tables they have, so one with headers of its own is known by these and not by its place. */
function headedLike(model: Element, theirs: Element[], ours: Element[]): Element | undefined {
  if (theirs.length < 2) return undefined;
  const headersOf = (element: Element): string =>
    selectAll('thead th', element)
      .map((cell) => textOf(cell))
      .join('|');
  const own = headersOf(model);
  const [peers, found] = [theirs, ours].map((all) => all.filter((each) => headersOf(each) === own));
  return own !== '' && peers!.length === 1 && found!.length === 1 ? found![0] : undefined;
}

/** Follows the way to the model's rows through the other page, for as far as that has it. */
function placeOfRows(row: Element | undefined, body: Element): { place: Element; isContainer: boolean } {
  const lookOf = ({ name, attribs }: Element): string =>
    `${name}#${attribs.id}.${attribs.class?.trim().split(/\s/)[0]}`;
  let place = body;
  if (!row) return { place, isContainer: false };
  for (const step of lineage(row).reverse().slice(2, -1)) {
    const alikeIn = ({ children }: Pick<Element, 'children'>): Element[] =>
      children.filter(isTag).filter((child) => lookOf(child) === lookOf(step));
    const [theirs, ours] = [alikeIn(step.parent!), alikeIn(place)];
    const next =
      headedLike(step, theirs, ours) ?? (ours.length < theirs.length ? undefined : ours[theirs.indexOf(step)]);
    if (!next) return { place, isContainer: false };
    place = next;
  }
  return { place, isContainer: place !== body };
}

/** The rows of other tables may match too, and be left out by the step's filter. */
function modelRow({ page }: Sighting, shape: Shape & Partial<Pick<SelectStep, 'fields'>>): Element | undefined {
  const columns = Object.values(shape.fields ?? {}).flatMap((field) => readerOf(field).column ?? []);
  const rows = rowsOn(page, shape);
  const own = rows.find((place) => columns.every((column) => findElements({ column }, place).length > 0));
  return (own ?? rows[0])?.nodes?.[0];
}

function inMarkup(empty: Sighting, model: Sighting, shape: Shape): Difference {
  const bodyOf = ({ page }: Sighting): Element | undefined => selectAll('body', page.html)[0];
  const body = bodyOf(empty);
  if (!body) return { messages: [], hasContainer: false };
  // Either input may be a word of a text that both pages have.
  const inputs = [empty.input, model.input];
  const known = new Set(proseIn(bodyOf(model)).map((element) => keyOf(ownText(element), ...inputs)));
  const { place, isContainer } = placeOfRows(modelRow(model, shape), body);
  const messages = proseIn(body).flatMap((element): Message[] => {
    const shared = keyOf(ownText(element), ...inputs);
    if (shared === '' || known.has(shared)) return [];
    const key = digest(keyOf(ownText(element), empty.input));
    return [{ text: textOf(element), key, isInPlace: lineage(element).includes(place) }];
  });
  return { messages, hasContainer: isContainer };
}

/** An empty list in data is the site's own word. Only a member that the model lacks can speak against it. */
function inData(json: Json | undefined, { input }: Sighting, model: Sighting): Difference {
  const known = new Map(membersOf(dataOf(model.page)));
  const messages = membersOf(json).flatMap(([path, value]): Message[] => {
    if (typeof value !== 'string' || value === '' || known.get(path)) return [];
    const text = `${path.slice(2)}: ${value}`;
    return [{ text, key: digest(keyOf(text, input)), isInPlace: false }];
  });
  return { messages, hasContainer: true };
}

export function differenceOf(empty: Sighting, model: Sighting, shape: Shape): Difference {
  const { messages, hasContainer } =
    shape.op === 'map' ? inData(dataOf(empty.page), empty, model) : inMarkup(empty, model, shape);
  const strays = strayAnswers(empty.exchanges ?? [], model.exchanges ?? []).map((text): Message => ({
    text,
    key: digest(text),
    isInPlace: true,
    isAnswer: true,
  }));
  return { messages: [...strays, ...messages], hasContainer };
}

/** What stands for the rows: the messages in their place, or else all. */
export function statementOf({ messages }: Difference): Message[] {
  const inPlace = messages.filter(({ isInPlace }) => isInPlace);
  return inPlace.length > 0 ? inPlace : messages;
}

export function keyOfStatement(difference: Difference): string {
  return statementOf(difference)
    .map(({ key }) => key)
    .join(' ');
}

export function hasContentInPlace({ messages }: Difference): boolean {
  return messages.filter(({ isInPlace }) => isInPlace).length > LONGEST_STATEMENT;
}

export function tellsOfTrouble({ text }: Message): boolean {
  return withWord(TROUBLE_WORDS).test(text);
}

/** A site may have an empty state that no evidence at hand shows. Its plain words then veto the doubt. */
export function saysNothingIsThere(difference: Difference): boolean {
  if (hasContentInPlace(difference)) return false;
  return statementOf(difference).some(
    (message) => !message.isAnswer && withWord(ABSENCE_WORDS).test(message.text) && !tellsOfTrouble(message),
  );
}
