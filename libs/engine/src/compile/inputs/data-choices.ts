import type { MapStep } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import type { Exchange } from '../../net/types.js';
import { envelopeOf, pathOf } from '../../page/json-leaves.js';
import { jsonTablesOf, type JsonTable } from '../../page/json-tables.js';
import { shapeOf } from '../../request/shape.js';
import { asText, unique } from '../../values/text.js';
import { readChoices, type Choices } from './choices.js';

/** Choices, and the answer that a page's script drew them from. */
export interface DataChoices extends Choices {
  step: MapStep;
  exchange: Exchange;
}

const ROWS_SEARCHED = 5000;

function valuesSentIn(moments: Moment[]): Set<string> {
  const parts = moments.flatMap(({ exchanges }) => exchanges).flatMap((exchange) => shapeOf(exchange)?.parts ?? []);
  return new Set(parts.flatMap(({ place, value }) => (place === 'header' || value === '' ? [] : value)));
}

/** Every way to read the table as labels, one of which is the example, and the ids that were then sent for them. */
function stepsFor({ path, rows }: JsonTable, example: string, sent: Set<string>): MapStep[] {
  const members = rows.slice(0, ROWS_SEARCHED).map(({ json }) => envelopeOf(json));
  const own = members.find((each) => each.some(({ value }) => asText(value) === example)) ?? [];
  const pathsOf = (fits: (text: string) => boolean): string[] =>
    own.filter(({ value }) => value !== null && fits(asText(value))).map(({ keys }) => pathOf(keys));
  const ids = pathsOf((text) => text !== example && sent.has(text));
  return pathsOf((text) => text === example).flatMap((label) =>
    ids.map((value): MapStep => ({ op: 'map', path, fields: { label, value } })),
  );
}

/**
 * The choices in the data that the page had loaded when the example was picked at moment `at`. They must agree with
 * what its markup `offers`; two readings that differ give none, since either could open another record.
 */
export function choicesOfData(
  example: string,
  moments: Moment[],
  at: number,
  offers?: Choices,
): DataChoices | undefined {
  const afterwards = valuesSentIn(moments.slice(at));
  if (!offers && [...afterwards].some((value) => value === example)) return undefined;
  const sent = offers ? new Set([offers.sent]) : valuesSentIn(moments.slice(at, at + 1));
  const loaded = moments.slice(0, at).flatMap(({ exchanges }) => exchanges);
  for (const exchange of loaded.filter((each) => each.kind === 'data' && isAnswered(each)).reverse()) {
    const page = pageOf(exchange);
    const readings = jsonTablesOf(page)
      .flatMap((table) => (table.embedded ? [] : stepsFor(table, example, sent)))
      .map((step) => ({ step, values: readChoices(step, page) }))
      .filter(({ values }) => {
        const ids = Object.values(values);
        const agrees = Object.entries(offers?.values ?? {}).every(([label, id]) => (values[label] ?? id) === id);
        return Object.hasOwn(values, example) && unique(ids).length === ids.length && agrees;
      });
    const [only, rival] = unique(readings, ({ values }) => JSON.stringify(values));
    if (only) return rival ? undefined : { ...only, sent: only.values[example]!, exchange };
  }
  return undefined;
}
