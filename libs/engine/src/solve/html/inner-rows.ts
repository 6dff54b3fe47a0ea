import type { Element } from 'domhandler';
import { findElements, textOf, type Place } from '#recipes';
import { childrenOf, contains, shownElements } from '../../page/dom.js';
import { kindOf } from '../../values/kinds.js';
import { cheapest, isBlank } from '../../values/text.js';
import { fittingReaders, readAll } from '../proposals.js';
import { coverage, type Layout } from '../types.js';
import { isOneColumn, rowsPlacedLike } from './rows.js';

/** The cost of two fields that have one spot between them. */
export const SHARED = 5;

/** Where an element links to, but for the name at the end. */
function folderOf(element: Element): string | undefined {
  const link = shownElements([element]).find(({ name }) => name === 'a');
  return link?.attribs.href?.replace(/[^/=]*\/?$/, '');
}

/** Each of the outer rows has one link that leads where the model does. Those beside it are things of another kind. */
function isOneOfItsKind(model: Element, groups: Element[][]): boolean {
  const folder = folderOf(model);
  const counts = groups.map((group) => group.filter((each) => folderOf(each) === folder).length);
  return counts.every((count) => count <= 1) && counts.filter(Boolean).length * 2 > counts.length;
}

/** Whether the outer rows are sections of the inner ones, and not rows whose parts happen to be alike. */
function areSections(outer: Layout, inner: Layout): boolean {
  const { place: model } = inner.sightings[0]!;
  const { nodes: section } = outer.sightings[0]!.place;
  if (inner.sightings.length > outer.sightings.length) return true;
  if (
    model.nodes![0]!.name === 'td' ||
    (section!.length === 1 && section![0]!.name === 'tr' && inner.fields.length === 1)
  )
    return false;
  const lookOf = (row: Element): string => `${row.attribs.class} ${childrenOf(row).slice(0, 1).map(kindOf).join()}`;
  const alike = new Set(
    rowsPlacedLike(model, inner.page)
      .map(({ nodes }) => nodes![0]!)
      .filter((row) => lookOf(row) === lookOf(model.nodes![0]!) && textOf(row) !== ''),
  );
  const rowsIn = ({ nodes }: Place): Element[] => shownElements(nodes!).filter((each) => alike.has(each));
  const groups = rowsPlacedLike(outer.sightings[0]!.place, outer.page)
    .map(rowsIn)
    .filter(({ length }) => length > 0);
  const sizes = groups.map(({ length }) => length);
  if (!sizes.some((size) => size > 1)) return false;
  if (inner.fields.length > 1) return true;
  if (isOneOfItsKind(model.nodes![0]!, groups)) return false;
  const forms = new Set([...alike].map((row) => /\d/.test(textOf(row))));
  return forms.size === 1 && new Set(sizes).size > 1 && sizes.some((size) => size > 2);
}

/** Gives the inner layout the fields that stand once above or beside several of its rows, if that completes it. */
export function addHeadings(inner: Layout, outer: Layout): boolean {
  const lacking = outer.fields.filter((field) => !inner.fields.includes(field));
  if (inner.sightings.length < outer.sightings.length || !areSections(outer, inner)) return false;
  const rows = new Set(inner.sightings.map(({ place }) => place.nodes![0]!));
  const isAbove = (field: string): boolean => {
    const known = inner.sightings.map(({ place, row }) => ({ place, value: row[field] }));
    return fittingReaders(field, known, true).some(
      ({ reader }) => !rows.has(findElements(reader, known[0]!.place)[0]!),
    );
  };
  if (!lacking.every(isAbove)) return false;
  Object.assign(inner, { fields: [...inner.fields, ...lacking], cost: outer.cost - 0.01 });
  return true;
}

function countOfWholeRows({ sightings, fields, page }: Layout): number {
  const places = rowsPlacedLike(sightings[0]!.place, page);
  const columns = fields.map((field) => {
    const [best] = fittingReaders(
      field,
      sightings.map(({ place, row }) => ({ place, value: row[field] })),
    );
    return best ? readAll(best.reader, places) : [];
  });
  return places.filter((_, at) => columns.every((values) => typeof values[at] === 'symbol' || !isBlank(values[at])))
    .length;
}

/** A section holds a row's values as well as the row does. Of layouts that hold as much, the one with most rows is put first. */
export function preferInner(ranked: Layout[]): void {
  const [best] = ranked as [Layout];
  const placed = ({ sightings, page }: Layout): number => rowsPlacedLike(sightings[0]!.place, page).length;
  const isInside = ({ sightings }: Layout): boolean =>
    best.sightings[0]!.place.nodes!.some((node) => contains(node, sightings[0]!.place.nodes![0]!));
  const least = placed(best);
  const inner = ranked
    .filter(
      (each) =>
        coverage(each) === coverage(best) &&
        each.cost < best.cost + SHARED - 1 &&
        isInside(each) &&
        placed(each) > least &&
        !isOneColumn(each.sightings[0]!.place, rowsPlacedLike(each.sightings[0]!.place, each.page)),
    )
    .slice(0, 3);
  if (inner.length === 0) return;
  const counted = [best, ...inner].map((layout) => ({ layout, cost: -countOfWholeRows(layout) }));
  const { layout } = cheapest(counted)[0]!;
  layout.cost = best.cost - 0.01;
  ranked.unshift(...ranked.splice(ranked.indexOf(layout), 1));
}
