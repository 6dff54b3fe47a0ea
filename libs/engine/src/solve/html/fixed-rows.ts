import type { Json, JsonObject } from '#recipes';
import { isIsoDay } from '../../values/days.js';
import { asText, groupedBy, unique, wordsOf } from '../../values/text.js';

interface Entry {
  text: string;
  /** None for nonsense. */
  input?: JsonObject;
}

export type Standing = 'row' | 'doubtful' | 'frame';

const TELLING_INPUTS = 3;

/** Inputs are taken from the rows that were seen, so a row that has an input's value would be found by it. */
function isFoundByInput({ text, input = {} }: Entry): boolean {
  const own = new Set(wordsOf(text));
  const isShown = (value: Json): boolean =>
    Array.isArray(value) ? value.some(isShown) : wordsOf(asText(value)).every((word) => own.has(word));
  const sought = Object.values(input).filter((value) => typeof value !== 'boolean' && !isIsoDay(value));
  return sought.some((value) => wordsOf(asText(value)).length > 0) && sought.every(isShown);
}

/** One record may well answer both where a filter is left out, two lists share an entry, or a day bounds the rows. */
function askForOtherRows(one?: JsonObject, other?: JsonObject): boolean {
  if (!one || !other) return one !== other;
  return Object.entries(one).some(([name, value]) => {
    const theirs = [other[name]].flat();
    return Object.hasOwn(other, name) && !isIsoDay(value) && ![value].flat().some((each) => theirs.includes(each));
  });
}

function unlikeInputsOf(entries: Entry[]): number {
  const kept: Entry['input'][] = [];
  for (const { input } of entries) if (kept.every((other) => askForOtherRows(input, other))) kept.push(input);
  return kept.length;
}

export function inputsOf(entries: Entry[]): number {
  return unique(entries, ({ input }) => JSON.stringify(input)).length;
}

/** A text that stands at one end of lists is part of their frame if every input has it. Otherwise it may as well be a record. */
export function standingOf(same: Entry[], lists: Entry[][], telling: number): Standing {
  if (unlikeInputsOf(same.filter((entry) => !isFoundByInput(entry))) < telling) return 'row';
  return inputsOf(same) === inputsOf(lists.map(([first]) => first!)) ? 'frame' : 'doubtful';
}

/** The text that opens most lists whatever is asked, wherever it stands in them. */
export function openingRows<T extends Entry>(lists: T[][]): { rows: T[]; standing: Standing } {
  const opened = groupedBy(lists, ([first]) => first!.text).find((same) => same.length * 2 > lists.length) ?? [];
  return {
    rows: opened.flatMap((list) => list.filter(({ text }) => text === list[0]!.text)),
    standing: standingOf(
      opened.map(([first]) => first!),
      lists,
      TELLING_INPUTS,
    ),
  };
}
