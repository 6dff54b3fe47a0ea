import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, ToolError } from '#recipes';

const MAX_CANARIES = 3;
/** With these a canary says nothing good about the recipe. Any other failure is the call's own. */
const NO_ROWS = new Set<ToolError['code']>(['recipe_failed', 'not_found', 'invalid_input']);

export function isSameInput(a: JsonObject, b: JsonObject): boolean {
  return isDeepStrictEqual({ ...a }, { ...b });
}

function namesOf(input: JsonObject): string {
  return JSON.stringify(Object.keys(input).sort());
}

/** A recent input is another caller's, and a failure's message may quote it. */
function withoutQuoting(error: unknown): false {
  if (!(error instanceof ToolError)) throw error;
  if (NO_ROWS.has(error.code)) return false;
  throw new ToolError(error.code, 'an empty answer could not be confirmed, since a request for that failed');
}

/** A broken recipe finds nothing too, so "nothing" is believed only while an input known to have rows still has them. */
export async function requireCanary(
  doubt: string,
  input: JsonObject,
  examples: readonly JsonObject[],
  hasRows: (example: JsonObject) => Promise<boolean>,
  /** An input that had rows lately, for when the examples' records have gone. */
  recent?: JsonObject,
): Promise<void> {
  if (examples.length === 0) return;
  const others = examples.filter((example) => !isSameInput(example, input)).slice(0, MAX_CANARIES);
  let outcome = 'has none either';
  let isBroken = false;
  for (const example of others.length > 0 ? others : examples.slice(0, 1)) {
    try {
      if (await hasRows(example)) return;
    } catch (error) {
      if (!(error instanceof ToolError) || !NO_ROWS.has(error.code)) throw error;
      isBroken ||= error.code === 'recipe_failed';
      outcome = `fails (${error.message})`;
    }
  }
  const isUntried = recent && ![input, ...others].some((tried) => isSameInput(tried, recent));
  // It cannot speak for a view that other inputs lead to, nor against an example that the recipe fails on.
  const isWitness = isUntried && !isBroken && namesOf(recent) === namesOf(input);
  if (isWitness && (await hasRows(recent).catch(withoutQuoting))) return;
  throw new ToolError('recipe_failed', `${doubt}, and an example that is known to have rows ${outcome}`);
}
