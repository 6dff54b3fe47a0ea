import { NO, YES } from '../lexicon/fields.js';
import { exactly } from '../lexicon/match.js';

interface Option {
  label: string;
  value: string;
}

/**
 * The options that a select of yes and no may mean by them. A third stands for either, in any place, and is left out
 * where the markup tells which it is.
 */
export function answersAmong(options: Option[]): Option[] {
  if (options.length !== 3) return options.length === 2 ? options : [];
  const isDigit = (value: string): boolean => /^[01]$/.test(value) && options.every((each) => each.value !== '2');
  const signs: ((option: Option) => boolean)[] = [
    ({ label }) => exactly(YES, NO).test(label.trim()),
    ({ value }) => exactly(YES, NO).test(value) || isDigit(value),
    ({ value }) => value !== '',
  ];
  return signs.map((isAnswer) => options.filter(isAnswer)).find(({ length }) => length === 2) ?? options;
}
