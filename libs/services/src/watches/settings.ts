import { z } from 'zod';
import { compileInputCheck } from '#engine/runtime/schemas';
import { isObject, type JsonObject } from '#recipes';
import { type DropletTool, isOfModule, needsApproval } from '../domain/droplet.js';
import { ServiceError } from '../errors.js';
import { CHANGE_KINDS, type ChangeKind, RELATIONS, type RowCondition, type WatchSettings } from '../domain/watch.js';

const DEFAULTS: WatchSettings = { input: {}, key: [], ignore: [], where: [], only: [...CHANGE_KINDS], failAfter: 3 };

const MAX_KEY_FIELDS = 20;
const BOUNDS: RowCondition['is'][] = ['below', 'at_most', 'above', 'at_least'];
const NUMBER_OR_DATE = /^(-?\d+(\.\d+)?$|\d{4}-\d\d)/;

const conditions = z.array(
  z.strictObject({
    field: z.string(),
    is: z.enum(RELATIONS),
    value: z.union([z.string().max(1000), z.number(), z.boolean()], 'must be text, a number, true or false').optional(),
    ignoreCase: z.boolean().optional(),
  }),
);

/** An empty value clears a setting: `""` for the login, 0 for the limit, `[]` for a list. */
export interface SettingsOrder {
  input?: object;
  login?: string;
  limit?: number;
  key?: string | string[];
  ignore?: string[];
  where?: unknown[];
  crossing?: boolean;
  only?: ChangeKind[];
  failAfter?: number;
}

/** What `order` leaves out is as in `before`. */
export function mergeSettings(order: SettingsOrder, before = DEFAULTS): WatchSettings {
  const only = order.only ?? before.only;
  const key = [order.key ?? before.key].flat();
  if (key.length > MAX_KEY_FIELDS) refuse(`key must not have more than ${MAX_KEY_FIELDS} fields`);
  const where = order.where ? parseConditions(order.where) : before.where;
  if (order.crossing && where.length === 0) refuse('crossing needs a condition in where');
  return {
    input: (order.input as JsonObject | undefined) ?? before.input,
    login: (order.login ?? before.login) || undefined,
    limit: (order.limit ?? before.limit) || undefined,
    key,
    ignore: order.ignore ?? before.ignore,
    where,
    crossing: (where.length > 0 && (order.crossing ?? before.crossing)) || undefined,
    only: CHANGE_KINDS.filter((kind) => only.length === 0 || only.includes(kind)),
    failAfter: order.failAfter ?? before.failAfter,
  };
}

/** The type of each field of a tool's rows. Empty if its schema does not list them. */
export function fieldsOf({ outputSchema }: DropletTool): Record<string, string> {
  const row = outputSchema?.type === 'array' ? outputSchema.items : outputSchema;
  const properties = isObject(row) && isObject(row.properties) ? row.properties : {};
  return Object.fromEntries(
    Object.entries(properties).map(([name, schema]) => {
      const types = [isObject(schema) ? schema.type : []].flat().filter((type) => typeof type === 'string');
      const kinds = types.filter((type) => type !== 'null').map((type) => (type === 'integer' ? 'number' : type));
      return [name, kinds.sort().join()];
    }),
  );
}

/** Asked before every run too, since the tool may have been replaced. */
export function assertWatchable(tool: DropletTool, { key, where }: WatchSettings): void {
  if (isOfModule(tool)) refuse(`${tool.name} belongs to a module, and only compiled tools can be watched`);
  if (needsApproval(tool)) {
    refuse(`${tool.name} is a write tool: it changes its site. Only read tools can be watched`);
  }
  assertFields(tool, 'key', key);
  assertFields(
    tool,
    'where',
    where.map(({ field }) => field),
  );
}

/** Refuses what could not work, or could never send anything. */
export function checkSettings(tool: DropletTool, settings: WatchSettings): void {
  const { input, key, ignore, where, crossing, only } = settings;
  assertWatchable(tool, settings);
  compileInputCheck(tool.inputSchema)(input);
  assertFields(tool, 'ignore', ignore);
  const ignoredKey = key.find((field) => ignore.includes(field));
  if (ignoredKey !== undefined) refuse(`ignore: ${quote(ignoredKey)} is part of the key`);
  if (!crossing) return;
  const unseen = where.find(({ field }) => ignore.includes(field));
  if (unseen) refuse(`ignore: ${quote(unseen.field)} has a condition, and its crossing would go unseen`);
  if (only.every((kind) => kind === 'deleted')) refuse('only: with crossing, a deleted row is never sent');
}

function assertFields(tool: DropletTool, setting: string, named: string[]): void {
  const fields = Object.keys(fieldsOf(tool));
  const unknown = fields.length > 0 ? named.find((name) => !fields.includes(name)) : undefined;
  if (unknown === undefined) return;
  refuse(`${setting}: ${tool.name} has no field ${quote(unknown)}; its fields are ${fields.join(', ')}`);
}

function parseConditions(given: unknown[]): RowCondition[] {
  const { data, error } = conditions.safeParse(given);
  if (error) {
    const [issue] = error.issues;
    refuse(`${z.core.toDotPath(['where', ...(issue?.path ?? [])])}: ${issue?.message.slice(0, 300)}`);
  }
  for (const [index, { is, value }] of data.entries()) {
    const place = `where[${index}].value`;
    if ((is === 'filled') !== (value === undefined))
      refuse(`${place} is ${is === 'filled' ? 'not used' : 'required'} for "${is}"`);
    if (BOUNDS.includes(is) && !NUMBER_OR_DATE.test(String(value)))
      refuse(`${place} must be a number or an ISO date for "${is}"`);
  }
  return data;
}

function quote(name: string): string {
  return JSON.stringify(name.slice(0, 80));
}

function refuse(detail: string): never {
  throw new ServiceError('invalid_input', `${detail}.`);
}
