import { isText, type Element } from 'domhandler';
import { NUMBER_HEADERS } from '../../lexicon/fields.js';
import { MENTION_CLASSES } from '../../lexicon/markup.js';
import { endingWith, exactly } from '../../lexicon/match.js';
import { lineage } from '../../page/dom.js';
import { unique } from '../../values/text.js';
import { partsOf } from './parts.js';
import type { Cell, Column, Name } from './types.js';

const WITH_UNIT = /^[\d.,]+ ?(\p{L}+)$/u;
/** What a page puts before a value to set it off from the one before. */
const SEPARATOR = /^[–—·•|-]\s+(?=\S)|^[–—·•|]$/;

const keyOf = ({ source, text }: Name): string => `${source} ${text}`;

export function filledOf({ texts }: Pick<Column, 'texts'>): string[] {
  return texts.filter((text) => text !== '');
}

export function hasHeader({ names }: Column): boolean {
  return names.some(({ source }) => source === 'header');
}

export function isLabelled({ names }: Column): boolean {
  return names.some(({ source }) => source === 'header' || source === 'label');
}

export function isConstant(column: Column): boolean {
  return filledOf(column).length > 1 && new Set(filledOf(column)).size === 1;
}

/** A class that only some rows have tells their state, not what the value is. */
function sharedNames(cells: Cell[]): Name[] {
  const filled = cells.filter(({ text }) => text !== '');
  const witnesses = filled.length > 0 ? filled : cells;
  const counts = new Map<string, number>();
  for (const key of witnesses.flatMap(({ names }) => unique(names.map(keyOf))))
    counts.set(key, (counts.get(key) ?? 0) + 1);
  const all = unique(
    witnesses.flatMap(({ names }) => names),
    keyOf,
  );
  return all.filter((name) => counts.get(keyOf(name))! >= witnesses.length * 0.6);
}

function columnOf(path: string, byRow: (Cell | undefined)[]): Column {
  const cells = byRow.filter((cell) => cell !== undefined);
  const shown = byRow.map((cell) => cell?.text ?? '');
  const filled = filledOf({ texts: shown });
  const isSetOff = filled.every((text) => SEPARATOR.test(text)) && filled.some((text) => text.length > 1);
  const units = filled.map((text) => WITH_UNIT.exec(text)?.[1]);
  const unit: Name[] = units[0] && !units.includes(undefined) ? [{ text: units[0], source: 'unit' }] : [];
  const names = sharedNames(cells);
  const countsRows = shown.every((text, at) => Number(text) === at + 1);
  const isNumber =
    !countsRows && names.some(({ text, source }) => source === 'header' && exactly(NUMBER_HEADERS).test(text));
  return {
    id: path,
    names: [...names, ...unit, ...(isNumber ? [{ text: 'number', source: 'header' } as const] : [])],
    texts: isSetOff ? shown.map((text) => text.replace(SEPARATOR, '')) : shown,
    elements: [(cells.find(({ text }) => text !== '') ?? cells[0]!).element],
    isItem: cells.some(({ isItem }) => isItem),
    trimmedRows: byRow.flatMap((cell, row) => (cell?.isTrimmed ? row : [])),
  };
}

/** Items that every row has as many of are parts with a meaning each, as in "owner / name". */
function withSteadyItems(columns: Column[]): Column[] {
  const familyOf = ({ id }: Column): string => id.replace(/#\d+/g, '');
  const uneven = new Set(columns.filter((each) => each.isItem && each.texts.includes('')).map(familyOf));
  return columns.map((each) => ({
    ...each,
    isItem: each.isItem && (each.texts.length < 2 || uneven.has(familyOf(each))),
  }));
}

function merged(columns: Column[]): Column[] {
  const byTexts = new Map<string, Column>();
  for (const column of columns) {
    // Blanks and small numbers agree by chance.
    const isTelling = column.texts.some((text) => text.length > 2) && !hasHeader(column);
    const key = isTelling ? column.texts.join('\n') : `\n${column.id}`;
    const twin = byTexts.get(key);
    if (!twin) byTexts.set(key, column);
    else {
      twin.names = unique([...twin.names, ...column.names], keyOf);
      twin.elements.push(...column.elements);
      twin.isItem &&= column.isItem;
    }
  }
  return [...byTexts.values()];
}

/** The likelier a row's title, the lower. */
function headingRank(column: Column, row: Element[]): number {
  const { elements, id, texts } = column;
  const isWords = texts.every((text) => /\p{L}{2}/u.test(text) && text.length < 300);
  if (!isWords || isConstant(column) || column.isItem || /^=|@href$/.test(id)) return Infinity;
  const line = lineage(elements[0]!);
  const inside = line.slice(0, line.findIndex((each) => row.includes(each)) + 1);
  const heading = inside.find(({ name, attribs }) => /^(h\d|cite|dt)$/.test(name) || attribs.role === 'heading');
  if (heading) return Number(/\d/.exec(heading.name)?.[0] ?? 4) - (inside.some(({ name }) => name === 'a') ? 0.5 : 0);
  const isMention = column.names.some(
    ({ text, source }) => source === 'markup' && endingWith(MENTION_CLASSES).test(text),
  );
  if (inside.some(({ name }) => name === 'a')) return isMention ? 10.5 : 10;
  return inside.some(({ name }) => name === 'b' || name === 'strong') ? 11 : Infinity;
}

export function columnsOf(cellsByRow: Cell[][], firstRow: Element[]): Column[] {
  const byPath = cellsByRow.map((cells) => new Map(cells.toReversed().map((cell) => [cell.path, cell])));
  const paths = unique(cellsByRow.flat().map(({ path }) => path));
  const columns = merged(
    withSteadyItems(
      paths.map((path) =>
        columnOf(
          path,
          byPath.map((row) => row.get(path)),
        ),
      ),
    ),
  );
  const ranks = columns.map((column) => headingRank(column, firstRow));
  const worded = columns.filter(({ id }) => !id.endsWith('@href'));
  const heading =
    worded.length === 1
      ? worded[0]
      : Math.min(...ranks) < Infinity
        ? columns[ranks.indexOf(Math.min(...ranks))]
        : undefined;
  if (heading) heading.isHeading = true;
  const hasOwnText = ({ elements }: Column): boolean =>
    elements.some(({ children }) => children.some((node) => isText(node) && /\p{L}/u.test(node.data)));
  const lines = columns.filter((column) => !column.isHeading && !isLabelled(column));
  return [...columns, ...lines.flatMap((column) => partsOf(column, hasOwnText(column)))];
}
