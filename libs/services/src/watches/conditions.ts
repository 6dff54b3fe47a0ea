import { compileCondition, type Condition, escapeTemplate, type Json, NO_SCOPE, type Row, ToolError } from '#recipes';
import { valueAt } from '../domain/row-values.js';
import type { ChangeKind, Changes, RowCondition, WatchSettings } from '../domain/watch.js';

export interface Narrowed {
  changes: Changes;
  warnings: string[];
}

/** Keeps the changes that are to be sent. An updated row is judged as it is now, and with `crossing` as it was too. */
export function narrow(
  all: Changes,
  { where, only, crossing }: Pick<WatchSettings, 'where' | 'only' | 'crossing'>,
): Narrowed {
  const warningsByField = new Map<string, string>();
  const tests = where.map((condition) => ({ field: condition.field, test: testOf(condition) }));
  const matches = (row: Row, isJudged = true): boolean =>
    tests.every(({ field, test }) => {
      try {
        return test(valueAt(row, field));
      } catch (error) {
        if (!(error instanceof ToolError)) throw error;
        if (isJudged) warningsByField.set(field, `A change was left out, because the condition ${error.message}.`);
        return false;
      }
    });
  const wanted = <Kind extends ChangeKind>(kind: Kind): Changes[Kind] => (only.includes(kind) ? all[kind] : []);
  const changes = {
    created: wanted('created').filter((row) => matches(row)),
    updated: wanted('updated').filter(({ before, after }) => matches(after) && !(crossing && matches(before, false))),
    deleted: wanted('deleted').filter((row) => !crossing && matches(row)),
  };
  return { changes, warnings: [...warningsByField.values()] };
}

export function isEmpty({ created, updated, deleted }: Changes): boolean {
  return created.length + updated.length + deleted.length === 0;
}

/** As a recipe's `where`, with strict bounds besides. */
function testOf({ field, is, value = '', ignoreCase }: RowCondition): (value: Json | undefined) => boolean {
  const compile = (relation: Condition['is']): ((value: Json | undefined) => boolean) =>
    compileCondition({ field, is: relation, value: escapeTemplate(String(value)), ignoreCase })(NO_SCOPE);
  if (is !== 'below' && is !== 'above') return compile(is);
  const [atMost, atLeast] = [compile('at_most'), compile('at_least')];
  const [within, beyond] = is === 'below' ? [atMost, atLeast] : [atLeast, atMost];
  return (found) => [found].flat().some((item) => within(item) && !beyond(item));
}
