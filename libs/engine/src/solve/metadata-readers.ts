import {
  isObject,
  linkedDataOf,
  memoizeWeakly,
  plainValue,
  propertyOf,
  selectAll,
  textOf,
  typesOf,
  type Json,
  type Page,
  type Reader,
} from '#recipes';
import { documentsOf } from '../page/json-documents.js';
import { jsonOf } from '../runtime/json-of.js';
import { attributeIs } from '../page/selectors.js';
import { affinity, cheapest, groupBy, isBlank, unique } from '../values/text.js';
import { entryFields } from './entry-fields.js';
import { thoseThatFit } from './fitting.js';
import { converting, joined, jsonReaders } from './json/readers.js';
import type { Hypothesis } from './types.js';
import { splits } from './values/splits.js';

/** Something that a page says about itself for machines. */
interface Statement {
  reader: Reader;
  /** What the page calls it. */
  name: string;
  values: Json[];
  cost: number;
}

const MAX_PROPERTY_DEPTH = 3;
const READERS_KEPT = 30;
const NAMING_ATTRIBUTES = ['property', 'name', 'itemprop'];
/** What has a declared meaning is on every page of its kind. What a script is handed only happens to have a name. */
const COST = {
  linked: 0,
  step: 0.2,
  sideThing: 0.7,
  named: 0.6,
  title: 2,
  forScripts: 2.5,
  loneEntry: 3,
  likeField: 1.6,
};

function linkedStatements(page: Page): Statement[] {
  const data = linkedDataOf(page);
  const below = (path: string[], things: Json[]): Statement[] => {
    const keys = unique(
      things.filter(isObject).flatMap((thing) => Object.keys({ ...data.byId.get(thing['@id'] as string), ...thing })),
    );
    return keys
      .filter((key) => !/^@(context|type|graph)$|\./.test(key))
      .flatMap((key) => {
        const values = things.filter(isObject).flatMap((thing) => propertyOf(thing, key, data));
        const at = [...path, key];
        const cost = COST.linked + COST.step * (at.length - (key === 'name' ? 0.5 : 0));
        const statement = { reader: { linked: at.join('.') }, name: at.slice(1).join(' '), values, cost };
        return [statement, ...(path.length < MAX_PROPERTY_DEPTH ? below(at, values) : [])];
      });
  };
  // The thing of which most is said is what the page is about.
  const bySize = [...data.things.values()].map((things) => ({
    // Another page's thing may have only some of this one's types.
    types: typesOf(things[0]!).join('|'),
    things,
    cost: -things.reduce((most, thing) => Math.max(most, Object.keys(thing).length), 0),
  }));
  return unique(cheapest(bySize), ({ types }) => types).flatMap(({ types, things }, rank) =>
    below([types], things).map((each) => ({ ...each, cost: each.cost + (rank > 0 ? COST.sideThing : 0) })),
  );
}

function tagStatements(page: Page): Statement[] {
  const tags = selectAll(
    'meta[content], [itemprop][content], link[itemprop][href], link[rel="canonical"][href]',
    page.html,
  );
  const stated = tags.flatMap(({ name: tag, attribs }) => {
    const key = [...NAMING_ATTRIBUTES, 'rel'].find((each) => attribs[each]);
    const attribute = tag === 'link' ? 'href' : 'content';
    return key
      ? { css: `${tag}${attributeIs(key, attribs[key]!)}`, attribute, name: attribs[key]!, value: attribs[attribute]! }
      : [];
  });
  const named = [...groupBy(stated, ({ css }) => css)].map(([css, all]): Statement => {
    const { attribute, name } = all[0]!;
    const values = all.map(({ value }) => value);
    return { reader: { css, attribute }, name, values, cost: COST.named + (unique(values).length > 1 ? 1 : 0) };
  });
  const titles = selectAll('head > title', page.html)
    .slice(0, 1)
    .map((title) => textOf(title));
  return [...named, { reader: { css: 'head > title' }, name: 'title', values: titles, cost: COST.title }];
}

const statementsOf = memoizeWeakly((page: Page) => [...linkedStatements(page), ...tagStatements(page)]);

function readersOf(
  { reader, name, values, cost: base }: Statement,
  page: Page,
  field: string,
  value: Json,
): Hypothesis[] {
  if (values.length === 0) return [];
  const cost = base - affinity(field, name) * COST.likeField;
  const given = reader.linked ? plainValue(values[0]!) : values[0]!;
  const [first] = Array.isArray(value) ? value : [value];
  if (isObject(first)) {
    const entries = values.map((json) => ({ page, json }));
    const fields = reader.linked ? entryFields(entries, [value].flat(), jsonReaders) : undefined;
    return fields ? joined({ ...reader, ...(Array.isArray(value) && { all: true }) }, cost, [fields]) : [];
  }
  const ways = converting({ page }, given, first!);
  if (!Array.isArray(value)) return joined(reader, cost, ways);
  const cut = typeof given === 'string' ? splits(given, first!, page) : [];
  const list = { ...reader, all: true };
  return [...joined(list, cost + (values.length === 1 ? COST.loneEntry : 0), ways), ...joined(list, cost, cut)];
}

function scriptReaders(page: Page, field: string, value: Json): Hypothesis[] {
  return documentsOf(page).flatMap(({ json, embedded }) => {
    if (embedded?.format === 'json-ld') return [];
    return joined({ embedded }, COST.forScripts, cheapest(jsonReaders({ page, json }, field, value), READERS_KEPT));
  });
}

/** The readers that give a record's value from what its page holds for machines: JSON-LD, `<meta>`, data for scripts. */
export function metadataReaders(page: Page, field: string, value: Json): Hypothesis[] {
  if (isBlank(value) || jsonOf(page) !== undefined) return [];
  const stated = statementsOf(page).flatMap((statement) => readersOf(statement, page, field, value));
  return thoseThatFit([...stated, ...scriptReaders(page, field, value)], { page }, value).slice(0, READERS_KEPT);
}

/** Whether the page states the whole value for machines, though it may not show it. */
export function isStated(page: Page, field: string, value: Json): boolean {
  return metadataReaders(page, field, value).some(({ reader }) => reader.transforms?.[0]?.op !== 'pattern');
}
