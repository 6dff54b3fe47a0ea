import { compileCondition, escapeTemplate, type Json, NO_SCOPE } from '#recipes';
import type { RowTest } from '../capture/types.js';

export type Relation = 'equal' | 'different' | 'above' | 'below' | 'at_least' | 'at_most';

const STRICT = { above: ['at_least', 'different'], below: ['at_most', 'different'] } as const;

/** A relation to a fixed value, in a recipe's terms. */
export function testsOf(relation: Relation, value: string): RowTest[] {
  const senses = relation === 'above' || relation === 'below' ? STRICT[relation] : [relation];
  return senses.map((is) => ({ is, value: escapeTemplate(value), ignoreCase: true }));
}

/** Whether a value passes the tests, as a call would decide. */
export function compileTests(tests: RowTest[]): (value: Json | undefined) => boolean {
  const conditions = tests.map((test) => compileCondition({ field: '', ...test })(NO_SCOPE));
  return (value) => conditions.every((holds) => holds(value));
}
