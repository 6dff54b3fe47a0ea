import { isText, type Element } from 'domhandler';
import { collapse, selectAll, textOf, type Json, type Page, type Row } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { bodyOf, shownElements } from '../../page/dom.js';
import { documentsOf } from '../../page/json-documents.js';
import { leavesOf } from '../../page/json-leaves.js';
import { dataOutline } from '../../page/outline/data.js';
import { MarkupOutline } from '../../page/outline/markup.js';
import { tablesOn } from '../../page/tables.js';
import { dataOf } from '../../runtime/json-of.js';
import type { Redact } from '../../session/redact.js';
import { asText, cheapest, isBlank, scalarsOf, unique, wordsOf } from '../../values/text.js';
import { SampleSpots } from '../html/sample-spots.js';
import { spotCost } from '../html/spots.js';

/** With its prompt, this fits a small model's 8,192 tokens. */
export const OUTLINE_SIZE = 10_000;

const DATA_SHARE = 0.2;
const MOST = { rows: 4, spots: 2, documents: 2 };

export interface Outline {
  text: string;
  /** Something of the rows is on the pages, so a reader may find the rest. */
  isPromising: boolean;
}

/** The words by which the rows' values can be known, however they are cut or joined. */
function tellingWordsOf(value: Json | undefined): string[] {
  return scalarsOf(value).flatMap((each) => wordsOf(asText(each)).filter(({ length }) => length > 2));
}

/** The element whose own text has most of a value's words, for a value that is nowhere whole. */
function nearestTo(value: Json | undefined, page: Page): Element[] {
  const words = tellingWordsOf(value);
  const ranked = shownElements(bodyOf(page)).flatMap((element) => {
    const own = new Set(wordsOf(textOf(element.children.filter(isText))));
    const shared = words.filter((word) => own.has(word)).length;
    return shared > 0 ? { element, cost: 1 - shared - 1 / own.size } : [];
  });
  return cheapest(ranked, 1).map(({ element }) => element);
}

function elementsWith(rows: Row[], page: Page): Element[] {
  const spots = new SampleSpots(page);
  const holdersOf = (row: Row, field: string): Element[] => {
    const found = spots.of(row, field).map((spot) => ({ element: spot.element, cost: spotCost(spot) }));
    // A value that many rows have says nothing of where this one is.
    if (found.length > 0) return cheapest(found, MOST.spots).map(({ element }) => element);
    return isBlank(row[field]) ? [] : nearestTo(row[field], page);
  };
  return unique(rows.flatMap((row) => Object.keys(row).flatMap((field) => holdersOf(row, field))));
}

/** Without anything to seek: the first rows of the longest lists, or else the heading. */
function likelyElements(page: Page): Element[] {
  const lists = tablesOn(page).map(({ rows }) => ({
    first: rows[0]![0]!,
    cost: -textOf(rows.flat()).length * Math.log(rows.length),
  }));
  const [heading = bodyOf(page)[0]] = selectAll('h1', page.html);
  return [...cheapest(lists, 3).map(({ first }) => first), ...(heading ? [heading] : [])];
}

/** The part of some pages that has the rows, or comes nearest to it. Undefined if they are empty. */
export function outlinePages(pages: Page[], wanted: Row[], hide: Redact): Outline | undefined {
  const rows = wanted.slice(0, MOST.rows);
  const words = unique(rows.flatMap(tellingWordsOf));
  const scentOf = (text: string): number => {
    const plain = text.toLowerCase();
    return words.filter((word) => plain.includes(word)).length;
  };
  // Of equals, the last was reached with most of the inputs.
  const distinct = unique(pages.toReversed(), ({ text }) => text);
  const markup = distinct.filter((page) => dataOf(page) === undefined && bodyOf(page).length > 0);
  const [best] = cheapest(markup.map((page) => ({ page, cost: -scentOf(textOf(bodyOf(page))) })));

  const values = rows.flatMap(scalarsOf).map((value) => collapse(asText(value)).toLowerCase());
  const isSought = (value: Json): boolean => {
    const text = collapse(asText(value)).toLowerCase();
    return values.some((each) => text === each || (each.length > 3 && text.includes(each)));
  };
  const documents = distinct
    .filter((page) => page === best?.page || dataOf(page) !== undefined)
    .flatMap((page) => documentsOf(page).map((document) => ({ ...document, page })))
    .map((each) => ({
      ...each,
      cost: -scentOf(
        leavesOf(each.json)
          .map(({ value }) => asText(value))
          .join(' '),
      ),
    }));
  const data = cheapest(
    documents.filter(({ cost }) => cost < 0 && cost * 2 <= (best?.cost ?? 0)),
    MOST.documents,
  );

  const found = best ? elementsWith(rows, best.page) : [];
  const sought = !best || found.length > 0 ? found : likelyElements(best.page);
  const dataSize = OUTLINE_SIZE * (found.length > 0 ? DATA_SHARE : 2 * DATA_SHARE);
  const ofData = data.flatMap(({ json, embedded, page }) => [
    embedded ? `JSON in that page, "embedded": ${JSON.stringify(embedded)}` : `JSON from ${shownAddress(page.url)}`,
    ...dataOutline(json, isSought, dataSize, hide),
  ]);
  const room = OUTLINE_SIZE - ofData.join('\n').length;
  const tree = new MarkupOutline(sought, hide)
    .lines(room * 0.85)
    .join('\n')
    .slice(0, room);
  const text = hide([...(best ? [`The page ${shownAddress(best.page.url)}`, tree] : []), ...ofData].join('\n'));
  return text === '' ? undefined : { text, isPromising: found.length > 0 || data.length > 0 };
}
