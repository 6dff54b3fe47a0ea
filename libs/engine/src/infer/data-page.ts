import { escapeText } from 'entities/escape';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import type { Exchange } from '../net/types.js';
import { opening } from '../explore/walker.js';
import { listGridsOn, pageGridOf, type Grid } from '../page/grids.js';
import { dataOf } from '../runtime/json-of.js';
import type { Returns } from '../spec/task.js';

function asTable({ path = '', columns, rowCount }: Grid): string {
  const head = columns.map(({ names }) => `<th>${escapeText(names[0]!)}</th>`).join('');
  const rows = Array.from({ length: rowCount }, (_, at) =>
    columns.map(({ texts }) => `<td>${escapeText(texts[at]!)}</td>`).join(''),
  );
  const caption = escapeText(path.replace(/[$.[\]*']+/g, ' ').trim());
  return `<h2>${caption}</h2><table><thead><tr>${head}</tr></thead><tbody><tr>${rows.join('</tr><tr>')}</tr></tbody></table>`;
}

function asTerms({ columns }: Grid): string {
  const terms = columns.map(({ names, texts }) => `<dt>${escapeText(names[0]!)}</dt><dd>${escapeText(texts[0]!)}</dd>`);
  return `<dl>${terms.join('')}</dl>`;
}

/** A response as if a page had shown it, with its keys for headers, so that its columns are picked as any page's are. */
export function shownAsPage(exchange: Exchange, returns: Returns): Moment {
  const page = pageOf(exchange);
  const draw = (): string =>
    returns === 'record' ? asTerms(pageGridOf(page)) : listGridsOn(page).map(asTable).join('');
  const html = dataOf(page) === undefined ? exchange.body : `<!doctype html><main>${draw()}</main>`;
  return { action: opening(exchange.url), exchanges: [], url: exchange.url, html, charset: 'utf-8' };
}
