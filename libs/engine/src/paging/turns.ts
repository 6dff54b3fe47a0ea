import type { Element } from 'domhandler';
import { formOf, percentDecoded, selectAll, textOf, type Page, queryOf } from '#recipes';
import { containing, exactly } from '../lexicon/match.js';
import { BACK_CAPTIONS, MORE_CAPTIONS, VAGUE_CAPTIONS } from '../lexicon/paging.js';
import { mayChangeSomething } from '../net/safety.js';
import { contains, parentOf } from '../page/dom.js';
import { mayWrite } from '../page/screen.js';
import type { RowsShape } from '../probe/types.js';
import { templateOfText } from '../request/placing.js';
import { ADJOINING, controlsAround, followsFirstNumber, namesOf, NEAR } from '../runtime/onward/controls.js';
import { soundsLikeNext, type Control } from '../runtime/onward/controls.js';
import { isCount, isToken, mayBeNext, type Change } from '../runtime/onward/positions.js';
import { rangeStatementOn } from '../runtime/onward/range.js';
import { elementsOfRows } from '../runtime/onward/row-elements.js';
import { placesIn } from '../solve/locate.js';
import { cheapest, unique } from '../values/text.js';

/** A control that may lead to more rows of a list. Only trying it can tell. */
export interface Turn extends Control {
  /** The page in whose tree the element is. */
  page: Page;
  /** Its changes that may say which rows are wanted, likeliest first. */
  positions: Change[];
  /** It is called "next", or is the 2 after a 1. */
  isPlain: boolean;
  /** Its form sends which of the rows a visitor has picked. */
  picksRows: boolean;
  cost: number;
}

/** One ranking of all tries. Words and looks order them, and decide nothing. */
const COST = { named: 0, number: 1, sign: 2, address: 2.5, below: 3, button: 4, above: 6, otherChange: 1 };
/** So many named links that set one parameter are a choice of filters or orders. */
const CHOICES = 3;
const GOES_BACK = exactly(BACK_CAPTIONS);
const IS_VAGUE = exactly(VAGUE_CAPTIONS);
const ENTERED = 'textarea, input:is([type=password], [type=file], [type=email], [type=checkbox])';

export function hasLetters({ caption }: Control): boolean {
  return /\p{L}/u.test(caption) && !IS_VAGUE.test(caption);
}

/** If it cannot be followed, the list may be cut. A carousel's "Next" stands elsewhere, and "more" may unfold a text. */
export function mustBeFollowed({ isPlain, request, distance = Infinity, caption }: Turn): boolean {
  return isPlain && (request !== undefined || distance <= NEAR) && !containing(MORE_CAPTIONS).test(caption);
}

export function valuesIn(url: URL, fields: [string, string][] = []): string[] {
  return [percentDecoded(url.pathname + url.hash), ...queryOf(url).values(), ...fields.map(([, value]) => value)];
}

export function holds(values: string[], spellings: string[]): boolean {
  const variables = spellings.map((spelling) => ({ placeholder: '', sent: spelling.toLowerCase() }));
  return values.some((value) => templateOfText(value.toLowerCase(), variables).placed.length > 0);
}

/** The evidence that a control reads: it asks for the list's own address or sends its input, and drops no input. */
function keepsList({ request, keepsPath, changes }: Control, here: URL, held: string[][], isPlain: boolean): boolean {
  if (!request) return true;
  const [own, sent] = [valuesIn(here), valuesIn(request.url, request.fields)];
  const dropped = held.filter((spellings) => holds(own, spellings) && !holds(sent, spellings));
  if (dropped.some((spellings) => changes.some(({ before }) => before && holds([before], spellings)))) return false;
  // A cursor or a search's own id may stand for the input.
  if (dropped.length > 0) return isPlain && changes.some(({ place, value }) => place !== 'path' && isToken(value));
  if (keepsPath) return true;
  // On another path, a token may as well sign a command.
  const hasPosition = changes.some(({ value }) => isCount(value) || (isPlain && isToken(value)));
  const sendsInput = held.some((spellings) => holds(sent, spellings));
  return isPlain ? hasPosition || sendsInput : hasPosition && sendsInput;
}

