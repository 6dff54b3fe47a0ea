import { messageOf, ToolError } from '../errors.js';
import { compileCss } from '../html/select.js';
import { parsePath } from '../json/path-syntax.js';
import { readerOf } from '../reading/field.js';
import { proposedReaderSchema } from '../schema/reader.js';
import type { Field, ProposedReader } from '../types.js';
import { checkEmbedded, checkFields, checkSyntax } from './check-fields.js';
import { Location } from './location.js';
import { parseShape } from './shape.js';

const MAX_LENGTH = 20_000;
/** These are the session's, not the page's. */
const OFF_PAGE = ['header', 'cookie'] as const;
/** These are learned from the pages. */
const GUARDS = ['required', 'among', 'single', 'rivals'] as const;

/** It can name nothing but places on a page: no address, no request and no template. A fault is `invalid_input`. */
export function parseProposedReader(value: unknown): ProposedReader {
  try {
    const proposed = parseShape(proposedReaderSchema, value, 'it');
    check(proposed, new Location());
    return proposed;
  } catch (cause) {
    if (!(cause instanceof ToolError)) throw cause;
    throw new ToolError('invalid_input', `reader: ${messageOf(cause)}`);
  }
}

function check(proposed: ProposedReader, location: Location): void {
  const { rows, run, embedded, fields = {} } = proposed;
  const isPath = rows?.startsWith('$') ?? false;
  if (JSON.stringify(proposed).length > MAX_LENGTH) location.fail(`it is longer than ${MAX_LENGTH} characters`);
  if (rows === undefined && Object.keys(fields).length === 0) location.fail('give "rows", "fields" or both');
  if (run && (rows === undefined || isPath)) location.at('run').fail('needs "rows" that is a CSS selector');
  if (embedded && !isPath) location.at('embedded').fail('needs "rows" that is a JSONPath');
  checkSyntax(rows, isPath ? parsePath : compileCss, location.at('rows'));
  checkEmbedded(embedded, location.at('embedded'));
  checkMembers(fields, location.at('fields'));
  checkFields(fields, location.at('fields'));
}

function checkMembers(fields: Record<string, Field>, location: Location): void {
  for (const [name, field] of Object.entries(fields)) {
    const reader = readerOf(field);
    const at = location.at(name);
    for (const key of OFF_PAGE) if (key in reader) at.at(key).fail('cannot be proposed: only the page is read');
    for (const key of GUARDS) if (key in reader) at.at(key).fail("is the compiler's to set");
    checkMembers(reader.fields ?? {}, at.at('fields'));
  }
}
