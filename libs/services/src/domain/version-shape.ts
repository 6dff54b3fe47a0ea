import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json, type JsonObject, type ToolDefinition, ToolError } from '#recipes';
import type { Change } from './version.js';

type Schemas = Pick<ToolDefinition, 'inputSchema' | 'outputSchema'>;

/** The types that each of an object's properties may have, without `null`. */
function typesOf(schema: Json | undefined): Record<string, Json[]> {
  const properties = isObject(schema) && isObject(schema.properties) ? schema.properties : {};
  const typesIn = (property: Json): Json[] => (isObject(property) ? [property.type ?? []].flat() : []);
  return Object.fromEntries(
    Object.entries(properties).map(([name, property]) => [name, typesIn(property).filter((type) => type !== 'null')]),
  );
}

export function fieldsOf({ outputSchema }: Schemas): Record<string, Json[]> {
  return typesOf(outputSchema.type === 'array' ? outputSchema.items : outputSchema);
}

export function takesSameInputs(a: Schemas, b: Schemas): boolean {
  return isDeepStrictEqual(typesOf(a.inputSchema), typesOf(b.inputSchema));
}

export function givesSameFields(a: Schemas, b: Schemas): boolean {
  return a.outputSchema.type === b.outputSchema.type && isDeepStrictEqual(fieldsOf(a), fieldsOf(b));
}

/** What a job publishes. A heal or a new field keeps the tool's wording and corrections, and may break none of its callers. */
export function successorOf(before: ToolDefinition, built: ToolDefinition, reason: Change['reason']): ToolDefinition {
  if (reason === 'summary' || reason === 'import') return built;
  const requiredOf = ({ required }: JsonObject): Json[] => (Array.isArray(required) ? required : []);
  const needsMore = requiredOf(built.inputSchema).some((name) => !requiredOf(before.inputSchema).includes(name));
  if (!takesSameInputs(before, built) || needsMore) throw refusal('takes other inputs');
  if (built.authority !== before.authority) throw refusal(`is a ${built.authority} tool`);

  const [old, now] = [fieldsOf(before), fieldsOf(built)];
  const lost = Object.keys(old).find((name) => old[name]!.length > 0 && !isDeepStrictEqual(old[name], now[name]));
  // What a write returns is the site's answer, which a build never sees.
  if (before.authority === 'read') {
    if (built.outputSchema.type !== before.outputSchema.type)
      throw refusal('mistakes a list for a record, or the reverse');
    if (lost !== undefined) throw refusal(`lacks the field "${lost}", or gives it another type`);
  }
  const summary = summaryFor(built, before);
  const corrections = built.corrections ?? before.corrections;
  const kept = { ...(corrections && { corrections }), ...(before.isDestructive && { isDestructive: true }) };
  return { ...built, title: before.title, summary, ...kept };
}

/** An export may lack them, so only a file that names its corrections changes them. */
export function withCorrectionsOf(before: ToolDefinition | undefined, file: ToolDefinition): ToolDefinition {
  if (!before?.corrections || file.corrections) return file;
  const isSameTool = file.site === before.site && file.authority === before.authority && takesSameInputs(file, before);
  return isSameTool ? { ...file, corrections: before.corrections } : file;
}

/** The summary of `worded`, made to fit `tool`: one that the compiler wrote lists the fields. */
export function summaryFor(tool: Schemas, worded: Schemas & { summary: string }): string {
  const listed = (each: Schemas): string => ` with ${Object.keys(fieldsOf(each)).join(', ')}.`;
  return worded.summary.replace(listed(worded), () => listed(tool));
}

function refusal(flaw: string): ToolError {
  return new ToolError('build_failed', `The new recipe ${flaw}, so it cannot replace the one in use.`);
}
