import { memoize } from '../memoize.js';

const SHORTEST_ABBREVIATION = 3;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

function plain(name: string): string {
  return name.toLowerCase().normalize().replace(/[.॰׳]/g, '');
}

/** A language's months from 0, by their long and short names, alone and as they are inflected in a date. */
const monthsIn = memoize((locale): Map<string, number> => {
  const months = new Map<string, number>();
  for (const month of ['long', 'short'] as const) {
    for (const day of [undefined, 'numeric'] as const) {
      const format = new Intl.DateTimeFormat(locale, { month, day, calendar: 'gregory', timeZone: 'UTC' });
      for (let index = 0; index < 12; index++) {
        const parts = format.formatToParts(Date.UTC(2001, index, 15));
        const at = parts.findIndex(({ type }) => type === 'month');
        const name = parts[at]?.value ?? '';
        // Some languages join "of" to the name.
        const prefix = /\p{L}*$/u.exec(parts[at - 1]?.value ?? '')![0];
        if (/\p{L}/u.test(name)) months.set(plain(name), index).set(plain(prefix + name), index);
      }
    }
  }
  return months;
}, 500);

let languages: string[] | undefined;

/** Every language with a code of two letters that the runtime knows. */
function allLanguages(): string[] {
  return (languages ??= Intl.DateTimeFormat.supportedLocalesOf(LETTERS.flatMap((a) => LETTERS.map((b) => a + b))));
}

function theOnly(months: (number | undefined)[]): number | undefined {
  const found = new Set(months.filter((month) => month !== undefined));
  return found.size === 1 ? [...found][0] : undefined;
}

/** The month that a name, or its beginning, stands for in one language. */
export function monthIn(name: string, locale: string): number | undefined {
  const [months, wanted] = [monthsIn(locale), plain(name)];
  if (months.has(wanted) || wanted.length < SHORTEST_ABBREVIATION) return months.get(wanted);
  return theOnly([...months].map(([known, month]) => (known.startsWith(wanted) ? month : undefined)));
}

export function languagesWithMonth(name: string): string[] {
  return allLanguages().filter((locale) => monthsIn(locale).has(plain(name)));
}

/** The month, if all the languages that have this name agree. "Listopad" is November in Prague and October in Zagreb. */
export const monthInAnyLanguage = memoize(
  (name) => ({ month: theOnly(languagesWithMonth(name).map((locale) => monthIn(name, locale))) }),
  2000,
);

export function isLocale(locale: string): boolean {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(locale).length > 0;
  } catch {
    return false;
  }
}
