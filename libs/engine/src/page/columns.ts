import { isTag, type Element } from 'domhandler';
import { textOf, type Page } from '#recipes';
import { NUMBER_HEADERS } from '../lexicon/fields.js';
import { MENTION_CLASSES } from '../lexicon/markup.js';
import { endingWith, exactly } from '../lexicon/match.js';
import { kindOf } from '../values/kinds.js';
import { groupedBy, unique } from '../values/text.js';
import { Alignment } from './alignment.js';
import { addressOf, childrenOf, lineage, siblingBefore } from './dom.js';
import { headedCells } from './headers.js';
import { isLabel, isTitle, labelledTexts, namesOf, type Name } from './names.js';
import { coreOf, isData, piecesOf, shownText } from './pieces.js';

/** One value of each row. */
export interface Column {
  id: string;
  names: Name[];
  /** By row; empty where a row has none. */
  texts: string[];
  /** By row, what shows it. */
  cells: (Element | undefined)[];
  /** Where the first row that has the value shows it; several places that always agree are one column. */
  elements: Element[];
  /** It is what a row is known by: its heading, or its first link. */
  isHeading?: boolean;
  /** One of several alike, such as a tag. */
  isItem?: boolean;
}

/** By element that shows a value: the way to it in its row, and whether it is one of several alike. */
type Holders = Map<Element, { id: string; isItem: boolean }>;

const LONGEST_VALUE = 5000;
const MOST_HOLDERS = 3000;
const MOST_MODELS = 12;
const ROWS_FOR_NAMES = 12;
const ITEM_TAGS = new Set(['a', 'span', 'li']);
const WITH_UNIT = /^[\d.,]+ ?(\p{L}+)$/u;
/** What a page puts before a value to set it off from the one before. */
const SEPARATOR = /^[–—·•|-]\s+(?=\S)|^[–—·•|]$/;

const keyOf = ({ source, text }: Name): string => `${source} ${text}`;

export const filledOf = ({ texts }: Pick<Column, 'texts'>): string[] => texts.filter((text) => text !== '');
export const hasHeader = ({ names }: Column): boolean => names.some(({ source }) => source === 'header');
export const isLabelled = ({ names }: Column): boolean => names.some(isTitle);
export const isAddress = ({ id }: Column): boolean => id.endsWith('@href');
export const isConstant = (column: Column): boolean =>
  filledOf(column).length > 1 && new Set(filledOf(column)).size === 1;

/** The elements in one that may be values: its pieces but for their labels, and an empty cell that has a name. */
function partsOf(element: Element, isRow: boolean): Element[] {
  const cells = headedCells(element);
  if (cells.some(({ header }) => isRow || header)) return unique(cells.map(({ cell }) => cell)).filter(isData);
  const pieces = piecesOf(element);
  const empty = childrenOf(element).filter(
    (each) => each.name === 'td' && textOf(each) === '' && isLabel(siblingBefore(each) ?? each),
  );
  return [...pieces.filter(isTag).filter((each) => each === pieces.at(-1) || !isLabel(each)), ...empty];
}

function holdersIn(row: Element[]): Holders {
  const holders: Holders = new Map();
  const visit = (parts: Element[], path: string, isInItem: boolean): void => {
    const kinds = groupedBy(parts, kindOf);
    for (const part of holders.size > MOST_HOLDERS ? [] : parts) {
      const alike = kinds.find(([first]) => kindOf(first!) === kindOf(part))!;
      const id = row.length === 1 && part === row[0] ? '' : `${path}>${kindOf(part)}#${alike.indexOf(part)}`;
      const isPaired =
        parts.length === 1 && piecesOf(part.parent as Element).some((each) => each !== part && isLabel(each));
      const isItem = !isPaired && (isInItem || (ITEM_TAGS.has(part.name) && alike.length > 1));
      holders.set(part, { id, isItem });
      visit(partsOf(part, id === ''), id, isItem);
    }
  };
  visit(
    row.filter((each) => each === row.at(-1) || !isLabel(each)),
    '',
    false,
  );
  return holders;
}

/** `named` gives the names that a row has for it. A class that only some have tells their state, not what the value is. */
export function columnOf(id: string, cells: Column['cells'], shown: string[], named: (row: number) => Name[]): Column {
  const filled = shown.filter(Boolean);
  const rows = [...cells.keys()]
    .filter((row) => (filled.length > 0 ? shown[row] : cells[row]))
    .slice(0, ROWS_FOR_NAMES);
  const said = groupedBy(
    rows.flatMap((row) => unique(named(row), keyOf)),
    keyOf,
  );
  const names = said.flatMap((same) => (same.length >= rows.length * 0.6 ? same[0]! : []));
  const units = filled.map((text) => WITH_UNIT.exec(text)?.[1]);
  if (units[0] && !units.includes(undefined)) names.push({ text: units[0], source: 'unit' });
  const isNumbered = names.some(({ text, source }) => source === 'header' && exactly(NUMBER_HEADERS).test(text));
  if (isNumbered && shown.some((text, at) => Number(text) !== at + 1)) names.push({ text: 'number', source: 'header' });
  const isSetOff = filled.every((text) => SEPARATOR.test(text)) && filled.some((text) => text.length > 1);
  const texts = isSetOff ? shown.map((text) => text.replace(SEPARATOR, '')) : shown;
  return { id, names, texts, cells, elements: [cells[rows[0]!]!] };
}

