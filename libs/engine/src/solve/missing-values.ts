import { distance } from 'fastest-levenshtein';
import { applyTransforms, collapse, type Json, type Page, type Row, type Transform } from '#recipes';
import { bodyOf } from '../page/dom.js';
import { listGridsOn, pageGridOf, type Grid } from '../page/grids.js';
import { leavesOf } from '../page/json-leaves.js';
import { dataOf } from '../runtime/json-of.js';
import type { Task } from '../spec/task.js';
import type { MissingValue } from '../spec/types.js';
import { affinity, asText, cheapest, isBlank, isCutShort, scalarsOf, unique, wordsOf } from '../values/text.js';
import { findSpots } from './html/spots.js';
import { conversions, prefersDecimalComma } from './values/conversions.js';

const PAGES_STUDIED = 5;
const ROWS_STUDIED = 10;
const VALUES_NAMED = 6;
/** Two texts that are less alike are not one text with a slip in it. */
const ALIKE = 0.6;

/** A row of a page. */
interface Line {
  page: Page;
  grid: Grid;
  at: number;
}

function likeness(text: string, value: Json): number {
  if (typeof value !== 'string' || isCutShort(text)) return 0;
  const [shown, wanted] = [text, value].map((each) => collapse(each).toLowerCase()) as [string, string];
  const longer = Math.max(shown.length, wanted.length);
  if (Math.min(shown.length, wanted.length) < ALIKE * longer) return 0;
  const share = 1 - distance(shown, wanted) / longer;
  return share >= ALIKE ? share : 0;
}

function holds(text: string, value: Json, page: Page): boolean {
  return conversions(text, value, page).length > 0;
}

/** Of a list or an object only the presence is judged, and a boolean need not be spelled out at all. */
function plainValues(row: Row): [field: string, value: Json][] {
  return Object.entries(row).filter(([, value]) => !isBlank(value) && ['string', 'number'].includes(typeof value));
}

/** The lines that have most of the row, exactly or with a slip. None unless they have about half of it. */
function linesLike(row: Row, lines: Line[]): Line[] {
  const values = plainValues(row).map(([, value]) => ({ value, fits: new Map<string, number>() }));
  const scoreOf = ({ page, grid, at }: Line): number =>
    values.reduce((sum, { value, fits }) => {
      const each = grid.columns.map(({ texts }) => {
        const text = texts[at]!;
        if (!fits.has(text)) fits.set(text, holds(text, value, page) ? 1 : 0.99 * likeness(text, value));
        return fits.get(text)!;
      });
      return sum + Math.max(0, ...each);
    }, 0);
  const scores = lines.map(scoreOf);
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  return best > 0 && best >= 0.4 * values.length ? lines.filter((_, at) => scores[at] === best) : [];
}

function transformed(text: string, transforms: Transform[], page: Page): Json | undefined {
  try {
    return applyTransforms(text, transforms, page) ?? undefined;
  } catch {
    return undefined;
  }
}

/** The text as a value of the sample's type. */
function asTypeOf(value: Json, text: string, page: Page): Json | undefined {
  if (typeof value !== 'number') return text || undefined;
  const [digits = '', ...others] = text.match(/-?\d(?:[\d.,]*\d)?/g) ?? [];
  const plain = [digits.replaceAll(',', ''), digits.replaceAll('.', '').replace(',', '.')];
  const numbers = (prefersDecimalComma(page) ? plain.toReversed() : plain).map(Number);
  return others.length > 0 ? undefined : numbers.find((number) => holds(text, number, page));
}

/** What the line has where other rows of the sample have this field, in the form that these have it. */
function inColumn(field: string, { page, grid, at }: Line, matched: Map<Row, Line[]>): Json | undefined {
  const others = [...matched].flatMap(([row, lines]) => {
    const line = lines.find((each) => each.grid === grid && each.at !== at);
    return line && !isBlank(row[field]) ? { value: row[field]!, at: line.at } : [];
  });
  const ways = grid.columns.flatMap(({ texts }) =>
    others.flatMap((other) => conversions(texts[other.at]!, other.value, page).map((way) => ({ ...way, texts }))),
  );
  const [way] = cheapest(ways, 1);
  return way && transformed(way.texts[at]!, way.transforms, page);
}

