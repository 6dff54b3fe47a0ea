import { ToolError } from '../errors.js';
import { compileLacking, compileText } from '../templates/render.js';
import type { Render } from '../templates/template.js';
import type { Condition, Json } from '../types.js';
import { collapse, isContainer, numberIn, show } from '../values.js';

type Value = Json | undefined;

const ISO_DATE = /^\d{4}-\d\d/;

/** A test of a field's value. A list passes if one of its items does. All pass a test for an input that is left out. */
export function compileCondition(condition: Condition): Render<(value: Value) => boolean> {
  const { is, ignoreCase } = condition;
  const render = compileText(condition.value ?? '');
  const isLacking = compileLacking(condition.value ?? '');
  const normalize = (text: string): string => (ignoreCase ? collapse(text).toLowerCase() : collapse(text));
  const textOf = (value: Value): string => normalize(isContainer(value) ? JSON.stringify(value) : String(value ?? ''));

  return (scope) => {
    if (isLacking(scope)) return () => true;
    const wanted = normalize(render(scope));
    const wantedNumber = numberIn(wanted);
    const isEqual = (value: Value): boolean =>
      typeof value === 'number' ? value === wantedNumber : textOf(value) === wanted;

    /** Below, at or above zero; NaN, which fails both bounds, for an empty value. */
    const compare = (value: Value): number => {
      if (value === undefined || value === null) return NaN;
      const text = textOf(value);
      const number = typeof value === 'number' ? value : numberIn(text);
      if (number !== undefined && wantedNumber !== undefined) return number - wantedNumber;
      if (ISO_DATE.test(text) && ISO_DATE.test(wanted)) {
        // A bound that is a day covers every time on that day.
        const start = text.slice(0, wanted.length);
        return start === wanted ? 0 : start < wanted ? -1 : 1;
      }
      const isValueComparable = number !== undefined || ISO_DATE.test(text);
      throw new ToolError(
        isValueComparable ? 'invalid_input' : 'recipe_failed',
        `cannot compare ${show(value)} in ${show(condition.field)} with ${show(wanted)}: both must be numbers or ISO dates`,
      );
    };

    const tests: Record<Condition['is'], (value: Value) => boolean> = {
      equal: isEqual,
      different: isEqual,
      containing: (value) => textOf(value).includes(wanted),
      at_least: (value) => compare(value) >= 0,
      at_most: (value) => compare(value) <= 0,
      filled: (value) => textOf(value) !== '',
    };
    const test = tests[is];
    return (value) => (Array.isArray(value) ? value.some(test) : test(value)) !== (is === 'different');
  };
}
