import { parseTemplate, type Placeholder } from '../templates/template.js';
import type { Json } from '../types.js';
import { isContainer } from '../values.js';
import type { Location } from './location.js';

/** The names that placeholders may use at one step. */
export interface Names {
  /** Undefined for a recipe outside a tool, which may use any. */
  input?: ReadonlySet<string>;
  vars: Set<string>;
  loop?: string;
  row?: ReadonlySet<string>;
}

/** Checks every string in a value as a template, and with `compile` for the place where it stands. */
export function checkTemplates(
  value: Json | undefined,
  names: Names,
  location: Location,
  compile?: (template: string) => unknown,
): void {
  if (isContainer(value)) {
    for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      checkTemplates(member, names, location.at(key), compile);
    }
  } else if (typeof value === 'string') {
    for (const part of location.attempt(() => parseTemplate(value))) {
      for (const each of typeof part === 'string' ? [] : [part, ...part.changes]) {
        const problem = typeof each === 'object' && problemWith(each, names);
        if (problem) location.fail(problem);
      }
    }
    location.attempt(() => compile?.(value));
  }
}

function problemWith({ root, name, label }: Placeholder, names: Names): string | undefined {
  const isIn = (known: ReadonlySet<string>): boolean => known.has(name) || known.has(name.split('.')[0] ?? '');
  switch (root) {
    case 'input':
      return !names.input || isIn(names.input) ? undefined : `${label} is not in inputSchema`;
    case 'vars':
      return isIn(names.vars) ? undefined : `${label} is not saved by an earlier step`;
    case 'loop':
      return names.loop && isIn(new Set([names.loop])) ? undefined : `${label} is not this step's paginate.var`;
    case 'row':
      if (!names.row) return `${label} can only be used inside "each"`;
      return isIn(names.row) ? undefined : `${label} is not a field or local of the rows`;
    default:
      return undefined;
  }
}
