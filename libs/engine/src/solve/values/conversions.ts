import { collapse, applyTransforms, type Json, type Page, type Transform } from '#recipes';
import { sameValue } from '../../values/compare.js';
import { numberPatterns, textPatterns, type Pattern } from './patterns.js';
import { escapeRegExp } from '../../values/text.js';

/** A way from what a site has to what the sample has. */
export interface Conversion {
  transforms: Transform[];
  cost: number;
  /** It takes only a part of the text. */
  isPartial: boolean;
  key?: string;
}

const MAX_OCCURRENCES = 3;
const DECIMAL_COMMA = /<html[^>]*\blang=["']?(de|fr|es|it|nl|pt|pl|ru|sv|da|nb|no|fi|cs|tr|uk|hu|ro|el)\b/i;
const CASES = ['upper', 'lower', 'title'] as const;
const DATE_FORMATS: [RegExp, string[]][] = [
  [/^\d{4}-\d\d-\d\d$/, ['yyyy-MM-dd']],
  [/^\d{4}-\d\d-\d\dT\d\d:\d\d/, ['iso']],
  [/^\d{4}-\d\d-\d\d \d\d:\d\d$/, ['yyyy-MM-dd HH:mm']],
  [/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/, ['yyyy-MM-dd HH:mm:ss']],
  [/^\d{4}\/\d\d\/\d\d$/, ['yyyy/MM/dd']],
  [/^\d{4}\/\d\d\/\d\d \d\d:\d\d$/, ['yyyy/MM/dd HH:mm']],
  [/^\p{L}+\.? \d\d?, \d{4}$/u, ['MMMM d, yyyy', 'MMM d, yyyy']],
  [/^\d\d? \p{L}+\.? \d{4}$/u, ['d MMMM yyyy', 'd MMM yyyy']],
  [/^\d\d?\/\d\d?\/\d{4}$/, ['MM/dd/yyyy', 'dd/MM/yyyy', 'M/d/yyyy']],
  [/^\d\d?\.\d\d?\.\d{4}$/, ['dd.MM.yyyy']],
  [/^\d{10}$/, ['seconds']],
  [/^\d{13}$/, ['millis']],
];

function whole(cost: number, ...transforms: Transform[]): Conversion {
  return { transforms, cost, isPartial: false };
}

function part({ pattern, cost, key }: Pattern, then: Conversion): Conversion {
  return {
    transforms: [{ op: 'pattern', pattern }, ...then.transforms],
    cost: 1 + cost + then.cost,
    isPartial: true,
    key,
  };
}

export function prefersDecimalComma(page: Page): boolean {
  return DECIMAL_COMMA.test(page.text.slice(0, 500));
}

export function dateFormats(text: string): string[] {
  return text.length > 40 ? [] : (DATE_FORMATS.find(([shape]) => shape.test(text))?.[1] ?? []);
}

function toNumber(given: string | number, wanted: number, page: Page): Conversion[] {
  if (typeof given === 'number')
    return [whole(0), ...[100, 1000].map((divideBy) => whole(2, { op: 'number', divideBy }))];
  const digits = String(Math.abs(wanted))
    .replace('.', '')
    .replace(/^0+(?=.)/, '');
  if (!given.replace(/\D/g, '').includes(digits)) return [];
  const prefersComma = prefersDecimalComma(page);
  const plain = [whole(prefersComma ? 0.4 : 0, { op: 'number' }), whole(0.2, { op: 'number', decimal: ',' })];
  const numbers = [...given.matchAll(/[-−]?\d(?:[\d.,]*\d)?/g)];
  const cut = numbers
    .filter(([token]) => token.replace(/\D/g, '').includes(digits))
    .slice(0, MAX_OCCURRENCES)
    .flatMap(({ 0: token, index }) => numberPatterns(given, index, index + token.length))
    .flatMap((pattern) => plain.map((then) => part(pattern, then)));
  // A number inside a sentence is better found by its neighbours: another number may join it.
  return given.length <= 24 ? [...plain, ...cut] : cut;
}

function toText(given: string, wanted: string): Conversion[] {
  const [shown, value] = [collapse(given), collapse(wanted)];
  if (shown.normalize() === value.normalize()) return [whole(0)];
  const cases = CASES.map((to) => whole(1, { op: 'case', to }));
  if (shown.toLowerCase() === value.toLowerCase()) return cases;

  const found = dateFormats(value).flatMap((to) =>
    dateFormats(shown).map((from) => whole(1, { op: 'date', from, to })),
  );
  if (/^https?:\/\//.test(value) && !/\s/.test(shown)) found.push(whole(0, { op: 'url' }));
  if (/&#?\w+;|<\/\w+>/.test(shown) && shown.length < value.length * 8 + 40)
    found.push(whole(0.5, { op: 'text', html: true }));
  if (!shown.toLowerCase().includes(value.toLowerCase())) return found;

  const inside = new RegExp(escapeRegExp(value).replaceAll(' ', '\\s+'), 'giu');
  for (const { 0: match, index } of [...given.matchAll(inside)].slice(0, MAX_OCCURRENCES)) {
    const end = index + match.length;
    // Part of a word or number is a coincidence, but for a prefix such as the v of v2.0.
    const isInsideWord = (edge: string): boolean => /^(\p{L}\p{L}|\d\d)$/u.test(edge);
    if (isInsideWord(given.slice(Math.max(0, index - 1), index + 1)) && index > 0) continue;
    if (isInsideWord(given.slice(end - 1, end + 1))) continue;
    const endings = collapse(match) === value ? [whole(0)] : cases;
    found.push(...textPatterns(given, index, end).flatMap((pattern) => endings.map((then) => part(pattern, then))));
  }
  return found;
}

function proposals(given: Json, wanted: Json, page: Page): Conversion[] {
  if (given === null) return [];
  if (typeof wanted === 'object' || typeof given === 'object') return [];
  if (typeof wanted === 'boolean') {
    const table = { yes: true, no: false, true: true, false: false, 1: true, 0: false };
    if (typeof given === 'boolean') return [whole(0)];
    return String(given).length > 5
      ? []
      : [whole(1, { op: 'text' }, { op: 'case', to: 'lower' }, { op: 'lookup', table })];
  }
  if (typeof wanted === 'number') return typeof given === 'boolean' ? [] : toNumber(given, wanted, page);
  if (typeof given === 'string') return toText(given, wanted);
  return toText(String(given), wanted)
    .filter(({ isPartial }) => !isPartial)
    .map(({ cost, transforms }) => whole(cost + 0.3, { op: 'text' }, ...transforms));
}

/** Every way that turns `given` into `wanted`, allowing for formatting. */
export function conversions(given: Json, wanted: Json, page: Page): Conversion[] {
  return proposals(given, wanted, page).filter(({ transforms }) => {
    try {
      return sameValue(applyTransforms(given, transforms, page), wanted);
    } catch {
      return false;
    }
  });
}