/** The rows lined up with a model, as the solver lines them up. A row that has something besides is a further model. */
function alignedColumns(rows: Element[][], holders: Holders[], page: Page): Column[] {
  const builds = groupedBy(rows.keys(), (row) => [...holders[row]!.values()].map(({ id }) => id).join());
  const taken = new Set<Element | string | undefined>();
  const columns: Column[] = [];
  let models = 0;
  for (const [model] of builds.sort((a, b) => b.length - a.length) as [number][]) {
    const fresh = [...holders[model]!].filter(([element]) => !taken.has(element));
    if (fresh.every(([, { id }]) => taken.has(id)) || models++ >= MOST_MODELS) continue;
    const alignment = new Alignment(rows[model]!, rows);
    for (const [element, { id: path }] of fresh) {
      const id = taken.has(path) ? `${model}${path}` : path;
      const own = rows.map((row, at) => (at === model ? element : alignment.counterpart(element, row)));
      const cells = own.map((each, at) => (each && holders[at]!.has(each) ? coreOf(each) : undefined));
      for (const each of [path, ...own]) taken.add(each);
      const isItem = own.some((each, at) => each && holders[at]!.get(each)?.isItem);
      const texts = cells.map((cell) => (cell ? shownText(cell) : ''));
      if (texts.every(({ length }) => length <= LONGEST_VALUE))
        columns.push({ ...columnOf(id, cells, texts, (row) => namesOf(own[row]!, rows[row])), isItem });
      const urls = own.map((link) => (link?.name === 'a' && !isItem && addressOf(link, page)?.href) || '');
      if (urls.some(Boolean)) columns.push(columnOf(`${id}@href`, own, urls, () => [{ text: 'url', source: 'lead' }]));
    }
  }
  // Items that every row has as many of are parts with a meaning each, as in "owner / name".
  const familyOf = ({ id }: Column): string => id.replace(/^\d+|#\d+/g, '');
  const uneven = new Set(columns.filter(({ isItem, texts }) => isItem && texts.includes('')).map(familyOf));
  return columns.map((each) => ({ ...each, isItem: each.isItem && (rows.length < 2 || uneven.has(familyOf(each))) }));
}

/** Values without an element of their own line up by their labels. */
function labelledColumns(holders: Holders[]): Column[] {
  const found = holders.flatMap((own, row) => {
    const inRow = [...own.keys()]
      .filter((cell) => textOf(cell).length <= LONGEST_VALUE)
      .reverse()
      .flatMap((cell) => labelledTexts(cell).map((each) => ({ ...each, cell, row })));
    const distinct = unique(inRow, ({ name, text }) => `${name.text} ${text}`);
    return groupedBy(distinct, ({ name }) => name.text).flatMap((same) =>
      same.map((each, rank) => ({ ...each, id: `=${each.name.text}#${rank}` })),
    );
  });
  return groupedBy(found, ({ id }) => id).map((same) => {
    const byRow = holders.map((_, at) => same.find(({ row }) => row === at));
    const [cells, texts] = [byRow.map((each) => each?.cell), byRow.map((each) => each?.text ?? '')];
    return columnOf(same[0]!.id, cells, texts, (row) => [byRow[row]!.name]);
  });
}

function merged(columns: Column[]): Column[] {
  // Blanks and small numbers agree by chance.
  const isTelling = (column: Column): boolean => column.texts.some((text) => text.length > 2);
  return groupedBy(columns, (column) => (hasHeader(column) ? column : column.texts.join('\n')))
    .flatMap((same) => (isTelling(same[0]!) ? [same] : groupedBy(same, ({ elements }) => elements[0])))
    .map((same) => ({
      ...same[0]!,
      names: unique(
        same.flatMap(({ names }) => names),
        keyOf,
      ),
      elements: unique(same.flatMap(({ elements }) => elements)),
      isItem: same.every(({ isItem }) => isItem),
    }));
}

/** The likelier a row's title, the lower. */
function headingRank(column: Column, rows: Element[]): number {
  const { elements, id, texts } = column;
  const isWords = texts.every((text) => /\p{L}{2}/u.test(text) && text.length < 300);
  if (!isWords || isConstant(column) || column.isItem || id.startsWith('=') || isAddress(column)) return Infinity;
  const line = lineage(elements[0]!);
  const inside = line.slice(0, line.findIndex((each) => rows.includes(each)) + 1);
  const heading = inside.find(({ name, attribs }) => /^(h\d|cite|dt)$/.test(name) || attribs.role === 'heading');
  if (heading) return Number(/\d/.exec(heading.name)?.[0] ?? 4) - (inside.some(({ name }) => name === 'a') ? 0.5 : 0);
  const isMention = column.names.some(
    ({ text, source }) => source === 'markup' && endingWith(MENTION_CLASSES).test(text),
  );
  if (inside.some(({ name }) => name === 'a')) return isMention ? 10.5 : 10;
  return inside.some(({ name }) => name === 'b' || name === 'strong') ? 11 : Infinity;
}

/** Every value of the rows, with what the page calls it. */
export function columnsOf(
  rows: Element[][],
  page: Page,
  isValue: (element: Element) => boolean = () => true,
): Column[] {
  const holders = rows.map((row): Holders => new Map([...holdersIn(row)].filter(([element]) => isValue(element))));
  const columns = merged([...alignedColumns(rows, holders, page), ...labelledColumns(holders)]);
  const ranks = columns.map((column) => headingRank(column, rows[0]!));
  const worded = columns.filter((column) => !isAddress(column));
  const likeliest = Math.min(...ranks) < Infinity ? columns[ranks.indexOf(Math.min(...ranks))] : undefined;
  const heading = worded.length === 1 ? worded[0] : likeliest;
  return columns.map((column) => ({ ...column, isHeading: column === heading }));
}
