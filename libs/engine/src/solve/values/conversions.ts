import {
  applyTransforms,
  collapse,
  isLocale,
  languagesWithMonth,
  memoize,
  memoizeWeakly,
  monthIn,
  type Json,
  type Page,
  type Transform,
} from '#recipes';
import { sameValue } from '../../values/compare.js';
import { dateFormats, datesIn } from './dates.js';
import { isInsideWord, numberPatterns, shapedPatterns, textPatterns, type Pattern } from './patterns.js';
import { escapeRegExp, unique } from '../../values/text.js';

/** A way from what a site has to what the sample has. */
export interface Conversion {
  transforms: Transform[];
  cost: number;
  /** It takes only a part of the text. */
  isPartial: boolean;
  key?: string;
}

const MAX_OCCURRENCES = 3;
const LANGUAGE = /<html[^>]*\blang=["']?([a-z]{2,3}(?:-[a-z]{2,4})?)\b/i;
const CASES = ['upper', 'lower', 'title'] as const;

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

const languageOf = memoizeWeakly((page: Page): string | undefined => {
  const language = LANGUAGE.exec(page.text.slice(0, 2000))?.[1];
  return language && isLocale(language) ? language : undefined;
});

/** Whether a comma stands before the decimals in the page's language. */
export function prefersDecimalComma(page: Page): boolean {
  const language = languageOf(page);
  return language !== undefined && decimalsIn(language).includes(',');
}

const decimalsIn = memoize((language) => (0.5).toLocaleString(language), 100);

/** The page's language, if it has the month's name. Otherwise none, or one for each month that the name may mean. */
function localesFor(monthName: string | undefined, page: Page): (string | undefined)[] {
  if (monthName === undefined) return [undefined];
  const language = languageOf(page) ?? 'en';
  if (monthIn(monthName, language) !== undefined) return [language.startsWith('en') ? undefined : language];
  if (monthIn(monthName, 'en') !== undefined) return [undefined];
  const meanings = unique(languagesWithMonth(monthName), (locale) => monthIn(monthName, locale));
  return meanings.length === 1 ? [undefined] : meanings;
}

/** From a date, alone or inside a text, to the sample's. Where the order of day and month is open, each is proposed. */
function toDate(given: string, wanted: string, page: Page): Conversion[] {
  const targets = dateFormats(wanted);
  if (targets.length === 0) return [];
  const writing = (formats: string[], locales: (string | undefined)[], cost: number): Conversion[] =>
    targets.flatMap((to) =>
      formats.flatMap((from) =>
        locales.map((locale) => whole(cost, { op: 'date', from, to, ...(locale && { locale }) })),
      ),
    );
  const shown = collapse(given);
  if (/^\d+$/.test(shown)) return writing(shown.length === 8 ? ['yyyyMMdd'] : dateFormats(shown), [undefined], 1);

  const numbers = new Set(wanted.match(/\d+/g)!.map((number) => Number(number) % 100));
  const isLikely = (text: string): boolean =>
    /^\d+$/.test(wanted) || text.match(/\d+/g)!.filter((number) => numbers.has(Number(number) % 100)).length >= 2;
  if (!/\d\d/.test(given) || !isLikely(given)) return [];
  const dates = datesIn(given);
  const likely = dates.filter(({ start, end }) => isLikely(given.slice(start, end))).slice(0, MAX_OCCURRENCES * 2);
  return likely.flatMap(({ start, end, formats, shape, monthName }) => {
    const date = collapse(given.slice(start, end));
    // Reading takes padded and unpadded numbers, and long and short names, alike.
    const orders = unique(formats, (format) => format.replace(/([dMHh])\1+/g, '$1'));
    if (date === shown) return writing(orders, localesFor(monthName, page), 1);
    const ways = date === wanted ? [whole(0)] : writing(orders, localesFor(monthName, page), 0.5);
    const isAlone = dates.every((other) => other.start < end && other.end > start);
    return shapedPatterns(given, start, shape, isAlone).flatMap((pattern) => ways.map((then) => part(pattern, then)));
  });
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
    .flatMap(({ 0: token, index }) => numberPatterns(given, index, index + token.length, page.isInLines))
    .flatMap((pattern) => plain.map((then) => part(pattern, then)));
  // A number inside a sentence is better found by its neighbours: another number may join it.
  return given.length <= 24 ? [...plain, ...cut] : cut;
}

function toText(given: string, wanted: string, page: Page): Conversion[] {
  const [shown, value] = [collapse(given), collapse(wanted)];
  if (shown.normalize() === value.normalize()) return [whole(0)];
  const cases = CASES.map((to) => whole(1, { op: 'case', to }));
  if (shown.toLowerCase() === value.toLowerCase()) return cases;

  const found = toDate(given, value, page);
  if (/^https?:\/\//.test(value) && !/\s/.test(shown)) found.push(whole(0, { op: 'url' }));
  if (/&#?\w+;|<\/\w+>/.test(shown) && shown.length < value.length * 8 + 40)
    found.push(whole(0.5, { op: 'text', html: true }));
  if (!shown.toLowerCase().includes(value.toLowerCase())) return found;

  const inside = new RegExp(escapeRegExp(value).replaceAll(' ', '\\s+'), 'giu');
  for (const { 0: match, index } of [...given.matchAll(inside)].slice(0, MAX_OCCURRENCES)) {
    const end = index + match.length;
    if (isInsideWord(given, index) || isInsideWord(given, end)) continue;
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
  if (typeof given === 'string') return toText(given, wanted, page);
  return toText(String(given), wanted, page)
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
