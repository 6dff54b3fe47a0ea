import { textContent } from 'domutils';
import { spend } from '../effort.js';
import { parseHtml } from '../html/parse.js';
import { selectAll } from '../html/select.js';
import { linesOf } from '../html/text.js';
import { parseJsonAt } from '../json/parse.js';
import { memoizeWeakly } from '../memoize.js';
import type { Json, JsonObject } from '../types.js';
import { isContainer, isObject, own } from '../values.js';
import type { Page } from './page.js';

/** All JSON-LD of a page. Nothing in it is found by position, since blocks and members move from page to page. */
export interface LinkedData {
  /** By `@type`, the things that lie least deep. */
  things: Map<string, JsonObject[]>;
  byId: Map<string, JsonObject>;
}

export const LINKED_DATA_BLOCKS = 'script[type*="ld+json" i]';

/** The properties that a plain text may stand for, and that stand for a thing where a text is wanted. */
const ESSENCE = ['@value', 'text', 'name', 'url', 'contentUrl'];
const MARKUP = /&#?\w+;|<\/?[a-z][^<>]*>/i;
const MAX_NESTED_LISTS = 8;

export const linkedDataOf = memoizeWeakly((page: Page): LinkedData => {
  const data: LinkedData = { things: new Map(), byId: new Map() };
  const depths = new Map<string, number>();
  let level = selectAll(LINKED_DATA_BLOCKS, page.html).flatMap((block) => membersOf(parseBlock(textContent(block))));
  for (let depth = 0; level.length > 0; depth++) {
    for (const thing of level) {
      const id = thing['@id'];
      if (typeof id === 'string') data.byId.set(id, { ...thing, ...data.byId.get(id) });
      for (const type of typesOf(thing)) {
        if (!depths.has(type)) depths.set(type, depth);
        if (depths.get(type) === depth && !data.things.get(type)?.push(thing)) data.things.set(type, [thing]);
      }
    }
    level = level.flatMap((thing) =>
      Object.entries(thing).flatMap(([key, each]) => (key === '@graph' ? [] : membersOf(each))),
    );
  }
  return data;
});

/** Sites write line breaks into strings and commas before brackets, and search engines read that too. */
function parseBlock(text: string): Json {
  const start = text.search(/\{|\[\s*\{/);
  const mended = (): string => text.replace(/\s/g, ' ').replace(/,(?= *[\]}])/g, ' ');
  return parseJsonAt(text, start) ?? parseJsonAt(mended(), start) ?? null;
}

function membersOf(json: Json | undefined): JsonObject[] {
  if (Array.isArray(json)) return json.flatMap(membersOf);
  return isObject(json) ? [json, ...membersOf(json['@graph'])] : [];
}

export function typesOf(thing: JsonObject): string[] {
  return [thing['@type']].flat().flatMap((type) => (typeof type === 'string' ? type.replace(/^.*[/:#]/, '') : []));
}

/** The values at `Type.property.property`, or `Type|Other.property`. Undefined if the page has nothing of those types. */
export function linkedValues(page: Page, path: string): Json[] | undefined {
  const data = linkedDataOf(page);
  const [types = '', ...keys] = path.split('.');
  const things = types
    .split('|')
    .map((type) => data.things.get(type))
    .find(Boolean);
  if (!things) return undefined;
  // A further thing of the type may complete the first, but one with another name is something else.
  const name = things.find((thing) => thing.name !== undefined)?.name;
  for (const thing of things.filter((each) => each.name === undefined || each.name === name)) {
    const values = keys.reduce((found: Json[], key) => found.flatMap((each) => propertyOf(each, key, data)), [thing]);
    if (values.length > 0) return values;
  }
  return [];
}

/** A property's values, be there one or many, with references followed and lists in sections joined. */
export function propertyOf(thing: Json, key: string, data: LinkedData): Json[] {
  if (!isObject(thing)) return ESSENCE.includes(key) ? [thing] : [];
  const expand = (value: Json | undefined, depth: number): Json[] => {
    spend(1);
    if (value === undefined || value === null || value === '') return [];
    if (Array.isArray(value)) return value.flatMap((each) => expand(each, depth));
    if (!isObject(value)) return [value];
    const whole = resolved(value, data);
    const members = whole.itemListElement ?? whole['@list'];
    return members !== undefined && depth < MAX_NESTED_LISTS ? expand(members, depth + 1) : [whole];
  };
  return expand(own(resolved(thing, data), key), 0);
}

function resolved(thing: JsonObject, { byId }: LinkedData): JsonObject {
  const id = thing['@id'];
  return typeof id === 'string' ? { ...byId.get(id), ...thing } : thing;
}

/** A value as a visitor would read it: a thing by its text or name, and a text without entities and markup. */
export function plainValue(value: Json): Json {
  const plain = isObject(value) ? ESSENCE.map((key) => value[key]).find((each) => !!each && !isContainer(each)) : value;
  // Some sites escape twice.
  return typeof plain === 'string' ? withoutMarkup(withoutMarkup(plain)).trim() : (plain ?? null);
}

function withoutMarkup(text: string): string {
  return MARKUP.test(text) ? linesOf(parseHtml(`<body>${text.replaceAll('\n', '<br>')}`)) : text;
}
