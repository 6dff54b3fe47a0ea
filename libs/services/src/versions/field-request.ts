import { type BuildRequest, FIELD_TYPES, type FieldType } from '#engine/spec/types';
import { hasUnseenFilter } from '#engine/heal/fixed-filters';
import type { Row, ToolDefinition } from '#recipes';
import { ServiceError } from '../errors.js';
import type { Build } from './ancestry.js';
import { fieldsOf } from '../domain/version-shape.js';
import { optionalOf } from '#engine/spec/inputs';

export interface NewField {
  name: string;
  type: FieldType;
  /** Where to start, if not where the build did. */
  url?: string;
  /** A few rows of the first example's result, each with the new field. */
  sample?: Row[];
  /** Builds again although the recipe was edited. */
  force?: boolean;
}

/**
 * A build of the same tool with one more field. `rows` are what its first example returns today: they show the
 * compiler the fields that it has, and the new one is found by its name unless they have it too.
 */
export function requestWithField(
  tool: ToolDefinition,
  build: Build | undefined,
  rows: Row[],
  field: NewField,
): BuildRequest {
  // A corrected tool is read as it was, filters and all, so what it was taught outlasts the rows that taught it.
  const { corrections, recipe, fallback } = tool;
  const former = corrections && [recipe, ...(fallback ? [fallback] : [])];
  if (!former && hasUnseenFilter(tool)) {
    const detail =
      'The tool keeps only some rows of its page, and a rebuild from those rows would return all. Build it again from its task, with the new field.';
    throw new ServiceError('conflict', detail);
  }
  const earlier = build?.request ?? { url: `${tool.site}/`, task: tool.summary };
  const isStale = build?.isOutdated || field.url !== undefined;
  const types = Object.entries(fieldsOf(tool)).map(([name, [type]]): [string, FieldType] => [
    name,
    FIELD_TYPES.find((each) => each === type) ?? (type === 'integer' ? 'number' : 'string'),
  ]);
  // A field that is empty in all of these rows cannot be read by example.
  const isShown = (name: string): boolean => rows.some((row) => (row[name] ?? '') !== '');
  const sample = rows.map((row) => Object.fromEntries(Object.entries(row).filter(([name]) => isShown(name))));
  return {
    ...earlier,
    ...(isStale && { recording: undefined, traffic: undefined }),
    corrections,
    former,
    url: field.url ?? earlier.url,
    inputs: tool.examples[0] ?? {},
    optional: optionalOf(tool).filter((name) => Object.hasOwn(tool.examples[0] ?? {}, name)),
    sample: tool.outputSchema.type === 'array' ? sample : sample[0],
    fields: Object.fromEntries([...types, [field.name, field.type]]),
  };
}
