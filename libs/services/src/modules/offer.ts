import { createHash } from 'node:crypto';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { compileCheck, compileInputCheck } from '#engine/runtime/schemas';
import { isObject, type Json, type JsonObject, messageOf, parseJson } from '#recipes';
import { MAX_TOOLS_LISTED } from '../domain/droplet.js';
import { nameFault } from '../domain/names.js';

const MAX_ACTIONS = 64;
const MAX_TITLE_LENGTH = 200;
const MAX_SUMMARY_LENGTH = 4000;
const MAX_REASONS = 100;
const EARLIER_DRAFT = /draft-0[467]/;

export interface DeclaredTool {
  name: string;
  title: string;
  summary: string;
  isDestructive: boolean;
  isReadOnly: boolean;
  inputSchema: JsonObject;
  outputSchema?: JsonObject;
  /** Changes with any of the above. */
  revision: string;
  checkInput: (input: unknown) => JsonObject;
  /** Gives the fault. */
  checkResult?: (result: Json) => string | undefined;
}

export interface LeftOut {
  kind: 'tool' | 'action';
  name: string;
  reason: string;
}

/** What a module says that it has, less what breaks a rule. */
export interface Offer {
  tools: DeclaredTool[];
  actions: string[];
  leftOut: LeftOut[];
}

export const NO_OFFER: Offer = { tools: [], actions: [], leftOut: [] };

export function readOffer(text: string, toolsProblem?: string, droplet?: string): Offer {
  const given = parseJson(text);
  const declared = isObject(given) ? given : {};
  const offer: Offer = { tools: [], actions: [], leftOut: [] };
  const admit = (kind: LeftOut['kind'], name: Json | undefined, add: () => unknown): void => {
    try {
      add();
    } catch (error) {
      const shown = (typeof name === 'string' ? name : JSON.stringify(name ?? null)).slice(0, 80);
      if (offer.leftOut.length < MAX_REASONS) offer.leftOut.push({ kind, name: shown, reason: messageOf(error) });
    }
  };
  for (const tool of objectsIn(declared.tools)) {
    admit('tool', tool.name, () =>
      offer.tools.push(toolsProblem ? refuse(toolsProblem) : readTool(tool, offer.tools, droplet)),
    );
  }
  for (const action of objectsIn(declared.actions)) {
    admit('action', action.title, () => offer.actions.push(readAction(action, offer.actions)));
  }
  return offer;
}

function readTool(tool: JsonObject, earlier: DeclaredTool[], droplet?: string): DeclaredTool {
  const name = typeof tool.name === 'string' ? tool.name : '';
  const fault = nameFault(name, droplet);
  if (fault) refuse(`its name ${fault}`);
  if (earlier.some((each) => each.name === name)) refuse('an earlier tool has its name');
  const title = readText('title', tool.title, MAX_TITLE_LENGTH);
  const summary = readText('summary', tool.summary, MAX_SUMMARY_LENGTH);
  if (earlier.length >= MAX_TOOLS_LISTED) refuse(`a droplet lists at most ${MAX_TOOLS_LISTED} tools`);

  const given = readSchema('inputSchema', tool.inputSchema ?? parsed(tool.inputSchemaJSON));
  if ((given.type ?? 'object') !== 'object') refuse('its inputSchema must have the type "object"');
  const inputSchema = { ...given, type: 'object' };
  const outputSchema = tool.outputSchema == null ? undefined : readSchema('outputSchema', tool.outputSchema);
  const isDestructive = tool.isDestructive === true;
  return {
    name,
    title,
    summary,
    isDestructive,
    isReadOnly: tool.isReadOnly === true && !isDestructive,
    inputSchema,
    outputSchema,
    revision: createHash('sha256').update(JSON.stringify(tool)).digest('base64url'),
    checkInput: compileInputCheck(inputSchema, dialectOf(inputSchema)),
    checkResult: outputSchema && compileCheck('outputSchema', 'result', outputSchema, dialectOf(outputSchema)),
  };
}

function readAction({ title, canRun }: JsonObject, earlier: string[]): string {
  const text = readText('title', title, MAX_TITLE_LENGTH);
  if (canRun !== true) refuse('it has no function "run"');
  if (earlier.includes(text)) refuse('an earlier action has its title');
  if (earlier.length >= MAX_ACTIONS) refuse(`a droplet offers at most ${MAX_ACTIONS} actions`);
  return text;
}

function readText(field: string, value: Json | undefined, maxLength: number): string {
  if (typeof value !== 'string' || value.trim() === '') refuse(`its ${field} is empty`);
  return value.length > maxLength ? refuse(`its ${field} has more than ${maxLength} characters`) : value;
}

const metaCheckers = new Map<typeof Ajv, Ajv>();

/** Checked in full, since many clients give up a whole list of tools for one schema that they cannot read. */
function readSchema(field: string, value: Json | undefined): JsonObject {
  if (!isObject(value)) refuse(`its ${field} is not a JSON object`);
  const Dialect = dialectOf(value);
  const checker = metaCheckers.get(Dialect) ?? new Dialect({ validateFormats: false });
  metaCheckers.set(Dialect, checker);
  if (checker.validateSchema({ ...value, $schema: undefined }) === true) return value;
  return refuse(
    `its ${field} is not a JSON Schema: ${checker.errorsText(checker.errors?.slice(0, 1), { dataVar: '#' })}`,
  );
}

/** MCP reads a schema as JSON Schema 2020-12 unless it names another draft. */
function dialectOf({ $schema }: JsonObject): typeof Ajv {
  return typeof $schema === 'string' && EARLIER_DRAFT.test($schema) ? Ajv : Ajv2020;
}

function parsed(text: Json | undefined): Json | undefined {
  try {
    return typeof text === 'string' ? parseJson(text) : undefined;
  } catch {
    return undefined;
  }
}

function objectsIn(list: Json | undefined): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

function refuse(reason: string): never {
  throw new Error(reason);
}
