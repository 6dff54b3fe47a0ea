import { Ajv, type ErrorObject, type ValidateFunction } from 'ajv';
import { RE2JS } from 're2js';
import { isObject, type JsonObject, messageOf, type Row, ToolError, withSpelledOutRead } from '#recipes';
import { excerpt } from './failures.js';
import { isIsoDay } from '../values/days.js';

/** A schema's `pattern` runs on callers' and sites' text, so it must take linear time too. */
const linearRegExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  },
  { code: 'linearRegExp' },
);

function compileSchema(name: string, schema: JsonObject, Dialect = Ajv): ValidateFunction {
  // An instance keeps every schema that it has compiled; one each lets an unloaded tool be collected.
  const ajv = new Dialect({
    meta: false,
    validateSchema: false,
    validateFormats: false,
    strict: false,
    strictNumbers: true,
    ownProperties: true,
    code: { regExp: linearRegExp },
  });
  try {
    // With `$async` a check would answer with a promise, which counts as a pass.
    return ajv.compile({ ...schema, $async: false });
  } catch (cause) {
    throw new ToolError('invalid_recipe', `${name}: ${messageOf(cause)}`, { cause });
  }
}

function describe(root: string, errors: ErrorObject[] | null | undefined): string {
  const error = errors?.at(-1);
  if (!error) return `${root} is not valid`;
  const place = root + error.instancePath.replace(/\/(\d+)(?=\/|$)/g, '[$1]').replaceAll('/', '.');
  const { missingProperty, additionalProperty, allowedValues } = error.params as Record<string, unknown>;
  if (typeof missingProperty === 'string') return `${place}.${missingProperty} is required`;
  if (typeof additionalProperty === 'string') return `${place}.${excerpt(additionalProperty, 80)} is not a known field`;
  if (error.keyword === 'minProperties' && place === 'input') return 'input needs more of its optional values';
  if (allowedValues) return `${place} must be one of ${excerpt(JSON.stringify(allowedValues), 400)}`;
  return `${place} ${error.message}`;
}

/** The check gives the fault, if there is one, of a value that it calls `root`. */
export function compileCheck(
  name: string,
  root: string,
  schema: JsonObject,
  Dialect = Ajv,
): (value: unknown) => string | undefined {
  const validate = compileSchema(name, schema, Dialect);
  return (value) => (validate(value) ? undefined : describe(root, validate.errors));
}

export function compileInputCheck(schema: JsonObject, Dialect = Ajv): (input: unknown) => JsonObject {
  const faultOf = compileCheck('inputSchema', 'input', schema, Dialect);
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  const days = properties.flatMap(([name, each]) => (isObject(each) && each.format === 'date' ? name : []));
  return (given = {}) => {
    const input = withSpelledOutRead(schema, given);
    if (!isObject(input)) throw new ToolError('invalid_input', 'input must be an object');
    const fault = faultOf(input);
    if (fault) throw new ToolError('invalid_input', fault);
    const undated = days.find((name) => typeof input[name] === 'string' && !isIsoDay(input[name]));
    if (undated)
      throw new ToolError('invalid_input', `input.${undated} must be a date in ISO form, such as 2031-03-14`);
    return input;
  };
}

/** A tool's output schema: which fields there are, in which order, and of which types. */
export class Output {
  readonly isList: boolean;
  private readonly names: string[];
  private readonly required: string[];
  private readonly validate: ValidateFunction;

  constructor(schema: JsonObject) {
    this.isList = schema.type === 'array';
    const rowSchema = this.isList ? schema.items : schema;
    // `required` is checked by hand, since a caller may ask for only some fields.
    const { required, ...row } = isObject(rowSchema) ? rowSchema : ({} as JsonObject);
    this.names = isObject(row.properties) ? Object.keys(row.properties) : [];
    this.required = Array.isArray(required) ? required.filter((name) => typeof name === 'string') : [];
    this.validate = compileSchema('outputSchema', this.isList ? { ...schema, items: row } : row);
  }

  checkFields(fields: readonly string[]): void {
    if (fields.length === 0) throw new ToolError('invalid_input', 'fields must name at least one field');
    const unknown = this.names.length > 0 ? fields.find((name) => !this.names.includes(name)) : undefined;
    if (unknown === undefined) return;
    const detail = `fields: there is no ${JSON.stringify(excerpt(unknown, 80))}; the fields are ${this.names.join(', ')}`;
    throw new ToolError('invalid_input', detail);
  }

  /** The wanted fields of the rows in the schema's order, checked against it. */
  shape(found: Row[], fields?: readonly string[]): Row[] {
    const isWanted = (name: string): boolean => !fields || fields.includes(name);
    const order = this.names.length > 0 ? this.names.filter(isWanted) : fields;
    const rows = order ? found.map((row) => inOrder(row, order)) : found;

    const missing = this.required.find((name) => isWanted(name) && rows.some((row) => !Object.hasOwn(row, name)));
    if (missing !== undefined) throw mismatch(`a row lacks ${missing}`);
    if (!this.validate(this.isList ? rows : rows[0])) throw mismatch(describe('result', this.validate.errors));
    return rows;
  }
}

function inOrder(row: Row, order: readonly string[]): Row {
  const names = Object.keys(row);
  if (names.length === order.length && names.every((name, index) => name === order[index])) return row;
  return Object.fromEntries(order.filter((name) => Object.hasOwn(row, name)).map((name) => [name, row[name] ?? null]));
}

function mismatch(detail: string): ToolError {
  return new ToolError('recipe_failed', `the result does not fit the tool's output: ${detail}`);
}
