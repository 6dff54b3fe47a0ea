import type { JsonObject } from '#recipes';
import { asText, groupedBy, unique, wordsOf } from '../../values/text.js';

interface Entry {
  text: string;
  /** None for nonsense. */
  input?: JsonObject;
}

const TELLING_INPUTS = 3;

/** Inputs are taken from the rows that were seen, so a row that has an input's value would be found by it. */
function isFoundByInput({ text, input = {} }: Entry): boolean {
  const [sought, own] = [Object.values(input).flatMap((value) => wordsOf(asText(value))), new Set(wordsOf(text))];
  return sought.length > 0 && sought.every((word) => own.has(word));
}

/**
 * The row that opens most lists whatever is asked, wherever it stands in them. It is certainly a header if every input
 * has it. Otherwise it may as well be a record that many inputs find.
 */
export function openingRows<T extends Entry>(lists: T[][]): { certain: T[]; doubtful: T[] } {
  const inputsOf = (some: T[][]): number => unique(some, ([first]) => JSON.stringify(first!.input)).length;
  const opened = groupedBy(lists, ([first]) => first!.text).find(
    (same) =>
      same.length * 2 > lists.length && inputsOf(same.filter(([first]) => !isFoundByInput(first!))) >= TELLING_INPUTS,
  );
  const rows = opened?.flatMap((list) => list.filter(({ text }) => text === list[0]!.text)) ?? [];
  return opened && inputsOf(opened) === inputsOf(lists)
    ? { certain: rows, doubtful: [] }
    : { certain: [], doubtful: rows };
}
