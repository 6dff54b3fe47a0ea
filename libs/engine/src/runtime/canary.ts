import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, ToolError } from '#recipes';

const MAX_CANARIES = 3;
/** With these a canary says nothing good about the recipe. Any other failure is the call's own. */
const NO_ROWS = new Set<ToolError['code']>(['recipe_failed', 'not_found', 'invalid_input']);

/** A broken recipe finds nothing too, so "nothing" is believed only while an input known to have rows still has them. */
export async function requireCanary(
  doubt: string,
  input: JsonObject,
  examples: readonly JsonObject[],
  hasRows: (example: JsonObject) => Promise<boolean>,
): Promise<void> {
  if (examples.length === 0) return;
  const others = examples.filter((example) => !isDeepStrictEqual({ ...example }, { ...input }));
  let outcome = 'has none either';
  for (const example of others.length > 0 ? others.slice(0, MAX_CANARIES) : examples.slice(0, 1)) {
    try {
      if (await hasRows(example)) return;
    } catch (error) {
      if (!(error instanceof ToolError) || !NO_ROWS.has(error.code)) throw error;
      outcome = `fails (${error.message})`;
    }
  }
  throw new ToolError('recipe_failed', `${doubt}, and an example that is known to have rows ${outcome}`);
}
