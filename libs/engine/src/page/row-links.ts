import type { Element } from 'domhandler';
import { textOf, type Row } from '#recipes';
import { DETAIL_BUTTONS } from '../lexicon/markup.js';
import { containing } from '../lexicon/match.js';
import { segmentsOf } from '../net/safety.js';
import { sameText } from '../values/text.js';

/** A link that says one of its row's values leads to that thing. Any other may act on the row, in whatever language. */
export function namesRow(link: Element, row: Row): boolean {
  return Object.values(row).some((value) => typeof value === 'string' && sameText(value, textOf(link)));
}

export function saysDetails(caption: string, { pathname }: URL): boolean {
  return containing(DETAIL_BUTTONS).test(`${caption} ${segmentsOf(pathname).at(-1)}`);
}
