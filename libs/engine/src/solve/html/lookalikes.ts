import { isTraversal, parse, SelectorType, stringify, type Selector } from 'css-what';
import type { Element } from 'domhandler';
import { selectAll, textOf, type Page } from '#recipes';
import { childrenOf } from '../../page/dom.js';
import { isIdentifier, isStableName, tagOf } from '../../page/selectors.js';
import type { RowsShape } from '../../probe/types.js';
import { classesOf } from '../../values/kinds.js';
import { cheapest, spread, unique } from '../../values/text.js';

// A selector may tell the rows from a header or a total by place, or by what all rows that were seen happen to have.
// Neither proves that whatever else it passes over on another page is no row.

/** An empty line only fills space. */
export const NOT_BLANK = '\\S';

const ROWS_COMPARED = 400;
const MOST_PARTS = 4;
const MOST_NAMES = 8;
const WORDS_A_STRAY = 3;
/** A header and a total. More wordings than that are data, and the next page will have another. */
const MOST_WORDINGS = 2;

const wordsIn = (element: Element): string[] => unique(textOf(element).match(/\p{L}{2,30}/gu) ?? []);
const isPositional = (tests: Selector[]): boolean => /:(first|last)-child/.test(stringify([tests]));
/** What is left out for a mark of its own, or for the block that it stands in, is not left out by chance. */
const isExclusion = (test: Selector): boolean =>
  test.type === SelectorType.Pseudo && test.name === 'not' && !isPositional([test]);

/** What all of these rows are made of, less what their selector asks for. Undefined if too little shows it. */
function makeOf(rows: Element[], selector: string): string[] | undefined {
  const fewest = Math.min(...rows.map((row) => childrenOf(row).length));
  const partsOf = (row: Element): string[] =>
    childrenOf(row)
      .flatMap((child) => [
        tagOf(child),
        ...classesOf(child)
          .filter(isStableName)
          .map((name) => `.${name}`),
      ])
      .map((part) => `:has(> ${part})`);
  const all = rows.map(partsOf);
  const shared = unique(all[0]!).filter((part) => !selector.includes(part) && all.every((own) => own.includes(part)));
  const count = rows[0]!.name === 'tr' ? fewest : Math.max(2, fewest - 1);
  return fewest < 2 ? undefined : [`:has(> :nth-child(${count}))`, ...shared.slice(0, MOST_PARTS)];
}

/** Where rows may stand that one of a selector's alternatives would pass over by chance. */
function widened(alternative: Selector[], make: string[] | undefined, { name }: Element): string[] {
  const at = alternative.findLastIndex(isTraversal) + 1;
  const [way, own] = [alternative.slice(0, at), alternative.slice(at)];
  // Any two blocks may have a few plain children. Then only its own names say that one is meant as a row.
  const showsKind = make && (['tr', 'li'].includes(name) || make.some((part) => part.includes('.')));
  const isKept = (test: Selector): boolean =>
    test.type === SelectorType.Tag || isExclusion(test) || (!showsKind && test.type === SelectorType.Attribute);
  const kept = own.filter(isKept);
  const isChance = isPositional(own) || (make !== undefined && kept.length < own.length);
  if (!isChance || kept[0]?.type !== SelectorType.Tag) return [];
  return [(way.length > 0 ? '' : `:has(> ${stringify([alternative])}) > `) + stringify([[...way, ...kept]])];
}

/** Tests that only these strays fail: for a name or a word that no row has. Undefined if they have none in common. */
function testsAgainst(strays: Element[], rows: Element[]): string[] | undefined {
  const usualNames = new Set(rows.flatMap(classesOf));
  const nameOf = (stray: Element): string | undefined =>
    [isStableName, isIdentifier].flatMap((is) => classesOf(stray).filter(is)).find((name) => !usualNames.has(name));
  const tests = unique(strays.flatMap((stray) => nameOf(stray) ?? [])).map((name) => `:not(.${name})`);
  if (tests.length > MOST_NAMES) return undefined;

  const usualText = rows.map((row) => textOf(row)).join(' ');
  let left = spread(
    strays.filter((stray) => !nameOf(stray)),
    ROWS_COMPARED,
  ).map(wordsIn);
  for (let wordings = 0; left.length > 0; wordings++) {
    const ranked = left[0]!
      .filter((word) => !usualText.includes(word))
      .map((word) => ({ word, cost: -left.filter((words) => words.includes(word)).length }));
    const best = cheapest(ranked, WORDS_A_STRAY).filter(({ cost }, _, [first]) => cost === first!.cost);
    if (best.length === 0 || wordings === MOST_WORDINGS) return undefined;
    tests.push(...best.map(({ word }) => `:not(:contains("${word}"))`));
    left = left.filter((words) => !best.some(({ word }) => words.includes(word)));
  }
  return tests;
}

/** Selects what stands among the rows, is made like them, is not read, and is unlike all that these pages had besides. */
export function unknownLookalikes(shape: RowsShape, pages: Page[]): string | undefined {
  if (shape.op !== 'select' || !shape.rows || shape.run || shape.lines) return undefined;
  const find = (css: string): Element[] => pages.flatMap((page) => selectAll(css, page.html));
  const rows = spread(find(shape.rows), ROWS_COMPARED);
  if (rows.length === 0) return undefined;
  const make = makeOf(rows, shape.rows);
  const places = unique(parse(shape.rows).flatMap((alternative) => widened(alternative, make, rows[0]!)));
  if (places.length === 0) return undefined;
  const place = places.length > 1 ? `:is(${places.join(', ')})` : places[0]!;
  // A page without rows may be a record's or an empty one, unless its only row stands where a total would.
  const within = isPositional(parse(shape.rows).flat()) ? '' : `html:has(${shape.rows}) `;
  const passedOver = `${within}${place}:not(${shape.rows})${make?.join('') ?? ''}`;
  const tests = testsAgainst(
    find(passedOver).filter((stray) => textOf(stray) !== ''),
    rows,
  );
  return tests && passedOver + tests.join('');
}
