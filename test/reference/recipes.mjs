import { z } from 'zod';
import { toolFileSchema } from '../../dist/libs/recipes/src/schema/tool.js';
import { blocks, code, codes, item } from './markdown.mjs';

const root = z.toJSONSchema(toolFileSchema);
const definitions = { ToolFile: root, ...root.$defs };
/** Each part of the page has these definitions, and those that they lead to and no other part has. */
const PARTS = {
  readers: 'Reader',
  transforms: 'Transform',
  steps: 'Step',
  paging: 'Paging ViewPaging',
  writes: 'Write',
  files: 'ToolFile',
};
const claimed = new Set(Object.values(PARTS).join(' ').split(' '));
/** What only a build can work out is named, and left to the schema to describe. */
const LEARNED = {
  reader: 'among rivals',
  '`lookup`': 'fresh search before after',
  '`each`': 'most listed',
  '`expect`': 'usual longest provedRows pages',
  '`read`': 'awaits',
  condition: 'isSought',
  write: 'seen fromPage reads steps edits namesRecord',
  'tool definition': 'postsSearch unawaited',
};
/** Likewise, these definitions get no section. */
const LEARNED_WHOLE = ['Checks', 'Correction', 'Download', 'Numbering'];
/** A property that several objects share is explained where it first comes. */
const explainedIn = new Map();

const idOf = (schema) => schema.$ref?.split('/').at(-1);
const optionsOf = (schema) => schema.oneOf ?? schema.anyOf ?? [];
const titleOf = (id) => id.replaceAll(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** What a list or a record holds, or else the schema itself. */
function elementOf(schema) {
  const held = schema.items ?? (schema.properties ? undefined : schema.additionalProperties);
  return typeof held === 'object' ? elementOf(held) : schema;
}

/** The items of an object's properties. The definitions that they lead to are added to `next`. */
function members({ properties, required = [] }, title, next) {
  const lines = [];
  const shared = new Map();
  const learned = Object.keys(properties).filter((name) => LEARNED[title]?.split(' ').includes(name));
  for (const [name, property] of Object.entries(properties)) {
    if (name === 'op' || learned.includes(name)) continue;
    const key = JSON.stringify([name, property]);
    const other = property.description && explainedIn.get(key);
    if (other) {
      shared.set(other, [...(shared.get(other) ?? []), name]);
      continue;
    }
    explainedIn.set(key, title);
    const element = elementOf(property);
    const id = idOf(element);
    const target = LEARNED_WHOLE.includes(id) ? undefined : definitions[id];
    const isObject = target && (target.properties || ['Paging', 'Transform'].includes(id));
    if (target?.properties) next.push(id);
    const notes = [
      required.includes(name) && 'required',
      property.const !== undefined && code(property.const),
      (property.type === 'array' || id === 'Steps') && 'list',
      property.type === 'boolean' && 'flag',
      isObject && `[${titleOf(id).toLowerCase()}](#${titleOf(id).toLowerCase().replaceAll(' ', '-')})`,
      id === 'Field' && '[field](#fields)',
    ];
    lines.push(item(name, property, notes));
    const isDescribed = Object.values(element.properties ?? {}).some(({ description }) => description);
    if (isDescribed) lines.push(members(element, title, next).replaceAll(/^/gm, '  '));
  }
  for (const [other, names] of shared) lines.push(`- ${codes(names)}: As in ${other}.`);
  if (learned.length > 0) lines.push(`- ${codes(learned)}: Set by a build.`);
  return lines.join('\n');
}

function sections(schema, id) {
  const op = schema.properties?.op?.const;
  const next = [];
  const list = schema.properties && members(schema, op ? code(op) : titleOf(id).toLowerCase(), next);
  const heading = op ? `### ${code(op)}` : `${schema.properties ? '###' : '##'} ${titleOf(id)}`;
  const options = optionsOf(schema).flatMap((option) => sections(definitions[idOf(option)] ?? option, idOf(option)));
  const further = next.flatMap((other) =>
    claimed.has(other) ? [] : claimed.add(other) && sections(definitions[other], other),
  );
  return [heading, schema.description, list, ...options, ...further];
}

export default Object.fromEntries(
  Object.entries(PARTS).map(([part, ids]) => [
    part,
    blocks(ids.split(' ').flatMap((id) => sections(definitions[id], id))),
  ]),
);
