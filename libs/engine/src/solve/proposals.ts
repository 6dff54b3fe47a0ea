import type { Element } from 'domhandler';
import { compileField, escapePattern, findElements, unitOf, type Json, type Place, type Reader } from '#recipes';
import { anyOf } from '../lexicon/match.js';
import { BLANK_WORDS } from '../lexicon/pages.js';
import { contains, shownElements } from '../page/dom.js';
import { fitsSample, sameValue } from '../values/compare.js';
import { kindOf } from '../values/kinds.js';
import { groupedBy, isBlank, isDash, unique } from '../values/text.js';
import { distinctReaders } from './fitting.js';
import { headingReaders, htmlReaders } from './html/readers.js';
import { jsonReaders } from './json/readers.js';
import { listReaders } from './list-readers.js';
import { metadataReaders } from './metadata-readers.js';
import type { Hypothesis } from './types.js';
import { withUnits } from './units.js';

/** A place, and the value that must be read from it. */
export interface Known {
  place: Place;
  value: Json | undefined;
  /** A correction gave the value, perhaps in place of a `wrong` one that begins alike. */
  taught?: { isNew: boolean; wrong?: Json };
}

export const UNREADABLE = Symbol('unreadable');
export type Reading = Json | undefined | typeof UNREADABLE;

const BLANK_MARK = new RegExp(`^(?:[([]?[-–—]+[)\\]]?|\\p{P}*(?:${anyOf(BLANK_WORDS)})\\p{P}*)$`, 'iu');
const LONGEST_AMOUNT = 24;
const LONGEST_UNIT = 7;
const HYPOTHESES_TRIED = 600;
const HYPOTHESES_KEPT = 120;

export function readAll(reader: Reader, places: Place[]): Reading[] {
  const read = compileField(reader);
  return places.map((place) => {
    try {
      return read(place);
    } catch {
      return UNREADABLE;
    }
  });
}

export function fitsAll(reader: Reader, known: Known[]): boolean {
  return known.every(({ place, value, taught }) => {
    const [read] = readAll(reader, [place]);
    return (
      read !== UNREADABLE && fitsSample(read, value) && (isBlank(taught?.wrong) || !sameValue(read, taught?.wrong))
    );
  });
}

function readingAsNothing(reader: Reader, mark: string): Reader {
  const pattern = `(?s)^(?:${escapePattern(mark)}|(.*))$`;
  return { ...reader, transforms: [{ op: 'pattern', pattern }, ...(reader.transforms ?? [])] };
}

/** Where the sample has nothing and the page has a mark such as a dash, that mark means nothing in every row. */
function withBlankMark(hypothesis: Hypothesis, known: Known[]): Hypothesis {
  const { reader, cost } = hypothesis;
  const blanks = known.filter(({ value }) => isBlank(value)).map(({ place }) => place);
  if (blanks.length === 0 || blanks[0]!.json !== undefined) return hypothesis;
  const fails = readAll(reader, blanks).some((read) => read === UNREADABLE || !isBlank(read));
  const [mark] = readAll({ ...reader, transforms: undefined }, blanks).filter((read) => typeof read === 'string');
  if (!fails || !mark || !BLANK_MARK.test(mark)) return hypothesis;
  return { reader: readingAsNothing(reader, mark), cost: cost + 1 };
}

/** A lone dash means nothing too, unless the sample has one or the other values are single signs like it. */
export function withBlankDash(reader: Reader, places: Place[], sample: (Json | undefined)[]): Reader {
  const values = readAll(reader, places);
  const raw = reader.transforms ? readAll({ ...reader, transforms: undefined }, places) : values;
  const dash = raw.find((text, at) => isDash(text) && (values[at] === UNREADABLE || isDash(values[at])));
  const texts = raw.filter((text) => text !== undefined && text !== null);
  const areTexts = texts.every((text) => typeof text === 'string');
  if (!isDash(dash) || !areTexts || sample.some(isDash) || texts.every(({ length }) => length === 1)) return reader;
  return readingAsNothing(reader, dash);
}

