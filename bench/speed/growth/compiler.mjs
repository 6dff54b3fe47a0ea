// The compiler on larger captures. No browser takes part: its seconds would hide how the compiler's own time grows.
import { ok, strictEqual } from 'node:assert';
import { compileCapture } from '#engine/stages/stages';
import { bindInputs } from '#engine/compile/inputs/bind';
import { taskOf } from '#engine/spec/task';
import { findView } from '#engine/solve/view';
import { inferFromCapture } from '#engine/infer/infer';
import { importTraffic } from '#engine/traffic/import';
import { bodyOf, htmlOf, itemsOf, PAGE_SIZE, typeOf } from './pages.mjs';

const SAMPLE_ROWS = 3;

export function requestFor(url, fields = ['id', 'name', 'state', 'price']) {
  const pick = (item) => Object.fromEntries(fields.map((field) => [field, item[field]]));
  const sample = itemsOf('ferns', SAMPLE_ROWS).map(pick);
  return { url, task: 'List the plants of a category.', inputs: { query: 'ferns' }, sample };
}

function momentAt(url, html, exchanges = []) {
  return { action: { op: 'goto', url }, url, html, exchanges, charset: 'utf-8' };
}

function harEntry(url, layout, items) {
  const content = { mimeType: typeOf(layout), text: bodyOf(layout, items) };
  const _resourceType = layout === 'json' ? 'fetch' : 'document';
  return { _resourceType, request: { method: 'GET', url }, response: { status: 200, content } };
}

/** What exploration asks of every page. A field that many rows share makes it hard. */
function search(origin, layout, size) {
  const url = `${origin}/${layout}/rows/${size}?query=ferns`;
  const task = taskOf(requestFor(url, ['name', 'state']));
  const html = htmlOf(layout, itemsOf('ferns', size));
  return () => {
    const moments = [momentAt(url, html)];
    ok(findView(moments, task).layout.shape.rows);
    ok(bindInputs(task, moments)[0].alternatives.includes('palms'));
  };
}

/** What a build without a sample does instead. */
function inference({ origin, engine, access }, size) {
  const url = `${origin}/table/rows/${size}?query=ferns`;

  const request = { url, task: 'List all.', fields: ['id', 'name', 'state', 'price'] };
  const html = htmlOf('table', itemsOf('ferns', size));
  return async () => {
    const context = { ...access, engine, report() {} };
    const { inferred } = await inferFromCapture(request, { moments: [momentAt(url, html)] }, context, access);
    strictEqual(inferred.picked.rows[0].id, itemsOf('ferns', 1)[0].id);
  };
}

/** From a HAR's text to a recipe, with the compiler's trials of other inputs on the site. */
function compilation({ origin, engine, access }, layout, { rows, responses }) {
  const url = `${origin}/${layout}/rows/${rows}?query=ferns`;
  const others = Array.from({ length: responses - 1 }, (_, index) => {
    const other = index % 2 === 0 ? 'json' : 'table';
    return harEntry(`${origin}/other/${index}`, other, itemsOf('palms', PAGE_SIZE, index * PAGE_SIZE));
  });
  const har = JSON.stringify({ log: { entries: [...others, harEntry(url, layout, itemsOf('ferns', rows))] } });
  const request = requestFor(url);
  return async () => {
    // The page offers the other categories and does not show the sample, so the file's requests are all there is.
    const moments = [momentAt(url, htmlOf('table', []), importTraffic({ har }, origin).traffic)];
    const draft = await compileCapture(request, { moments }, [], { ...access, engine, report() {} });
    ok(draft.candidates.length > 0, JSON.stringify(draft.rejections));
  };
}

export function casesOf(context) {
  const searchOf = (what, layout) => ({
    what: `Finding the sample and the inputs in ${what}`,
    unit: 'rows',
    size: 200,
    prepare: (rows) => search(context.origin, layout, rows),
  });
  const compilationOf = (what, layout, unit, size) => ({
    what: `Compiling a HAR ${what}`,
    unit,
    size,
    isSlow: true,
    prepare: (count) => compilation(context, layout, { rows: PAGE_SIZE, responses: 1, [unit]: count }),
  });
  return [
    searchOf('a table', 'table'),
    searchOf('cards', 'cards'),
    {
      what: "Picking the rows of a table by the task's words",
      unit: 'rows',
      size: 300,
      prepare: (rows) => inference(context, rows),
    },
    compilationOf('with a JSON list', 'json', 'rows', 1000),
    compilationOf('with a page of cards', 'cards', 'rows', 200),
    compilationOf('of many requests', 'json', 'responses', 20),
  ];
}
