import type { Element } from 'domhandler';
import { selectAll, textOf, type Page } from '#recipes';
import { PAGE_HEADINGS } from '../lexicon/fields.js';
import { containing } from '../lexicon/match.js';
import { columnOf, columnsOf, isAddress, type Column } from './columns.js';
import { bodyOf, lineage } from './dom.js';
import { filledFields } from './filled-fields.js';
import { isAside, type Listing } from './listings.js';
import { Screen } from './screen.js';
import { isUnseen } from './visibility.js';

/** A value is at most a few paragraphs; more is a part of the page. */
const MOST_ELEMENTS = 40;
/** The "Ticket #12: " before a title. */
const SERIAL_PREFIX = /^(\p{L}+ )?#\d+(:| [-–—])? (?=\S)/u;

function isValue(element: Element): boolean {
  const line = lineage(element);
  const inside = selectAll('*', element);
  const isControl = [...line, ...inside].some(
    (each) => /^(input|textarea|select)$/.test(each.name) || (each.name === 'label' && line.includes(each)),
  );
  return /[\p{L}\d]|^$/u.test(textOf(element)) && inside.length <= MOST_ELEMENTS && !isControl && !isAside(element);
}

/** The headers of a table with several rows name a list inside the record, and no value of it. */
function withoutListHeaders(column: Column): Column {
  const row = lineage(column.elements[0]!).find(({ name, attribs }) => name === 'tr' || attribs.role === 'row');
  const isList = row && selectAll(':scope > :is(tr:has(> td), [role="row"])', row.parent as Element).length > 1;
  return { ...column, names: column.names.filter(({ source }) => !isList || source !== 'header') };
}

/** A select or a box shows something in an empty form too. */
function isFilledIn(field: Element): boolean {
  if (field.name === 'select') return selectAll('option[selected]', field).length > 0;
  return !/^(checkbox|radio)$/i.test(field.attribs.type ?? '');
}

function formColumns(root: Element, page: Page): Column[] {
  const fields = filledFields([root]).filter(({ element }) => element.attribs.name && !isUnseen(element));
  const formOf = (field: Element): Element | undefined => lineage(field).find(({ name }) => name === 'form');
  // A form with nothing in it is for adding something, such as a comment, and shows no record.
  const showing = new Set(
    fields.filter(({ element, text }) => text !== '' && isFilledIn(element)).map(({ element }) => formOf(element)),
  );
  const screen = new Screen(page);
  return fields
    .filter(({ element }) => showing.has(formOf(element)))
    .map(({ element, text, css = element.attribs.name! }) =>
      columnOf(css, [element], [text], () => [
        { text: screen.labelOf(element).replace(/\s*:$/, ''), source: 'label' },
        { text: element.attribs.name!, source: 'markup' },
      ]),
    );
}

/** The page as one record. `known` are the headings of other pages, which belong to the site and not to a record. */
export function recordOn(page: Page, known: string[]): Listing[] {
  const seen = (css: string, root?: Element): Element[] =>
    selectAll(css, root ?? page.html).filter((each) => !isUnseen(each));
  const [root] = [...seen('main, [role="main"]'), ...bodyOf(page)];
  if (!root) return [];
  const columns = [...formColumns(root, page), ...columnsOf([[root]], page, isValue).map(withoutListHeaders)];
  const [first = [], second = []] = ['h1', 'h2'].map((tag) =>
    columns.filter(
      (column) =>
        !isAddress(column) &&
        !known.includes(column.texts[0]!) &&
        !containing(PAGE_HEADINGS).test(column.texts[0]!) &&
        column.elements.some((each) =>
          lineage(each)
            .slice(0, 2)
            .some(({ name }) => name === tag),
        ),
    ),
  );
  // One of several lesser headings titles a section, unless the page is named after it.
  const pageTitle = textOf(selectAll('head > title', page.html));
  const isAlone = seen('h2', root).filter((each) => !isAside(each)).length === 1;
  const title = first[0] ?? second.find(({ texts }) => isAlone || pageTitle.includes(texts[0]!));
  const headings = title?.texts ?? [];
  for (const column of columns) column.isHeading = column === title && seen('h1', root).length <= 2;
  if (title?.isHeading) title.texts = headings.map((text) => text.replace(SERIAL_PREFIX, ''));
  return [{ id: 'page', returns: 'record', rows: [[root]], columns, headings, markup: '', isAside: false }];
}
