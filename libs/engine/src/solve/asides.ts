import { textOf, type Page, type Place } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Study } from '../probe/study.js';
import { valueKey } from '../values/compare.js';
import { cheapest, isBlank, unique } from '../values/text.js';
import type { Doubt } from './doubts.js';
import { blocksOf, outsideBlocks, withinBlock, type Block } from './html/blocks.js';
import { standingOf, type Standing } from './html/fixed-rows.js';
import { selectorOfRows } from './html/membership.js';
import { rowsBuiltLike } from './html/rows.js';
import { SampleSpots } from './html/sample-spots.js';
import { placesIn } from './locate.js';
import { fittingReaders, readAll } from './proposals.js';
import type { Evidence, Layout, Sighting } from './types.js';

// Recommended, promoted and random rows are often made just like the list. Only how they behave tells them from a section of it.

/** A page's rows, in a block and out of it. */
interface Parted {
  inside: Place[];
  rest: Place[];
}

type Answers = Pick<Evidence, 'seen' | 'unmatched'>;

const TELLING_INPUTS = 3;

function likeRows({ shape, sightings }: Layout, page: Page): Place[] {
  return unique([...placesIn(shape, [page]), ...rowsBuiltLike(sightings[0]!.place, page)], ({ nodes }) => nodes![0]);
}

function parted(places: Place[], css: string): Parted {
  const isInside = places[0] && withinBlock(css, places[0].page);
  return { inside: places.filter((place) => isInside!(place)), rest: places.filter((place) => !isInside!(place)) };
}

/** Says which records some rows are, by the field that names them best, so that neither live values nor order count. */
function namerOf({ fields, sightings }: Layout, places: Place[]): (rows: Place[]) => string {
  const columns = fields.flatMap((field) => {
    const known = sightings.flatMap(({ place, row }) => (isBlank(row[field]) ? [] : { place, value: row[field] }));
    const [best] = fittingReaders(field, known);
    if (!best) return [];
    const names = readAll(best.reader, places).filter((value) => typeof value === 'string' && /\p{L}/u.test(value));
    return { reader: best.reader, cost: -unique(names).length };
  });
  const reader = cheapest(columns)[0]?.reader ?? {};
  return (rows) =>
    readAll(reader, rows)
      .map((value) => valueKey(typeof value === 'symbol' ? null : value))
      .sort()
      .join();
}

/** The sample's rows out of the blocks. Undefined if one of them is only in there, which makes that block part of the list. */
function sightingsOutside({ sightings, fields, page }: Layout, places: Place[], css: string): Sighting[] | undefined {
  const isInside = withinBlock(css, page);
  if (!sightings.some(({ place }) => isInside(place))) return sightings;
  const spots = new SampleSpots(page);
  const taken = new Set(sightings.map(({ place }) => place.nodes![0]));
  const moved = sightings.flatMap(({ row, place: seen }) => {
    const hasRow = (other: Place): boolean =>
      fields.every((field) => isBlank(row[field]) || spots.costIn(other, row, field) !== undefined);
    const place = isInside(seen)
      ? places.find((other) => !isInside(other) && !taken.has(other.nodes![0]) && hasRow(other))
      : seen;
    taken.add(place?.nodes![0]);
    return place ? { row, place } : [];
  });
  return moved.length === sightings.length ? moved : undefined;
}

