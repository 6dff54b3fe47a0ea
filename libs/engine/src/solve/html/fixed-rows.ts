import type { JsonObject } from '#recipes';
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
  const [sought, own] = [Object.values(input).flatMap((value) => wordsOf(asText(value))), new Set(wordsOf(text))];
  return sought.length > 0 && sought.every((word) => own.has(word));
}

function inputsOf(entries: Entry[]): number {
  return unique(entries, ({ input }) => JSON.stringify(input)).length;
}

/** A text that stands at one end of lists is part of their frame if every input has it. Otherwise it may as well be a record. */
export function standingOf(same: Entry[], lists: Entry[][], telling: number): Standing {
  if (inputsOf(same.filter((entry) => !isFoundByInput(entry))) < telling) return 'row';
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
