import { compileText, filterOf, type Json, NO_SCOPE } from '#recipes';
import type { Moment } from '../../capture/types.js';
import type { Exchange } from '../../net/types.js';
import { templateOfText } from '../../request/placing.js';
import { shapeOf, shapeOfAddress } from '../../request/shape.js';
import { datesIn } from '../../solve/values/dates.js';
import { dayFilter, inOtherOrder, isIsoDay, spellDay } from '../../values/days.js';
import { asText, escapeRegExp, groupBy, unique } from '../../values/text.js';

/** One way in which a site has an input's example. */
export interface WrittenForm {
  sent: string;
  /** What makes it of the input, in a template. */
  filters: string;
  /** Of a date: every pattern that writes the example so. */
  patterns?: string[];
}

const WITHOUT_SIGNS = ['yyyyMMdd', 'ddMMyyyy', 'MMddyyyy', 'seconds', 'millis'];

export function holds(text: string, sent: string): boolean {
  return text.includes(sent) && templateOfText(text, [{ placeholder: '', sent }]).placed.length > 0;
}

export function typedTexts(moments: Moment[]): string[] {
  return moments.flatMap(({ action }) => (action.op === 'fill' ? compileText(action.value)(NO_SCOPE) : []));
}

/** A request's values, and its path, of which a date may take several segments. */
export function textsOf(exchange: Exchange): string[] {
  const parts = shapeOf(exchange)?.parts ?? [];
  return [new URL(exchange.url).pathname, ...parts.flatMap(({ place, value }) => (place === 'header' ? [] : value))];
}

/** What was typed comes first, and then what was sent, latest first. */
export function textsIn(moments: Moment[]): string[] {
  const sent = moments.flatMap(({ exchanges, url }) => [
    ...exchanges.flatMap(textsOf),
    ...shapeOfAddress(url).parts.map(({ value }) => value),
  ]);
  return unique([...typedTexts(moments), ...sent.reverse()]);
}

function formsOfDay(day: string, texts: string[]): WrittenForm[] {
  const formats = texts.flatMap((text) => datesIn(text).flatMap((date) => date.formats));
  const days = formats.filter((format) => format !== 'iso' && !format.includes(':mm'));
  const patterns = unique([...days, ...days.map(inOtherOrder), ...WITHOUT_SIGNS]);
  const bySpelling = groupBy(patterns, (pattern) => spellDay(day, pattern));
  // A day that a time follows ends in the middle of a word.
  const found = texts.flatMap((text) =>
    [...bySpelling.keys()].filter((sent) => holds(text.replace(/T(?=\d\d:)/g, ' '), sent)),
  );
  return unique(found).map((sent) => {
    const alike = bySpelling.get(sent)!;
    return { sent, filters: dayFilter(alike[0]!), patterns: alike };
  });
}

/** The entries in their order, with the same signs or little word between each two. */
function formsOfList([first, second, ...rest]: string[], texts: string[]): WrittenForm[] {
  if (second === undefined) return [];
  const later = rest.map((entry) => `\\1${escapeRegExp(entry)}`).join('');
  const joined = new RegExp(
    `${escapeRegExp(first!)}([^\\p{L}\\p{N}]{1,3}| \\p{L}{2,3} )${escapeRegExp(second)}${later}`,
    'u',
  );
  const found = texts.flatMap((text) => {
    const match = joined.exec(text);
    return match && holds(text, match[0]) ? { sent: match[0], filters: filterOf('join', match[1]!) } : [];
  });
  return unique(found, ({ sent }) => sent);
}

/** How the texts have a date or a list. None for any other value. */
export function writtenFormsOf(example: Json, texts: string[]): WrittenForm[] {
  if (Array.isArray(example)) return formsOfList(example.map(asText), texts);
  return isIsoDay(example) ? formsOfDay(example, texts) : [];
}
