import type { Element } from 'domhandler';
import { formOf, type Json, type JsonObject, selectAll, textOf } from '#recipes';
import { entriesOf } from '../../lexicon/entries.js';
import { KINDRED_FIELDS } from '../../lexicon/write-forms.js';
import { lineage } from '../../page/dom.js';
import { affinity, asText, sameText, wordsOf } from '../../values/text.js';
import type { Screen } from '../../page/screen.js';
import { hasType } from '../../write/request.js';
import type { Task } from '../../spec/task.js';

const KINDRED = KINDRED_FIELDS.map((list) => entriesOf(list));
const [LONG_TEXT] = KINDRED as [string[]];
const FIELDS = 'input, textarea, select, [contenteditable="true"], [contenteditable=""]';
export const SEARCH_BOX =
  'input:is([type="search"], [name="q"], [name="s"], [name*="search" i]), :is(search, [role="search"]) input:is([type="text"], :not([type]))';
/** From here on, a field is taken to be the input's. */
const NAMED = 1;
const MARGIN = 0.3;

export interface Match {
  input: string;
  /** The likeliest first; more than one if it is a close call. */
  fields: Element[];
  score: number;
}

/** Fields that are filled in together, and which of them each input is for. */
export interface Sheet {
  /** Undefined for fields outside any form. */
  form?: Element;
  fields: Element[];
  matches: Match[];
}

function isMultiline(field: Element): boolean {
  return field.name === 'textarea' || field.attribs.contenteditable !== undefined;
}

function fitsValue(field: Element, value: Json, screen: Screen): boolean {
  const text = asText([value].flat()[0]);
  if (
    Array.isArray(value) &&
    (hasType(field, 'radio') || (field.name === 'select' && field.attribs.multiple === undefined))
  )
    return false;
  if (typeof value === 'boolean') return hasType(field, 'checkbox');
  if (hasType(field, 'checkbox', 'radio')) return sameText(screen.labelOf(field), text);
  if (field.name === 'select') {
    return selectAll('option', field).some((option) => sameText(textOf(option), text) || option.attribs.value === text);
  }
  if (hasType(field, 'number', 'range')) return !Number.isNaN(Number(text));
  if (hasType(field, 'date')) return /^\d{4}-\d\d-\d\d$/.test(text);
  return hasType(field, 'email') ? text.includes('@') : isMultiline(field) || !text.includes('\n');
}

function scoreOf(input: string, value: Json, field: Element, all: Element[], screen: Screen): number {
  if (!fitsValue(field, value, screen)) return 0;
  const wanted = wordsOf(input);
  const names = [screen.labelOf(field), field.attribs.name ?? ''];
  const hints = screen.hintsOf(field);
  const isSame = names.some((name) => wordsOf(name).join('') === wanted.join(''));
  const isKin = KINDRED.some(
    (kin) => wanted.some((word) => kin.includes(word)) && wordsOf(hints).some((word) => kin.includes(word)),
  );
  const isChoice = typeof value !== 'boolean' && (field.name === 'select' || hasType(field, 'radio', 'checkbox'));
  const isLabel = isChoice && !/^\d+$/.test(asText(value));
  const isTheText =
    isMultiline(field) && all.filter(isMultiline).length === 1 && wanted.some((word) => LONG_TEXT.includes(word));
  return (isSame ? 1 : 0) + 1.5 * affinity(input, hints) + (isKin ? 0.6 : 0) + (isLabel || isTheText ? 1 : 0);
}

function matchesOf(inputs: JsonObject, files: string[], fields: Element[], screen: Screen): Match[] {
  const pairs = Object.entries(inputs)
    .flatMap(([input, value]) =>
      fields
        .filter((field) => hasType(field, 'file') === files.includes(input))
        .map((field) => ({
          input,
          field,
          score: scoreOf(input, value, field, fields, screen) + Number(hasType(field, 'file')),
        })),
    )
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  const chosen: typeof pairs = [];
  for (const pair of pairs) {
    // Words that are only akin say enough for a field that must be filled, or the only one that is left.
    const isNeeded = pair.field.attribs.required !== undefined || fields.length === Object.keys(inputs).length;
    const isFree = !chosen.some(({ input, field }) => input === pair.input || field === pair.field);
    if (isFree && (pair.score >= NAMED || isNeeded)) chosen.push(pair);
  }
  return chosen.map(({ input, field, score }) => {
    const rivals = pairs.filter(
      (pair) =>
        pair.input === input && pair.score > score - MARGIN && !chosen.some((each) => each.field === pair.field),
    );
    return { input, fields: [field, ...rivals.map((pair) => pair.field)], score };
  });
}

/** The page's forms, but for those that search or sign in. */
export function sheetsOn(screen: Screen, inputs: JsonObject, { files = {} }: Pick<Task, 'files'> = {}): Sheet[] {
  const searches = new Set(selectAll(SEARCH_BOX, screen.page.html));
  const isUsable = (field: Element): boolean =>
    !hasType(field, 'hidden', 'submit', 'button', 'image', 'reset') &&
    field.attribs.disabled === undefined &&
    field.attribs.readonly === undefined &&
    !searches.has(field);
  const groups = new Map<Element | undefined, Element[]>();
  // A file field without a name is a script's, and the form does not send it. Its own goes first, if a visitor sees that.
  const shownFiles = screen.visible('input[type="file" i][name]').map((field) => formOf(field, screen.page.html));
  const isPassedOver = (field: Element): boolean =>
    !field.attribs.name && shownFiles.some((form) => form && form === formOf(field, screen.page.html));
  const isOffered = (field: Element): boolean =>
    hasType(field, 'file') ? Object.keys(files).length > 0 && !isPassedOver(field) : screen.isVisible(field);
  for (const field of selectAll(FIELDS, screen.page.html).filter(isOffered).filter(isUsable)) {
    const form = formOf(field, screen.page.html);
    groups.set(form, [...(groups.get(form) ?? []), field]);
  }
  return [...groups].flatMap(([form, fields]) => {
    const isForReading =
      form &&
      (lineage(form).some(({ attribs }) => attribs.role === 'search') || form.attribs.method?.toLowerCase() === 'get');
    if (isForReading || fields.some((field) => hasType(field, 'password'))) return [];
    return { form, fields, matches: matchesOf(inputs, Object.keys(files), fields, screen) };
  });
}

/** The labels of the fields that must be filled, and would stay empty. */
export function unfilled({ fields, matches }: Sheet, screen: Screen): string[] {
  const isEmpty = (field: Element): boolean => {
    if (field.name !== 'select') return !field.attribs.value && !textOf(field) && !hasType(field, 'radio', 'checkbox');
    return (selectAll('option[selected]', field)[0] ?? selectAll('option', field)[0])?.attribs.value === '';
  };
  return fields
    .filter(
      (field) =>
        field.attribs.required !== undefined &&
        isEmpty(field) &&
        !matches.some((match) => match.fields.includes(field)),
    )
    .map((field) => screen.labelOf(field).replace(/[:*\s]+$/, '') || (field.attribs.name ?? 'a field'));
}
