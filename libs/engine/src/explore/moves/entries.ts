import type { Element } from 'domhandler';
import { selectAll, textOf } from '#recipes';
import {
  ABOVE_OPTIONS,
  AT_LEAST_OPTIONS,
  AT_MOST_OPTIONS,
  BELOW_OPTIONS,
  CONTAINING_OPTIONS,
  EQUAL_OPTIONS,
  MENU_FILTERS,
  SEARCH_HINTS,
  SORTING_HINTS,
} from '../../lexicon/controls.js';
import { NO_CHOICE, YES } from '../../lexicon/fields.js';
import { containing, exactly, withWord } from '../../lexicon/match.js';
import { ASKS_ABOVE, ASKS_AT_LEAST, ASKS_AT_MOST, ASKS_BELOW, ASKS_CONTAINING } from '../../lexicon/tasks.js';
import { answersAmong } from '../../values/answers.js';
import { asText, sameText, unique, wordsOf } from '../../values/text.js';
import { contentWords, shareIn, type Clues, type Input } from '../clues.js';
import { hasMark, inputMark, type Gesture, type Mark, type Outlook } from '../types.js';
import { isLabelled } from './links.js';
import { isIsoDay, spellDay } from '../../values/days.js';
import { patternsFor } from './dates.js';

/** A way to put one input, or one word of the task, into a form. */
export interface Entry {
  field: Element;
  gestures: Gesture[];
  mark: Mark;
  promise: number;
  /** The further entries of a list that it enters too. */
  more?: Mark[];
  /** The pattern that a date is typed in. */
  pattern?: string;
}

export const SEARCH_HINT = containing(SEARCH_HINTS);

const JOINTS = [',', ' ', ', '];

const OPERATORS = {
  atLeast: exactly(AT_LEAST_OPTIONS),
  atMost: exactly(AT_MOST_OPTIONS),
  above: exactly(ABOVE_OPTIONS),
  below: exactly(BELOW_OPTIONS),
  contains: exactly(CONTAINING_OPTIONS),
  equals: exactly(EQUAL_OPTIONS),
};
const ASKS_FOR: [keyof typeof OPERATORS, RegExp][] = [
  ['atLeast', withWord(ASKS_AT_LEAST)],
  ['atMost', withWord(ASKS_AT_MOST)],
  ['above', withWord(ASKS_ABOVE)],
  ['below', withWord(ASKS_BELOW)],
  ['contains', withWord(ASKS_CONTAINING)],
];

interface Option {
  label: string;
  value: string;
}

function optionsOf(select: Element): Option[] {
  return selectAll('option:not([disabled])', select).map((option) => ({
    label: textOf(option),
    value: option.attribs.value ?? textOf(option),
  }));
}

export function isTextField({ name, attribs }: Element): boolean {
  return name !== 'select' && !/^(radio|checkbox)$/.test(attribs.type ?? '');
}

/** A textarea or a rich editor. */
export function isEditor({ name }: Element): boolean {
  return name !== 'input' && name !== 'select';
}

function accepts({ attribs: { type } }: Element, text: string): boolean {
  if (type === 'number') return /^-?\d+(\.\d+)?$/.test(text);
  return type !== 'date' || /^\d{4}-\d\d-\d\d$/.test(text);
}

function isOperator(option: Option, pattern: RegExp): boolean {
  return pattern.test(option.label) || pattern.test(option.value);
}

function isOperatorSelect(field: Element | undefined): boolean {
  const options = field?.name === 'select' ? optionsOf(field) : [];
  return Object.values(OPERATORS).filter((pattern) => options.some((each) => isOperator(each, pattern))).length > 1;
}

function columnFit({ label }: Option, input: Input, clues: Clues): number {
  const words = wordsOf(label);
  const holders = clues.task.fields.filter(
    (field) =>
      clues.task.sample.length > 0 && clues.task.sample.every((row) => sameText(asText(row[field]), input.example)),
  );
  const asked = contentWords(clues.task.text.split(/,? with /)[0]!);
  return 2 * shareIn(words, wordsOf(input.name)) + shareIn(words, asked) + shareIn(words, holders.flatMap(wordsOf));
}