function isVetoed({ element, request, caption }: Control, data: string[], isPlain: boolean): boolean {
  if (namesOf(element).some((name) => GOES_BACK.test(name.replace(/^\P{L}+|[^\p{L}\d]+$/gu, '')))) return true;
  if (caption === '1' || /\bprev/.test(element.attribs.rel ?? '') || 'download' in element.attribs) return true;
  return mayWrite(element) || (!isPlain && request !== undefined && mayChangeSomething(request.url, caption, data));
}

/** A form in which a visitor enters or ticks something is no pager, unless its button plainly is. */
function takesEntries({ kind, element }: Control, page: Page, held: string[][]): boolean {
  const form = kind === 'form' ? formOf(element, page.html) : undefined;
  if (!form) return false;
  const fields = selectAll('input:is([type=text], :not([type]))', form);
  const isSearch = fields.some(({ attribs }) => held.some((spellings) => holds([attribs.value ?? ''], spellings)));
  return selectAll(ENTERED, form).length > 0 || (fields.length > 0 && !isSearch);
}

/** The form sends a position by its button, or has nothing else that a visitor could set. */
export function isPagerForm({ element, page, positions }: Turn): boolean {
  const isOwn = positions.some(({ name, value }) => name === element.attribs.name || isCount(value));
  const entries = selectAll(
    'select, input:not([type=hidden], [type=submit], [type=image])',
    formOf(element, page.html)!,
  );
  return positions.length > 0 && (isOwn || entries.length === 0);
}

/** It sends no position, or only its own value, as one of several named buttons that set one field. */
export function namesNoPosition({ element, page, positions }: Turn): boolean {
  const { name } = element.attribs;
  const buttons = selectAll('button, input[type=submit]', formOf(element, page.html)!);
  const isChoice = buttons.filter(({ attribs }) => attribs.name === name).length >= CHOICES;
  return positions.every((position) => isChoice && position.name === name && !isCount(position.value));
}

/** A row's text, and the values that its links and attributes hold. */
function allThatIsIn(row: Element[]): string {
  const attributes = row
    .flatMap((each) => [each, ...selectAll('*', each)])
    .flatMap(({ attribs }) => Object.values(attribs));
  return [textOf(row), ...attributes.map((value) => percentDecoded(value.replaceAll('+', ' ')))].join('\n');
}

function costOf(control: Control, positions: Change[], others: Change[], lastRow: string): number | undefined {
  const { kind, distance, changes } = control;
  const isNear = distance !== undefined && distance <= NEAR;
  const near = (distance ?? NEAR) / (NEAR * 10) + (others.length > 0 ? COST.otherChange : 0);
  if (others.some(({ before }) => before !== undefined)) return undefined;
  if (positions.length === 0) {
    // A list may be cut at a value of its last row.
    const isKeyed = kind === 'link' && changes.some(({ value }) => value.length > 2 && lastRow.includes(value));
    const isButton = kind === 'script' || (kind === 'form' && control.request!.method === 'POST');
    const reach = hasLetters(control) && kind === 'script' ? ADJOINING : NEAR;
    return isNear && distance <= reach && (isButton || isKeyed)
      ? COST.button + near + (hasLetters(control) ? 0.5 : 0)
      : undefined;
  }
  if (kind === 'address') return COST.address + near;
  if (!hasLetters(control)) return COST.sign + near;
  return isNear ? COST.below + near : distance === undefined ? COST.above + near : undefined;
}

function positionsOf({ changes, element }: Control, rows: number | undefined, isPlain: boolean): Change[] {
  const rank = ({ name, value }: Change): number => (isCount(value) ? 0 : 2) + (name === element.attribs.name ? 0 : 1);
  return changes
    .filter((change) => mayBeNext(change, rows) || (isPlain && mayBeNext(change)))
    .sort((a, b) => rank(a) - rank(b));
}

