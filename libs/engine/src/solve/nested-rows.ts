import { parse, isTraversal } from 'css-what';
import type { Element } from 'domhandler';
import { findElements, readerOf, selectAll, type Field, type Page, type Place, type SelectStep } from '#recipes';
import { lineage } from '../page/dom.js';
import { isStableName, tagOf } from '../page/selectors.js';
import { classesOf } from '../values/kinds.js';
import { spread, unique } from '../values/text.js';
import type { Doubt } from './doubts.js';
import { briefly } from './fields.js';
import { placesIn } from './locate.js';
import { readAll } from './proposals.js';
import type { RowsStep } from './reading.js';

// In a thread or a tree, a row holds further rows of its own make.

const ROWS_COMPARED = 50;
const MOST_TESTS = 4;

export const asOne = (css: string): string => (parse(css).length > 1 ? `:is(${css})` : css);

/** The field's selector, if it searches the whole row and nothing else. */
export function searchOf(field: Field): string | undefined {
  const { css, before, column, label } = readerOf(field);
  return before === undefined && column === undefined && label === undefined ? css : undefined;
}

/** The tag, with the first name that all of them have. */
function sharedKind(elements: Element[]): string {
  const isShared = (name: string): boolean => elements.every((each) => classesOf(each).includes(name));
  const name = classesOf(elements[0]!).filter(isStableName).find(isShared);
  return tagOf(elements[0]!) + (name ? `.${name}` : '');
}

/** Selects what is called like the rows and has the parts in which they all have their values. */
function makeOf({ fields, run, lines }: SelectStep, all: Place[]): string | undefined {
  if (run || lines || all.length === 0) return undefined;
  const places = spread(all, ROWS_COMPARED);
  const rows = places.map(({ nodes }) => nodes![0]!);
  const tests = Object.values(fields).flatMap((field) => {
    const css = searchOf(field);
    if (css === undefined) return [];
    const parts = places.map((place) =>
      findElements({ css }, place)
        .slice(0, 1)
        .flatMap(lineage)
        .find(({ parent }) => parent === place.nodes![0]),
    );
    if (!parts.every((part): part is Element => part !== undefined && part.name === parts[0]?.name)) return [];
    return [[`:has(> ${sharedKind(parts)})`, ...(css.includes(':scope') ? [] : [`:has(${css})`])]];
  });
  const kind = sharedKind(rows);
  // A bare block is a part of many a row, and a bare item with one value may be any entry of a list in it.
  const isTelling = kind.includes('.') ? tests.length > 0 : kind !== 'div' && tests.length > 1;
  return isTelling ? kind + unique(tests.flat()).slice(0, MOST_TESTS).join('') : undefined;
}

/** A row that lacks a value must not take that of a row within it. */
function withOwnValues(step: SelectStep, make: string): SelectStep {
  // Right after `:scope`, a descendant may be the row itself.
  const isOwn = `:not(:scope > ${make} *, :scope > * ${make} *)`;
  const own = (field: Field): Field => {
    const css = searchOf(field);
    return css === undefined ? field : briefly({ ...readerOf(field), css: asOne(css) + isOwn });
  };
  return {
    ...step,
    fields: Object.fromEntries(Object.entries(step.fields).map(([name, field]) => [name, own(field)])),
  };
}

interface Nesting {
  /** The step, with each row held to its own values where some hold others. */
  step: RowsStep;
  /** About the inner rows that these pages have and the step does not read. */
  doubts: Doubt[];
}

/** Selects the rows within rows that the step would pass over. A selector that names no way finds them at any depth. */
export function unreadInnerRows(step: SelectStep, pages: Page[]): string | undefined {
  const make = parse(step.rows!).flat().some(isTraversal) ? makeOf(step, placesIn(step, pages)) : undefined;
  return make && `${asOne(step.rows!)} ${make}:not(${step.rows})`;
}

export function nestingOf(step: RowsStep, pages: Page[], sampled: Place[]): Nesting {
  const flat = { step, doubts: [] };
  if (step.op !== 'select' || !step.rows) return flat;
  const places = placesIn(step, pages);
  const make = makeOf(step, places);
  if (!make) return flat;
  const inner = `${asOne(step.rows)} ${make}`;
  const shown = unique(places.map(({ page }) => page));
  const isFound = (css: string): boolean => shown.some((page) => selectAll(css, page.html).length > 0);
  if (!isFound(inner)) return flat;

  const own = withOwnValues(step, make);
  // What holds a value of the sample is a part of its row.
  const valuesBy = ({ fields }: SelectStep): string =>
    JSON.stringify(Object.values(fields).map((field) => readAll(readerOf(field), sampled)));
  if (valuesBy(own) !== valuesBy(step)) return flat;
  const withInner = (each: RowsStep): RowsStep =>
    each.op === 'select' ? { ...each, rows: `${each.rows}, ${inner}` } : each;
  const unread = `${inner}:not(${step.rows})`;
  if (sampled.some(({ page, nodes }) => selectAll(unread, page.html).includes(nodes![0]!)))
    return { step: withInner(own), doubts: [] };
  const doubt: Doubt = {
    kind: 'list',
    key: 'nested rows',
    question: 'Some rows hold further rows that are made like them. Do those belong to the list?',
    readings: [
      { id: 'without', label: 'The outer rows alone', apply: (each) => each },
      {
        id: `with ${inner}`,
        label: 'With the rows within them',
        apply: withInner,
      },
    ],
  };
  return { step: own, doubts: isFound(unread) ? [doubt] : [] };
}