/** A row of a filter builder: a select of columns, a select of operators and a value. */
function conditionEntries([columns, operators, field]: Element[], input: Input, { clues }: Outlook): Entry[] {
  const texts = [wordsOf(input.name).join(' '), clues.task.text.toLowerCase()];
  const [kind] = texts.flatMap((text) => ASKS_FOR.filter(([, asks]) => asks.test(text)))[0] ?? ['equals' as const];
  const operator = optionsOf(operators!).find((option) => isOperator(option, OPERATORS[kind]));
  if (!operator || field!.attribs.value) return [];
  return optionsOf(columns!)
    .map((column) => ({ column, fit: columnFit(column, input, clues) }))
    .filter(({ fit }) => fit > 0)
    .sort((a, b) => b.fit - a.fit)
    .slice(0, 2)
    .map(({ column, fit }) => ({
      field: field!,
      gestures: [
        { op: 'choose', element: columns!, value: column.label },
        { op: 'choose', element: operators!, value: operator.label },
        { op: 'fill', element: field!, value: input.example },
      ],
      mark: { ...inputMark(input), isLoose: fit < 1.5 },
      promise: 44 + 6 * Math.min(fit, 3) + (kind === 'equals' || kind === 'contains' ? 0 : 15),
    }));
}

function textEntries(field: Element, input: Input, outlook: Outlook): Entry[] {
  const { screen, clues, finding } = outlook;
  const hints = screen.hintsOf(field);
  const byName = shareIn(wordsOf(input.name), wordsOf(hints));
  const isSearch = SEARCH_HINT.test(hints);
  const isQuery = clues.isQuery(input);
  if (typeof clues.task.inputs[input.name] === 'boolean' && byName === 0) return [];
  if (containing(MENU_FILTERS).test(screen.labelOf(field))) return [];
  if (!accepts(field, input.text) || (isEditor(field) && !isSearch)) return [];
  // Rows that show the input can be narrowed exactly, which a search of all their text would not do.
  const isOnPage = (): boolean =>
    (finding.isInData === true && finding.layout!.page.text.includes(JSON.stringify(input.example))) ||
    screen.elements.some((each) => each.children.length < 3 && isLabelled(textOf(each), input.example));
  if (byName === 0 && !isQuery && finding.isWhole && !outlook.wantsRecord && isOnPage()) return [];
  const byTask = shareIn(contentWords(screen.labelOf(field)), clues.words);
  const promise = 40 + 30 * byName + 10 * byTask + (isSearch ? 8 : 0) + (isQuery ? (isSearch ? 24 : 14) : 0);
  const mark = { ...inputMark(input), isLoose: byName === 0 && !isQuery };
  const typing = (value: string, gain = 0, isGuess = false): Entry => ({
    field,
    gestures: [{ op: 'fill', element: field, value }],
    mark: { ...mark, ...(value !== input.text && { sent: value }), ...(isGuess && { isGuess }) },
    promise: promise + gain,
  });
  if (input.list) {
    const more = restOf(input, clues);
    const joined = unique(JOINTS.map((joint) => input.list!.join(joint)));
    return input.example === input.list[0] ? joined.map((text, at) => ({ ...typing(text, -at), more })) : [];
  }
  if (!isIsoDay(input.text)) return [typing(input.text)];
  return patternsFor(field, screen).map(({ pattern, isHinted }, at) => ({
    ...typing(spellDay(input.text, pattern), (isHinted ? 20 : 0) - at, !isHinted),
    pattern,
  }));
}

/** The marks of a list's other entries. */
function restOf(input: Input, clues: Clues): Mark[] {
  return clues.inputs.filter((each) => each.list === input.list && each !== input).map((each) => inputMark(each));
}

