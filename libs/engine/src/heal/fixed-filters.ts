import type { Condition, Recipe, Row, ToolDefinition } from '#recipes';
import type { RowCondition } from '../capture/types.js';
import type { RowsStep } from '../solve/reading.js';
import { isSectionLocal } from '../solve/sections.js';
import { isStrayLocal } from '../spec/quoted-rows.js';
import { isTaughtLocal } from '../spec/corrections.js';
import { unique } from '../values/text.js';

interface Filter {
  step: RowsStep;
  condition: Condition;
}

/** The compiler finds again by itself what only stands among a list's rows, as it does the list's section. */
function isFixed({ field, is, value = '' }: Condition): boolean {
  return is !== 'filled' && !isStrayLocal(field) && !value.includes('{{');
}

function fixedFiltersOf(recipe: Recipe | undefined): Filter[] {
  const steps = recipe?.steps.filter((step) => step.op === 'map' || step.op === 'select') ?? [];
  return steps.flatMap((step) => (step.where ?? []).filter(isFixed).map((condition) => ({ step, condition })));
}

const isUnseen = ({ condition }: Filter): boolean => !isSectionLocal(condition.field);

/** Whether the tool leaves out rows that its page shows, whatever the input. */
export function hasFixedFilter({ recipe }: ToolDefinition): boolean {
  return fixedFiltersOf(recipe).length > 0;
}

/** Whether it has a fixed filter that a build from its rows would not find again. */
export function hasUnseenFilter({ recipe }: ToolDefinition): boolean {
  return fixedFiltersOf(recipe).some(isUnseen);
}

/** Those filters as conditions for the compiler. The `present` rows pass them today, and the `remembered` ones did. */
export function conditionsOf({ recipe, fallback }: ToolDefinition, present: Row[], remembered: Row[]): RowCondition[] {
  const keyOf = ({ condition }: Filter): string => JSON.stringify(condition);
  const all = [recipe, fallback].flatMap(fixedFiltersOf);
  return unique(fixedFiltersOf(recipe).filter(isUnseen), keyOf).map((filter) => {
    const { field, ...test } = filter.condition;
    const same = all.filter((other) => keyOf(other) === keyOf(filter)).reverse();
    const isField = !Object.hasOwn(filter.step.locals ?? {}, field);
    return {
      name: isField ? field : `${test.is} ${test.value}`,
      tests: [test],
      isField,
      isTaught: !isField && isTaughtLocal(field),
      known:
        test.is === 'equal' ? present.map((row) => ({ row, value: test.value })) : remembered.map((row) => ({ row })),
      formerly: Object.fromEntries(same.map(({ step }) => [step.op, step.locals?.[field]])),
    };
  });
}