/** What other inputs show of a block. One that does not follow them, repeats the list or has a size of its own is no section. */
function standingByInputs(
  { css, isSetApart }: Block,
  rowsOn: (page: Page) => Place[],
  { seen, unmatched }: Answers,
): Standing {
  const textsOf = (rows: Place[]): string[] => rows.map(({ nodes }) => textOf(nodes!)).sort();
  const pages = [...seen, ...unmatched].flatMap((each) => {
    const [page] = each.pages;
    const { inside, rest } = parted(page ? rowsOn(page) : [], css);
    const input = seen.includes(each) ? each.input : undefined;
    return inside.length + rest.length > 0
      ? { input, size: inside.length, text: textsOf(inside).join(' '), own: textsOf(inside), rest: textsOf(rest) }
      : [];
  });
  const same = pages.filter(({ size, text }) => size > 0 && text === pages[0]!.text);
  const lists = pages.map((page) => [page]);
  const standing = unique(same, ({ rest }) => rest.join()).length > 1 ? standingOf(same, lists, TELLING_INPUTS) : 'row';
  // A section that every list has is made like the others, and is not there when nothing matches.
  if (standing === 'frame' && (isSetApart || same.some(({ input }) => !input))) return 'frame';
  if (standing !== 'row') return 'doubtful';
  const repeatsList = pages.some(
    ({ own, rest }) => new Set([...own, ...rest]).size < new Set(own).size + new Set(rest).size,
  );
  const hasOwnSize =
    unique(pages, ({ size }) => size).length === 1 && unique(pages, ({ rest }) => rest.length).length > TELLING_INPUTS;
  return isSetApart && (repeatsList || hasOwnSize) ? 'doubtful' : 'row';
}

/** The layout without the blocks that are shown not to be part of its list, and with those noted that may not be. */
export async function withoutAsides(
  layout: Layout,
  evidence: Answers,
  { returns, task, approach, prober }: Study,
): Promise<Layout> {
  const { page, shape } = layout;
  if (returns === 'record' || shape.op !== 'select' || !shape.rows || layout.proposal || page.isInLines) return layout;
  const [listed, places] = [placesIn(shape, [page]), likeRows(layout, page)];
  const blocks = unique(
    [...blocksOf(listed, page), ...(places.length > listed.length ? blocksOf(places, page) : [])],
    ({ css }) => css,
  ).filter(({ css }) => sightingsOutside(layout, places, css));
  if (blocks.length === 0) return layout;

  const namesOf = namerOf(layout, places);
  let revisit: Promise<Page | undefined> | undefined;
  /** It has other records on each visit, while the rest stays. The capture is one visit, so a steady block costs no request. */
  const isRestless = async (css: string): Promise<boolean> => {
    const now = parted(places, css);
    const earlier = parted(likeRows(layout, pageOf(approach.at(-1)!)), css);
    if (namesOf(earlier.inside) === namesOf(now.inside)) return false;
    const again = await (revisit ??= prober.readAgain(page));
    const later = parted(again ? likeRows(layout, again) : [], css);
    return namesOf(later.inside) !== namesOf(now.inside) && namesOf(later.rest) === namesOf(now.rest);
  };
  // Lookalikes that the selector does not take are judged with the list's extent, and so is a single row.
  const isTaken = ({ css }: Block, rows: Place[]): boolean => parted(rows, css).inside.length > 1;
  const sure: string[] = [];
  for (const block of blocks) {
    const isFixed =
      isTaken(block, listed) && standingByInputs(block, (each) => likeRows(layout, each), evidence) === 'frame';
    if (isFixed || (await isRestless(block.css))) sure.push(block.css);
  }
  const sightings = sure.length > 0 ? sightingsOutside(layout, places, sure.join()) : layout.sightings;
  if (!sightings) return layout;
  const rows = sightings === layout.sightings ? shape.rows : selectorOfRows({ ...layout, sightings }, task);
  const narrower = outsideBlocks({ ...shape, rows }, sure);
  const rowsOn = (each: Page): Place[] => placesIn(narrower, [each]);
  const doubtful = blocks
    .filter((block) => isTaken(block, rowsOn(page)) && standingByInputs(block, rowsOn, evidence) !== 'row')
    .filter(({ css }) => sightingsOutside(layout, places, [...sure, css].join()))
    .map(({ css }) => css);
  return sure.length + doubtful.length === 0
    ? layout
    : { ...layout, sightings, shape: narrower, asides: { sure, doubtful } };
}

export function doubtsAboutAsides({ asides }: Layout): Doubt[] {
  return (asides?.doubtful ?? []).map((css) => ({
    kind: 'list',
    key: 'rows',
    question: 'A block of rows is made like the list, but does not behave like it. Does it belong to the list?',
    readings: [
      { id: `with ${css}`, label: 'With the block', apply: (step) => step },
      { id: 'without', label: 'The list alone', apply: (step) => outsideBlocks(step, [css]) },
    ],
  }));
}
