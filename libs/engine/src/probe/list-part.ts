import { isObject, type JsonObject, type Recipe, type Step, type ToolDefinition } from '#recipes';

/** A tool that opens each row's own page, without doing so. */
export interface ListPart {
  tool: ToolDefinition;
  /** The fields that it lacks. */
  details: string[];
}

function fieldsIn(steps: readonly Step[]): string[] {
  return steps.flatMap((step) => {
    if (step.op === 'each') return fieldsIn(step.steps);
    return step.op === 'map' || step.op === 'select' ? Object.keys(step.fields) : [];
  });
}

export function opensRows({ steps }: Recipe): boolean {
  return steps.some(({ op }) => op === 'each');
}

/** Undefined for a tool that opens no rows, or whose list gives nothing by itself. */
export function listPartOf(tool: ToolDefinition): ListPart | undefined {
  const { recipe, fallback, outputSchema } = tool;
  const recipes = fallback ? [recipe, fallback] : [recipe];
  const row = outputSchema.items;
  if (!isObject(row) || !recipes.some(opensRows)) return undefined;
  const details = fieldsIn(recipes.flatMap(({ steps }) => steps.filter(({ op }) => op === 'each')));
  const isListed = (name: unknown): boolean => !details.includes(name as string);
  const bare = (whole: Recipe): Recipe => ({ ...whole, steps: whole.steps.filter(({ op }) => op !== 'each') });
  if (!recipes.every((each) => fieldsIn(bare(each).steps).some(isListed))) return undefined;

  const items: JsonObject = { ...row };
  if (isObject(row.properties))
    items.properties = Object.fromEntries(Object.entries(row.properties).filter(([name]) => isListed(name)));
  if (Array.isArray(row.required)) items.required = row.required.filter(isListed);
  const schemas = { outputSchema: { ...outputSchema, items } };
  return { details, tool: { ...tool, ...schemas, recipe: bare(recipe), fallback: fallback && bare(fallback) } };
}
