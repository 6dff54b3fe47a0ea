import { compileRows, type Field, type JsonObject, type MapStep, type Page, type Row, type SelectStep } from '#recipes';

export type RowsStep = MapStep | SelectStep;

/** The step without its demands, for looking at what it would read. */
function lenient(step: RowsStep): RowsStep {
  const optional = (field: Field): Field => (typeof field === 'string' ? field : { ...field, required: undefined });
  return {
    ...step,
    total: undefined,
    fields: Object.fromEntries(Object.entries(step.fields).map(([name, field]) => [name, optional(field)])),
  };
}

/** What a step reads from pages that are already at hand; undefined if it cannot read them. */
export function rowsFrom(step: RowsStep, pages: Page[], input: JsonObject): Row[] | undefined {
  try {
    const collector = compileRows(lenient(step))({ site: '', input, session: {}, loop: {}, vars: {} });
    for (const page of pages) collector.add(page);
    return collector.rows.map(({ fields }) => fields);
  } catch {
    return undefined;
  }
}
