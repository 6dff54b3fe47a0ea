import { type ChainStep, outputFields, type Tool } from '#client';

export const IF_NONE_NAMES: Record<NonNullable<ChainStep['ifNone']>, string> = {
  keep: 'Keep the row, with these fields empty',
  drop: 'Leave the row out',
  fail: 'Fail the call',
};

export function fieldsBefore(steps: ChainStep[], at: number): string[] {
  return steps.slice(0, at).flatMap(({ fields = {} }) => Object.keys(fields));
}

/** `fields`, of the tool, under names that no earlier step has. One that the step has named already keeps its name. */
export function named(fields: string[], step: ChainStep, taken: string[]): Record<string, string> {
  const present = new Map(Object.entries(step.fields ?? {}).map(([name, field]) => [field, name]));
  const nameOf = (field: string): string =>
    present.get(field) ?? (taken.includes(field) ? `${step.tool.replace(/^[^_]*_[^_]*_/, '')}_${field}` : field);
  return Object.fromEntries(fields.map((field) => [nameOf(field), field]));
}

/** A step that adds all of the tool's fields. The first passes the chain's inputs on. */
export function stepOf(tool: Tool, taken: string[], isFirst: boolean): ChainStep {
  const inputs = isFirst ? Object.keys(tool.inputSchema.properties ?? {}) : [];
  const step = { tool: tool.name, input: Object.fromEntries(inputs.map((name) => [name, `{{input.${name}}}`])) };
  return { ...step, fields: named(outputFields(tool), step, taken) };
}
