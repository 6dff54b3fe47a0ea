import { isText } from 'domhandler';
import { textOf, XML_MARKUP, XML_TEXT, type Json, type Page } from '#recipes';
import { dataOf } from '../runtime/json-of.js';
import { asText, unique } from '../values/text.js';
import type { Column } from './columns.js';
import { bodyOf, shownElements } from './dom.js';
import { envelopeOf, type Leaf } from './json-leaves.js';
import { jsonTablesOf } from './json-tables.js';
import { listsOn } from './listings.js';
import { recordOn } from './record.js';
import { isUnseen } from './visibility.js';

/** Rows as plain texts, whether they are markup or JSON. */
export interface Grid {
  /** Of rows in JSON: where they are. */
  path?: string;
  /** By column: what the page calls it, and its text in each row. */
  columns: { names: string[]; texts: string[] }[];
  rowCount: number;
}

const ROWS_READ = 60;
const LONGEST_TEXT = 300;

function columnOf({ names, texts }: Column): Grid['columns'][number] {
  return { names: names.map(({ text }) => text), texts };
}

function gridOf(rows: Json[], path: string): Grid {
  const nameOf = ({ keys }: Leaf): string => keys.filter((key) => key !== XML_TEXT).join(' ') || 'value';
  const cells = rows.map((row) => new Map(envelopeOf(row).map((leaf) => [nameOf(leaf), asText(leaf.value ?? '')])));
  const names = unique(cells.flatMap((row) => [...row.keys()])).filter((name) => !name.endsWith(XML_MARKUP));
  const columns = names.map((name) => ({ names: [name], texts: cells.map((row) => row.get(name) ?? '') }));
  return { path, columns, rowCount: rows.length };
}

export function listGridsOn(page: Page): Grid[] {
  if (dataOf(page) === undefined)
    return listsOn(page).map(({ columns, rows }) => ({ columns: columns.map(columnOf), rowCount: rows.length }));
  return jsonTablesOf(page).map(({ path, rows }) =>
    gridOf(
      rows.slice(0, ROWS_READ).map(({ json }) => json),
      path,
    ),
  );
}

/** The whole page as one row. */
export function pageGridOf(page: Page): Grid {
  const json = dataOf(page);
  if (json !== undefined) return gridOf([json], '$');
  const named = recordOn(page, []).flatMap(({ columns }) => columns.map(columnOf));
  const texts = shownElements(bodyOf(page))
    .filter((element) => !isUnseen(element) && element.children.some((node) => isText(node) && node.data.trim()))
    .map((element) => textOf(element))
    .filter(({ length }) => length <= LONGEST_TEXT);
  return { columns: [...named, ...unique(texts).map((text) => ({ names: [], texts: [text] }))], rowCount: 1 };
}
