import { isDeepStrictEqual } from 'node:util';
import { nodesOf } from '#engine/page/json-leaves';
import { redactor, tokensOf } from '#engine/session/redact';
import { neededQuotesOf, withoutSpareQuotes } from '#engine/spec/quoted-rows';
import { isObject, type JsonObject, type Recipe, type Step, type ToolDefinition } from '#recipes';
import { withoutKnownChoices } from '../catalog/other-accounts.js';
import { withoutNamedRows } from '../vault/definition-parts.js';
import type { OpenedLogin } from '../domain/login.js';
import { asJson } from './as-json.js';

/** A shorter one would be found in any recipe. */
const MIN_SOUGHT_LENGTH = 6;

/**
 * A tool without what it has learned of one instance of its site. Another has other ids for its choices, and other
 * rows for its checks. From behind a login only the example that its builder gave is kept.
 */
export function portableOf(definition: ToolDefinition, hasLogin: boolean): ToolDefinition {
  const { checks, examples, inputSchema, recipe } = definition;
  // A tool that is never tried could not learn this again.
  const tool = { ...withoutKnownChoices(definition), checks: checks?.keepsSearch ? { keepsSearch: true } : undefined };
  if (!hasLogin) return asJson(tool);
  const lookedUp = recipe.steps.flatMap((step) => (step.op === 'lookup' && step.refresh ? step.input : []));
  const open = {
    examples: examples.slice(0, 1),
    inputSchema: withoutDescriptions(inputSchema, lookedUp),
    recipe: withoutSpareQuotes(tool.recipe),
    fallback: tool.fallback && withoutSpareQuotes(tool.fallback),
  };
  return JSON.parse(
    JSON.stringify({ ...tool, ...open, corrections: undefined }, withoutEditedRecord),
  ) as ToolDefinition;
}

/** Why even the portable form of a tool with a login must not be written. */
export function objectionToExport(definition: ToolDefinition, login: OpenedLogin | undefined): string | undefined {
  const { recipe, fallback, corrections } = definition;
  const namesRow = (each: Recipe): boolean =>
    !isDeepStrictEqual(asJson(withoutNamedRows(each, corrections)), asJson(each));
  if (namesRow(recipe) || (fallback && namesRow(fallback)))
    return 'A correction made its recipe name a value from behind its login.';
  const secrets = [login?.credentials?.password ?? [], login?.session ? tokensOf(login.session) : []].flat();
  const text = JSON.stringify(portableOf(definition, true));
  const hidden = redactor(secrets.filter(({ length }) => length >= MIN_SOUGHT_LENGTH))(text);
  return hidden === text ? undefined : "It holds its login's password or token.";
}

/** The names of the choices that a tool cannot read again. A checkbox's two are no site's. */
function fixedChoicesOf(tool: object): string[] {
  return nodesOf(asJson(tool) as JsonObject).flatMap(({ value }) =>
    isObject(value) && value.op === 'lookup' && !value.refresh && isObject(value.choices)
      ? Object.keys(value.choices).filter((label) => label !== 'true' && label !== 'false')
      : [],
  );
}

function quotesOf(tool: object): string[] {
  return nodesOf(asJson(tool) as JsonObject).flatMap(({ value }) =>
    isObject(value) ? neededQuotesOf(value as Step) : [],
  );
}

/** Such choices and quotes may be rows from behind the login, and the tool needs them. Those that the folder has had are known. */
export function objectionToChoices(definition: ToolDefinition, inFolder: object = {}): string | undefined {
  const hasNew = (textsOf: (tool: object) => string[]): boolean => {
    const known = new Set(textsOf(inFolder));
    return textsOf(definition).some((text) => !known.has(text));
  };
  if (hasNew(fixedChoicesOf))
    return 'It needs choices from behind its login that it cannot read again. If their names are not private, export with --with-choices (withChoices).';
  return hasNew(quotesOf)
    ? 'Its recipe needs a text from a row behind its login. If that is not private, export with --with-choices (withChoices).'
    : undefined;
}

/** An edit's form held the example's record, whose other values are kept for previews. */
function withoutEditedRecord(key: string, member: unknown): unknown {
  if (key !== 'write' || !isObject(member) || !member.edits || !isObject(member.seen)) return member;
  return { ...member, seen: Object.fromEntries(Object.keys(member.seen).map((name) => [name, null])) };
}

/** The description of an input that is looked up names the site's choices. */
function withoutDescriptions(schema: JsonObject, inputs: string[]): JsonObject {
  const copy = structuredClone(schema);
  for (const input of inputs) {
    const property = isObject(copy.properties) && copy.properties[input];
    if (isObject(property)) delete property.description;
  }
  return copy;
}
