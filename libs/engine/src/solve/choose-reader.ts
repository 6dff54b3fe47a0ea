import type { Element } from 'domhandler';
import {
  compileField,
  escapePattern,
  findElements,
  isPositional,
  textOf,
  type Json,
  type Place,
  type Reader,
} from '#recipes';
import { childrenOf, parentOf, siblingBefore } from '../page/dom.js';
import { headingReaders, htmlReaders } from './html/readers.js';
import { jsonReaders } from './json/readers.js';
import { listReaders } from './list-readers.js';
import { metadataReaders } from './metadata-readers.js';
import { fitsSample, surplus, valueKey } from '../values/compare.js';
import { cheapest, isBlank, isDash, unique } from '../values/text.js';
import type { Hypothesis } from './types.js';

/** A place, and the value that must be read from it. */
export interface Known {
  place: Place;
  value: Json | undefined;
}

/** Places, and the values that the browser showed for them, in any order. */
export interface Witness {
  places: Place[];
  values: Json[];
}

export interface Choice extends Hypothesis {
  values: Reading[];
}

export const UNREADABLE = Symbol('unreadable');
export type Reading = Json | undefined | typeof UNREADABLE;

const BLANK_MARK = /^[([]?([-–—]+|n\/a|none|null|empty|not set)[)\]]?$/i;
const HYPOTHESES_TRIED = 600;
const HYPOTHESES_WEIGHED = 50;
const PENALTY = {
  unreadable: 8,
  missing: 6,
  /** Several matches: when the first is absent, another value slips into its place. */
  severalMatches: 2,
  unevenMatches: 2,
  slips: 6,
  constant: 4,
  dissent: 4,
  unlikeBrowser: 12,
};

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

function keyOf(reading: Reading): string {
  return reading === UNREADABLE ? 'null' : valueKey(reading);
}

function share<T>(items: T[], test: (item: T, index: number) => boolean): number {
  return items.length === 0 ? 0 : items.filter(test).length / items.length;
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

function readingAsNothing(reader: Reader, mark: string): Reader {
  const pattern = `(?s)^(?:${escapePattern(mark)}|(.*))$`;
  return { ...reader, transforms: [{ op: 'pattern', pattern }, ...(reader.transforms ?? [])] };
}

/** A lone dash means nothing too, unless the sample has one or the other values are single signs like it. */
export function withBlankDash(choice: Choice, places: Place[], sample: (Json | undefined)[]): Choice {
  const { reader, values } = choice;
  const raw = reader.transforms ? readAll({ ...reader, transforms: undefined }, places) : values;
  const dash = raw.find((text, at) => isDash(text) && (values[at] === UNREADABLE || isDash(values[at])));
  const texts = raw.filter((text) => text !== undefined && text !== null);
  const areTexts = texts.every((text) => typeof text === 'string');
  if (!isDash(dash) || !areTexts || sample.some(isDash) || texts.every(({ length }) => length === 1)) return choice;
  const blanking = readingAsNothing(reader, dash);
  return { ...choice, reader: blanking, values: readAll(blanking, places) };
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
  const distinct = unique(cheapest(proposed), ({ reader }) => JSON.stringify(reader));
  for (const proposal of distinct.slice(0, HYPOTHESES_TRIED)) {
    const hypothesis = withBlankMark(proposal, known);
    const fits = known.every(({ place, value }) => {
      const [read] = readAll(hypothesis.reader, [place]);
      return read !== UNREADABLE && fitsSample(read, value);
    });
    if (fits && fitting.push(hypothesis) === HYPOTHESES_WEIGHED) break;
  }
  return fitting;
}

function ambiguity(reader: Reader, places: Place[]): number {
  if (!reader.css || reader.all) return 0;
  const counts = places.map((place) => {
    const matches = findElements(reader, place);
    if (matches.length < 2) return matches.length;
    const single: Reader = { attribute: reader.attribute, own: reader.own, transforms: reader.transforms };
    const values = readAll(
      single,
      matches.map((match) => ({ page: place.page, nodes: [match] })),
    );
    return unique(values.filter((value) => value !== undefined).map(keyOf)).length;
  });
  if (counts.every((count) => count < 2)) return 0;
  return PENALTY.severalMatches + (counts.includes(1) ? PENALTY.unevenMatches : 0);
}

function lookOf(element: Element): string {
  return [element.name, element.attribs.class, ...childrenOf(element).map(({ name }) => name)].join(' ');
}

function termOf(element: Element): string | undefined {
  const before = siblingBefore(element);
  return before && ['dt', 'th', 'label'].includes(before.name) ? textOf(before) : undefined;
}

/** In some row the reader lands on what, in the first row, is the value's neighbour, or leaves out a part of the value. */
function slips(reader: Reader, places: Place[]): boolean {
  if (!reader.css || reader.all || reader.transforms?.[0]?.op === 'pattern') return false;
  const [model, ...found] = places.map((place) => findElements(reader, place)[0]);
  if (reader.own && model && found.some((element) => element && childrenOf(element).length > childrenOf(model).length))
    return true;
  const term = model && isPositional(reader) ? termOf(model) : undefined;
  if (term && found.some((element) => element && termOf(element) !== term)) return true;
  const parent = model && parentOf(model);
  if (!parent) return false;
  const neighbours = new Set(childrenOf(parent).map(lookOf));
  neighbours.delete(lookOf(model));
  return found.some((element) => element && neighbours.has(lookOf(element)));
}

/** For each place, the value that most of the likely readers give. */
function consensus(choices: Choice[], count: number): (string | undefined)[] {
  const voters = unique(choices, ({ values }) => values.map(keyOf).join('\n'));
  return Array.from({ length: count }, (_, index) => {
    const votes = new Map<string, number>();
    for (const { values, cost } of voters) {
      const key = keyOf(values[index]);
      if (key !== 'null') votes.set(key, (votes.get(key) ?? 0) + Math.exp(-cost));
    }
    return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
  });
}

/** Weighs readers that all fit the sample by how they fare on other rows. Best first. */
export function rankReaders(hypotheses: Hypothesis[], places: Place[], witnesses: Witness[] = []): Choice[] {
  const tried = hypotheses.map(({ reader, cost }) => ({ reader, cost, values: readAll(reader, places) }));
  const varies = ({ values }: Choice): boolean => unique(values.map(keyOf).filter((key) => key !== 'null')).length > 1;
  const someVary = tried.some(varies);
  const weighed = cheapest(
    tried.map((choice) => {
      const { reader, values } = choice;
      const unlike = witnesses.flatMap((witness) =>
        surplus(witness.values as Reading[], readAll(reader, witness.places), keyOf),
      );
      const cost =
        choice.cost +
        (values.includes(UNREADABLE) ? PENALTY.unreadable : 0) +
        PENALTY.missing * Math.sqrt(share(values, (value) => value === undefined)) +
        (someVary && !varies(choice) ? PENALTY.constant : 0) +
        (unlike.length > 0 ? PENALTY.unlikeBrowser * (0.5 + unlike.length / (2 * places.length)) : 0) +
        (slips(reader, places) ? PENALTY.slips : 0) +
        ambiguity(reader, places.slice(0, 60));
      return { reader, values, cost };
    }),
  );
  const agreed = consensus(weighed, places.length);
  const dissent = ({ values }: Choice): number =>
    share(values, (value, at) => keyOf(value) !== 'null' && keyOf(value) !== agreed[at]);
  return cheapest(weighed.map((choice) => ({ ...choice, cost: choice.cost + PENALTY.dissent * dissent(choice) })));
}
