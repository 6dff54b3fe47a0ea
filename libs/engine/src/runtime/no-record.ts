import type { LRUCache } from 'lru-cache';
import { type JsonObject, textOf, ToolError } from '#recipes';
import { isBlocked } from '../net/http/challenge.js';
import { textsOf } from '../net/wording.js';
import { asText, escapeRegExp } from '../values/text.js';
import { lookalikesOf, unmatchedInputs } from '../values/unmatched.js';
import { digest } from './checks/values.js';
import { pageBehind } from './failures.js';

export interface RecordEvidence {
  ask(input: JsonObject): Promise<unknown>;
  /** Whether the recipe still reads another record. */
  hasOthers(): Promise<boolean>;
  wait(): Promise<void>;
  /** The pages that have outlasted a pause. */
  lasting: LRUCache<string, true>;
}

/** The same for two failures only if their pages say the same, but for repeating one of these inputs. */
function keyOf(failure: unknown, inputs: JsonObject[]): string | undefined {
  const page = failure instanceof ToolError ? pageBehind.get(failure) : undefined;
  if (!page) return undefined;
  const values = inputs.flatMap((input) => Object.values(input).map(asText)).filter(Boolean);
  const longestFirst = values.sort((a, b) => b.length - a.length).map(escapeRegExp);
  const echo = new RegExp(`(?<![\\p{L}\\p{N}])(?:${longestFirst.join('|')})(?![\\p{L}\\p{N}])`, 'giu');
  const said = page.text.trimStart().startsWith('<') ? textOf(page.html.children) : textsOf(page.text).join();
  // A page without a word may be drawn by a script, whatever record it has.
  return said === '' && page.text.includes('<script') ? undefined : digest(said.replace(echo, ''));
}

/**
 * Whether a page that the recipe fails on is the site's "no such record" with status 200: an id that cannot exist gets
 * the same page, another record is read as ever, and a pause changes nothing.
 */
export async function showsNoRecord(failure: ToolError, input: JsonObject, evidence: RecordEvidence): Promise<boolean> {
  if (!pageBehind.has(failure)) return false;
  const failureFor = (asked: JsonObject): Promise<unknown> =>
    evidence.ask(asked).then(
      () => undefined,
      (error: unknown) => (isBlocked(error) ? Promise.reject(error) : error),
    );
  for (const unknown of [...lookalikesOf(input), ...unmatchedInputs(input)]) {
    const key = keyOf(failure, [input, unknown]);
    if (key === undefined || key !== keyOf(await failureFor(unknown), [input, unknown])) continue;
    if (!(await evidence.hasOthers())) return false;
    if (evidence.lasting.get(key)) return true;
    await evidence.wait();
    if (key !== keyOf(await failureFor(input), [input, unknown])) return false;
    evidence.lasting.set(key, true);
    return true;
  }
  return false;
}
