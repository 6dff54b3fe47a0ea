import { RE2JS } from 're2js';
import { messageOf, ToolError } from './errors.js';
import { memoize } from './memoize.js';
import { show } from './values.js';

export interface Pattern {
  test(text: string): boolean;
  /** The first group (without groups, all) of the first match; null if that group took no part; undefined if no match. */
  extract(text: string): string | null | undefined;
}

/** RE2 syntax, so that matching takes linear time whatever the pattern. */
export const compilePattern = memoize((source): Pattern => {
  let expression: RE2JS;
  try {
    expression = RE2JS.compile(source);
  } catch (error) {
    throw new ToolError('invalid_recipe', `${show(source)} is not an RE2 pattern: ${messageOf(error)}`);
  }
  const group = Math.min(expression.groupCount(), 1);
  return {
    test: (text) => expression.test(text),
    extract(text) {
      const matcher = expression.matcher(text);
      return matcher.find() ? matcher.group(group) : undefined;
    },
  };
}, 2000);

export function escapePattern(literal: string): string {
  return literal.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}