/** So does a word for nothing that has markup of its own, where the other values share theirs. In theirs, it is a value. */
export function withBlankWord(reader: Reader, places: Place[], sample: (Json | undefined)[]): Reader {
  if (reader.transforms || reader.attribute || reader.path !== undefined) return reader;
  const values = readAll(reader, places);
  const mark = values.find((value) => typeof value === 'string' && !isDash(value) && BLANK_MARK.test(value));
  if (typeof mark !== 'string' || sample.includes(mark)) return reader;
  const cells = places.flatMap((place, at) => {
    const text = values[at];
    const markup = shownElements(findElements(reader, place).slice(0, 1)).map(kindOf).join();
    return typeof text === 'string' && text !== '' ? { text, markup } : [];
  });
  const textsByMarkup = groupedBy(cells, ({ markup }) => markup).map((same) => unique(same.map(({ text }) => text)));
  const isSetApart = textsByMarkup.every((texts) => texts.length === 1 || !texts.includes(mark));
  return isSetApart && textsByMarkup.some(({ length }) => length > 1) ? readingAsNothing(reader, mark) : reader;
}

/** Cutting the only number out of a text would hide what stands around it. Not cutting would take another field for its unit. */
function cutsAmiss(reader: Reader, known: Known[]): boolean {
  const [first, ...rest] = reader.transforms ?? [];
  const isCut = first?.op === 'pattern' && rest[0]?.op === 'number';
  if ((!isCut && first?.op !== 'number') || reader.all) return false;
  const places = known.map(({ place }) => place);
  const texts = readAll({ ...reader, transforms: undefined }, places).filter((text) => typeof text === 'string');
  const sharesText = unique(texts.map(unitOf).filter((unit) => unit.length > LONGEST_UNIT)).length > 1;
  if (sharesText) return !isCut;
  return (
    isCut && texts.every(({ length }) => length <= LONGEST_AMOUNT) && fitsAll({ ...reader, transforms: rest }, known)
  );
}

/** A number that has an element of its own is not cut out of the text around that, where its unit would go unseen. */
function withoutOuterCuts(fitting: Hypothesis[], place: Place): Hypothesis[] {
  const opsOf = ({ transforms = [], attribute, all }: Reader): string =>
    attribute || all || place.json !== undefined ? '' : transforms.map(({ op }) => op).join();
  const elementsOf = (reader: Reader): Element[] => {
    const found = findElements(reader, place);
    return found.length > 0 ? found : (place.nodes ?? []);
  };
  const isTableRow = (element: Element): boolean => element.name === 'tr';
  const wholes = fitting.filter(({ reader }) => opsOf(reader) === 'number').map(({ reader }) => elementsOf(reader));
  const cells = unique(wholes.flatMap((found) => (found.length === 1 ? found : [])));
  return fitting.filter(({ reader }) => {
    const isCut = opsOf(reader) === 'pattern,number';
    if (cells.length === 0 || (!isCut && opsOf(reader) !== 'number')) return true;
    const isAround = (outer: Element): boolean =>
      cells.some((cell) => (cell === outer ? isCut : contains(outer, cell) && (isCut || isTableRow(outer))));
    return !elementsOf(reader).some(isAround);
  });
}

/** Every reader that gives the known values, likeliest first. */
export function fittingReaders(field: string, known: Known[], withHeadings = false): Hypothesis[] {
  const filled = known.filter(({ value }) => !isBlank(value)).slice(0, 2);
  const proposed = filled.flatMap(({ place, value }) => {
    if (place.json !== undefined) return jsonReaders(place, field, value!);
    const stated = place.nodes ? [] : metadataReaders(place.page, field, value!);
    if (typeof value === 'object') return [...stated, ...listReaders(place, field, value)];
    return [
      ...stated,
      ...htmlReaders(place, field, value!),
      ...(withHeadings ? headingReaders(place, field, value!) : []),
    ];
  });

  const fitting: Hypothesis[] = [];
  const distinct = distinctReaders(proposed);
  for (const proposal of distinct.slice(0, HYPOTHESES_TRIED)) {
    const { reader, cost } = withBlankMark(proposal, known);
    if (
      fitsAll(reader, known) &&
      !cutsAmiss(reader, known) &&
      fitting.push({
        ...proposal,
        reader: withUnits(
          reader,
          known.map(({ place }) => place),
        ),
        cost,
      }) === HYPOTHESES_KEPT
    )
      break;
  }
  return filled[0] ? withoutOuterCuts(fitting, filled[0].place) : fitting;
}
