import { MEANINGLESS_CLASSES } from '../../lexicon/markup.js';
import { exactly } from '../../lexicon/match.js';
import { contains } from '../../page/dom.js';
import { filledOf, isAddress, isLabelled, type Column } from '../../page/columns.js';
import type { Listing } from '../../page/listings.js';
import { isTitle } from '../../page/names.js';
import { withoutBrackets } from '../sentence/sentence.js';
import type { FieldMatch } from './match.js';
import { SHAPES } from './shapes.js';

const MOST_FIELDS = 20;

function nameByLook(column: Column): string | undefined {
  if (column.isHeading) return 'title';
  if (SHAPES.date(column)) return 'date';
  return SHAPES.money(column) ? 'price' : undefined;
}

function nameOf(column: Column): string | undefined {
  const by = (...sources: string[]): string | undefined =>
    column.names.find(
      ({ source, text }) =>
        sources.includes(source) && (source !== 'markup' || !exactly(MEANINGLESS_CLASSES).test(text)),
    )?.text;
  const marked = by('markup')?.split(/[-_]+/).at(-1);
  const name = by('header', 'label') ?? by('key') ?? nameByLook(column) ?? marked;
  return (
    name &&
    withoutBrackets(name)
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu)
      ?.join('_')
  );
}

/** When nobody has said which fields are wanted: each value that the page names, under that name. */
export function ownFieldsOf({ columns, returns }: Listing): FieldMatch[] {
  const named = columns.filter((column) => {
    const isTold = returns === 'list' || column.isHeading || isLabelled(column);
    return isTold && nameOf(column) && !column.isItem && !isAddress(column) && filledOf(column).length > 0;
  });
  const holds = (outer: Column, inner: Column): boolean =>
    outer !== inner && contains(outer.elements[0]!, inner.elements[0]!);
  // A cell under a header is one value; anything else that holds named values is only their frame.
  const values = named.filter(
    (column) =>
      isLabelled(column) ||
      (!named.some((other) => holds(column, other)) &&
        !named.some((other) => isLabelled(other) && holds(other, column))),
  );
  const taken = new Set<string>();
  return values.slice(0, MOST_FIELDS).flatMap((column): FieldMatch[] => {
    const name = nameOf(column)!.slice(0, 60);
    if (taken.has(name)) return [];
    taken.add(name);
    return [
      {
        wanted: { name, phrase: '' },
        candidates: [{ column, score: 0, name: column.names.find(isTitle) }],
        verdict: 'sure',
      },
    ];
  });
}