/** Among the line's texts that no other field has: the likest, or else the one under the field's name. */
function inLine(field: string, row: Row, { page, grid, at }: Line): Json | undefined {
  const value = row[field]!;
  const free = grid.columns.flatMap(({ names, texts }) => {
    const text = texts[at]!;
    const own = asTypeOf(value, text, page);
    if (own === undefined || plainValues(row).some(([, other]) => holds(text, other, page))) return [];
    const isNamed = names.some((name) => affinity(field, name) === 1);
    return { own, cost: -likeness(asText(own), asText(value)) - (isNamed ? 0.5 : 0) };
  });
  const [best] = cheapest(free, 1);
  return best && best.cost < 0 ? best.own : undefined;
}

function shows(page: Page, value: Json): boolean {
  const json = dataOf(page);
  if (json === undefined) return findSpots(bodyOf(page), value, page).length > 0;
  const [first = null] = scalarsOf(value);
  return leavesOf(json).some((leaf) => conversions(leaf.value, first, page).length > 0);
}

/** Those with most of the sample's words; of equals the later, which more inputs have shaped. */
function likeliest(pages: Page[], sample: Row[]): Page[] {
  const words = unique(sample.flatMap(scalarsOf).flatMap((value) => wordsOf(asText(value))));
  const ranked = unique(pages.toReversed(), ({ text }) => text).map((page) => {
    const text = page.text.toLowerCase();
    return { page, cost: -words.filter((word) => text.includes(word)).length };
  });
  return cheapest(ranked, PAGES_STUDIED).map(({ page }) => page);
}

/**
 * The values of the sample that the pages lack, or have otherwise in that row. A row is known by its other values, so a
 * wrong number is found as well as a misspelt word. Where several rows fit and disagree, no value is called the nearest.
 */
export function missingValues({ sample, returns }: Task, seen: Page[]): MissingValue[] {
  const rows = sample.slice(0, ROWS_STUDIED);
  const pages = likeliest(seen, rows);
  const linesOf = (page: Page, grid: Grid): Line[] =>
    Array.from({ length: grid.rowCount }, (_, at) => ({ page, grid, at }));
  const listed = pages.flatMap((page) => listGridsOn(page).flatMap((grid) => linesOf(page, grid)));
  const whole = pages.flatMap((page) => linesOf(page, pageGridOf(page)));
  const [first, second] = returns === 'record' ? [whole, listed] : [listed, returns === 'list' ? [] : whole];
  const matched = new Map(
    rows.map((row) => {
      const lines = linesLike(row, first);
      return [row, lines.length > 0 ? lines : linesLike(row, second)];
    }),
  );

  const nearestTo = (field: string, row: Row): Json | undefined => {
    const value = row[field]!;
    const lines = typeof value === 'object' ? [] : matched.get(row)!;
    if (lines.some(({ page, grid, at }) => grid.columns.some(({ texts }) => holds(texts[at]!, value, page))))
      return undefined;
    const byColumn = lines.flatMap((line) => inColumn(field, line, matched) ?? []);
    // The page may have it outside the row, as in a heading above it.
    const isElsewhere = (): boolean => unique(lines.map(({ page }) => page)).some((page) => shows(page, value));
    const found =
      byColumn.length > 0 || isElsewhere() ? byColumn : lines.flatMap((line) => inLine(field, row, line) ?? []);
    return unique(found).length === 1 && !isBlank(found[0]) ? found[0] : undefined;
  };
  return rows.flatMap((row, at) =>
    Object.entries(row).flatMap(([field, value]): MissingValue[] => {
      if (isBlank(value) || typeof value === 'boolean') return [];
      const nearest = nearestTo(field, row);
      if (nearest !== undefined) return [{ row: at, field, value, nearest }];
      return pages.some((page) => shows(page, value)) ? [] : [{ row: at, field, value }];
    }),
  );
}

export function describeMissing(missing: MissingValue[]): string {
  const quoted = (value: Json): string => JSON.stringify(value).replace(/^(.{80}).{2,}$/su, '$1…');
  const named = ({ field, value }: MissingValue): string => `${field} ${quoted(value)}`;
  const near = missing.filter(({ nearest }) => nearest !== undefined);
  const absent = missing.filter(({ nearest }) => nearest === undefined);
  const sentences = near
    .slice(0, VALUES_NAMED)
    .map((each) => `The sample's ${named(each)} was not found; the nearest is ${quoted(each.nearest!)}.`);
  if (absent.length > 0) sentences.push(`No page shows ${absent.slice(0, VALUES_NAMED).map(named).join(', ')}.`);
  return sentences.join(' ') || "The pages have the sample's values, but not together in rows.";
}