/** A boolean is a checkbox of its name, or one of the two answers of such a select. */
function booleanEntries(field: Element, input: Input, byName: number): Entry[] {
  const entry = (op: 'fill' | 'choose', value: string, promise: number): Entry => ({
    field,
    gestures: [{ op, element: field, value }],
    mark: inputMark(input),
    promise,
  });
  if (field.attribs.type === 'checkbox') return [entry('fill', input.example, byName > 0 ? 82 + 15 * byName : 36)];
  const answers = field.name === 'select' && byName > 0 ? answersAmong(optionsOf(field)) : [];
  const isYes = ({ label, value }: Option): boolean =>
    exactly(YES).test(label) || /^(1|t|y)/i.test(value) || shareIn(wordsOf(input.name), wordsOf(label)) > 0;
  const offered =
    answers[
      Math.max(
        0,
        selectAll('option', field).findIndex(({ attribs }) => 'selected' in attribs),
      )
    ];
  const promiseOf = (option: Option): number => {
    // The option for either answer has the sample too, so it comes last.
    if (answers.length > 2 && containing(NO_CHOICE).test(option.label)) return 60;
    if (answers.length > 2 && option === offered) return 65;
    return isYes(option) === (input.example === 'true') ? 80 : 70;
  };
  return answers.map((option) => entry('choose', option.label || option.value, promiseOf(option)));
}

function choiceEntries(field: Element, { screen, clues, unused, marks }: Outlook): Entry[] {
  const isSelect = field.name === 'select';
  const hints = wordsOf(screen.hintsOf(field));
  const booleans = unused.filter(({ name }) => typeof clues.task.inputs[name] === 'boolean');
  const forBooleans = booleans.flatMap((input) => booleanEntries(field, input, shareIn(wordsOf(input.name), hints)));
  if (!isSelect && 'checked' in field.attribs && field.attribs.type === 'checkbox') return forBooleans;
  const options = isSelect ? optionsOf(field) : [{ label: screen.labelOf(field), value: field.attribs.value ?? 'on' }];
  const entry = ({ label, value }: Option, mark: Mark, promise: number): Entry => ({
    field,
    gestures: [isSelect ? { op: 'choose', element: field, value: label || value } : { op: 'click', element: field }],
    mark: { ...mark, sent: value },
    promise,
  });
  const forInputs = unused.flatMap((input) => {
    if (forBooleans.length > 0 && booleans.includes(input)) return [];
    const byName = shareIn(wordsOf(input.name), hints);
    const isTicked = !isSelect && input.example === 'true' && byName > 0;
    const byLabel = options.find(({ label }) => isTicked || isLabelled(label, input.example));
    const option = byLabel ?? options.find(({ value }) => value === input.example);
    // A small number is among the options of many a select.
    const isChance = byName === 0 && /^\d+$/.test(input.example);
    if (!option) return [];
    const own = entry(option, inputMark(input), isChance ? 30 : (byLabel ? 82 : 70) + 15 * byName);
    if (!input.list || !('multiple' in field.attribs)) return own;
    const labels = input.list.map((each) => options.find(({ label }) => isLabelled(label, each))?.label ?? each);
    const gestures: Gesture[] = [{ op: 'choose', element: field, value: labels.join('\n') }];
    return { ...own, gestures, more: restOf(input, clues) };
  });
  const forWords = options.flatMap((option) => {
    const name = clues.qualifierIn(option.label);
    const isNew = name && !hasMark(marks, 'word', name) && forInputs.length === 0 && !hints.includes('column');
    return isNew && !containing(SORTING_HINTS).test(hints.join(' ')) ? entry(option, { kind: 'word', name }, 42) : [];
  });
  return [...forBooleans, ...forInputs, ...forWords.slice(0, 1)];
}

/** Every way to enter something in these fields, likeliest first. */
export function entriesFor(fields: Element[], outlook: Outlook): Entry[] {
  const entries = fields.flatMap((field, at) => {
    if (isOperatorSelect(field) || isOperatorSelect(fields[at + 1])) return [];
    if (!isTextField(field)) return choiceEntries(field, outlook);
    const isCondition = isOperatorSelect(fields[at - 1]) && fields[at - 2]?.name === 'select';
    return outlook.unused.flatMap((input) =>
      isCondition ? conditionEntries(fields.slice(at - 2, at + 1), input, outlook) : textEntries(field, input, outlook),
    );
  });
  return entries.sort((a, b) => b.promise - a.promise);
}
