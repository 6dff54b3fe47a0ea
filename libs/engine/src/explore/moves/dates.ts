import type { Element } from 'domhandler';
import { textOf } from '#recipes';
import { bodyOf } from '../../page/dom.js';
import type { Screen } from '../../page/screen.js';
import { datesIn } from '../../solve/values/dates.js';
import { inOtherOrder, ISO_DAY } from '../../values/days.js';
import { unique } from '../../values/text.js';

const COMMON = ['dd.MM.yyyy', 'MM/dd/yyyy', 'dd/MM/yyyy', 'dd-MM-yyyy'];
const PAGE_TEXT_READ = 20_000;
/** Such as DD.MM.YYYY or jj/mm/aaaa: three runs of one letter each. */
const MASK = /(?<!\p{L})((\p{L})\2{0,3})([./ -])((\p{L})\5{0,2})\3((\p{L})\7{0,3})(?!\p{L})/u;

function patternsOfMask(hints: string): string[] {
  const [, first = '', , sign = '', second = '', , third = ''] = MASK.exec(hints) ?? [];
  if (first.length === 4) return [['yyyy', 'M'.repeat(second.length), 'd'.repeat(third.length)].join(sign)];
  if (third.length < 2 || first.length > 2) return [];
  const dayFirst = ['d'.repeat(first.length), 'M'.repeat(second.length), third.length > 2 ? 'yyyy' : 'yy'].join(sign);
  return /^m/i.test(first) ? [inOtherOrder(dayFirst), dayFirst] : [dayFirst, inOtherOrder(dayFirst)];
}

function patternsIn(text: string): string[] {
  const formats = datesIn(text).flatMap((date) => date.formats);
  return unique(formats.filter((format) => format !== 'iso' && !format.includes(':mm')));
}

/** The patterns that a field may want a day typed in, likeliest first. Only the rows that come can tell. */
export function patternsFor(field: Element, screen: Screen): { pattern: string; isHinted: boolean }[] {
  if (field.attribs.type === 'date') return [{ pattern: ISO_DAY, isHinted: true }];
  const hints = `${screen.hintsOf(field)} ${Object.values(field.attribs).join(' ')}`;
  const hinted = [...patternsOfMask(hints), ...patternsIn(hints)];
  const text = textOf(bodyOf(screen.page)).slice(0, PAGE_TEXT_READ);
  const shown = [...patternsOfMask(text), ...patternsIn(text)].slice(0, 3);
  return unique([...hinted, ISO_DAY, ...shown, ...COMMON]).map((pattern) => ({
    pattern,
    isHinted: hinted.includes(pattern),
  }));
}
