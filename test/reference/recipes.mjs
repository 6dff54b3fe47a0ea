import { z } from 'zod';
import { toolFileSchema } from '../../dist/libs/recipes/src/schema/tool.js';
import { blocks, code, codes, item } from './markdown.mjs';

const root = z.toJSONSchema(toolFileSchema);
const definitions = { ToolFile: root, ...root.$defs };
/** Each part of the page has these definitions, and those that they lead to and no other part has. */
const PARTS = { steps: 'Step', paging: 'Paging ViewPaging', writes: 'Write', readers: 'Reader', transforms: 'Transform', files: 'ToolFile' };
const claimed = new Set(Object.values(PARTS).join(' ').split(' '));
/** A property that several objects share is explained where it first comes. */
const explained = new Set();

const idOf = (schema) => schema.$ref?.split('/').at(-1);
const optionsOf = (schema) => schema.oneOf ?? schema.anyOf ?? [];
const titleOf = (id) => id.replaceAll(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** What a list or a record holds, or else the schema itself. */
function elementOf(schema) {
  const held = schema.items ?? (schema.properties ? undefined : schema.additionalProperties);
  return typeof held === 'object' ? elementOf(held) : schema;
}

/** The items of an object's properties. The definitions that they lead to are added to `next`. */
function members({ properties, required = [] }, next) {
  const lines = [];
  const shared = [];
  for (const [name, property] of Object.entries(properties)) {
    if (name === 'op') continue;
    const key = JSON.stringify([name, property]);
    if (property.description && explained.has(key)) {
      shared.push(name);
      continue;
    }
    explained.add(key);
    const element = elementOf(property);
    const id = idOf(element);
    const target = definitions[id];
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
    // A recipe's own members are in the page's head.
    if (element.properties && !element.properties.strategy) lines.push(members(element, next).replaceAll(/^/gm, '  '));
  }
  if (shared.length > 0) lines.push(`- ${codes(shared)}: As above.`);
  return lines.join('\n');
}

function sections(schema, id) {
  const op = schema.properties?.op?.const;
  const next = [];
  const list = schema.properties && members(schema, next);
  const heading = op ? `### ${code(op)}` : `${schema.properties ? '###' : '##'} ${titleOf(id)}`;
  const options = optionsOf(schema).flatMap((option) => sections(definitions[idOf(option)] ?? option, idOf(option)));
  const further = next.flatMap((other) => (claimed.has(other) ? [] : claimed.add(other) && sections(definitions[other], other)));
  return [heading, schema.description, list, ...options, ...further];
}

export default Object.fromEntries(
  Object.entries(PARTS).map(([part, ids]) => [part, blocks(ids.split(' ').flatMap((id) => sections(definitions[id], id)))]),
);