/** A token that the page also posts to another address vouches for the visitor, and is no place in this list. */
function isOfSession({ place, name, value }: Change, { request }: Control, page: Page): boolean {
  if (place !== 'form' || request?.method !== 'POST' || !isToken(value)) return false;
  return selectAll('input[type=hidden]', page.html).some((field) => {
    const form = field.attribs.name === name && field.attribs.value === value && formOf(field, page.html);
    const target = form && page.tryToResolve(form.attribs.action?.trim() || page.url);
    return Boolean(target && target.pathname !== request.url.pathname);
  });
}

/** What a visitor picks in a row names that row, and no place in the list. */
function picksOf({ request, changes }: Control, rows: Element[]): Change[] {
  if (request?.method !== 'POST') return [];
  const names = new Set(rows.flatMap((row) => selectAll('input[type=radio]', row)).map(({ attribs }) => attribs.name));
  return changes.filter(({ name }) => names.has(name));
}

/** Without a word for it, a control may be the one to the last page: one with a lower number goes first. */
function inOrderOfNumbers(turns: Turn[]): Turn[] {
  const numberOf = ({ positions: [first] }: Turn): number => (first && isCount(first.value) ? Number(first.value) : 0);
  const lowered = turns.map((turn) => {
    const higher = turns.filter(
      (other) =>
        !other.isPlain && numberOf(other) > numberOf(turn) && other.positions[0]!.name === turn.positions[0]?.name,
    );
    return { ...turn, cost: Math.min(turn.cost, ...higher.map(({ cost }) => cost - 0.001)) };
  });
  return cheapest(lowered);
}

/**
 * The controls of a page that evidently only read and may lead to further rows, likeliest first. `held` has the
 * spellings of each input. Without a shape, where the rows are is not known.
 */
export function turnsOn(given: Page, shape: RowsShape | undefined, held: string[][]): Turn[] {
  const rows = shape ? placesIn(shape, [given]) : undefined;
  const page = rows?.[0]?.page ?? given;
  const here = new URL(page.url);
  const lastRow = allThatIsIn(rows?.at(-1)?.nodes ?? []);
  const nodes = elementsOfRows(rows ?? []);
  const statement = rangeStatementOn(page, nodes, rows?.length ?? 0);
  const pager = statement && parentOf(statement);
  const turns = controlsAround(page, nodes).flatMap((found): Turn[] => {
    // What stands with the count of the rows belongs to them, also above them.
    const control =
      pager && found.kind === 'script' && contains(pager, found.element) ? { ...found, distance: 0 } : found;
    const isNamed = soundsLikeNext(control);
    const isPlain = isNamed || followsFirstNumber(control);
    const isInput = ({ value }: Change): boolean => held.flat().includes(value);
    const all = positionsOf(control, rows?.length, isPlain);
    const positions = [
      ...all.filter((each) => !isInput(each)),
      ...all.filter((each) => isInput(each) && isCount(each.value)),
    ];
    const others = control.changes.filter((change) => !positions.includes(change) && !isInput(change));
    const cost = isPlain ? (isNamed ? COST.named : COST.number) : costOf(control, positions, others, lastRow);
    const leadsHere = control.kind === 'link' && control.request!.url.href === here.href;
    if (cost === undefined || leadsHere || !keepsList(control, here, held, isPlain)) return [];
    if (isVetoed(control, held.flat(), isPlain) || (!isPlain && takesEntries(control, page, held))) return [];
    const picks = picksOf(control, nodes);
    const own = positions.filter((position) => !isOfSession(position, control, page) && !picks.includes(position));
    return [{ ...control, page, positions: own, isPlain, picksRows: picks.length > 0, cost }];
  });

  const worded = turns.filter((turn) => !turn.isPlain && hasLetters(turn) && turn.kind === 'link');
  const isChoice = (turn: Turn): boolean => {
    const alike = worded.filter(({ positions }) => positions[0]?.name === turn.positions[0]?.name);
    return worded.includes(turn) && unique(alike, ({ caption }) => caption).length >= CHOICES;
  };
  return inOrderOfNumbers(turns.filter((turn) => !isChoice(turn)));
}
