import type { Condition, Place, Reader } from '#recipes';
import type { RowTest } from '../capture/types.js';
import { DeadEnd } from '../probe/study.js';
import { compileTests } from '../spec/conditions.js';
import type { Task } from '../spec/task.js';
import { asText, cheapest, unique } from '../values/text.js';
import { fittingReaders, readAll, UNREADABLE } from './proposals.js';
import { Columns } from './columns.js';
import { briefly } from './fields.js';
import type { RowsStep } from './reading.js';
import type { Sighting } from './types.js';

/** A value of each row, and the test that it must pass. */
export interface Narrowing {
  name: string;
  reader: Reader;
  tests: RowTest[];
  /** The value is the result's field of that name. */
  isField?: boolean;
}

export function narrowed(step: RowsStep, { name, reader, tests, isField }: Narrowing): RowsStep {
  if (isField && Object.hasOwn(step.fields, name))
    return { ...step, where: [...(step.where ?? []), ...tests.map((test) => ({ field: name, ...test }))] };
  let local = name;
  while (Object.hasOwn({ ...step.fields, ...step.locals }, local)) local += '_';
  const where = tests.map((test) => ({ field: local, ...test }));
  return { ...step, locals: { ...step.locals, [local]: briefly(reader) }, where: [...(step.where ?? []), ...where] };
}

/** A local goes with the last test of it. */
export function withoutTests(step: RowsStep, isDropped: (test: Condition) => boolean): RowsStep {
  const { where: tests = [], locals: all = {}, ...rest } = step;
  const where = tests.filter((test) => !isDropped(test));
  const isTested = (by: Condition[], name: string): boolean => by.some(({ field }) => field === name);
  const locals = Object.entries(all).filter(([name]) => isTested(where, name) || !isTested(tests, name));
  return {
    ...rest,
    ...(locals.length > 0 && { locals: Object.fromEntries(locals) }),
    ...(where.length > 0 && { where }),
  };
}

export function passing({ reader, tests }: Omit<Narrowing, 'name'>, places: Place[]): Place[] {
  const [values, passes] = [readAll(reader, places), compileTests(tests)];
  return places.filter((_, at) => values[at] !== UNREADABLE && passes(values[at]));
}

export function texts(reader: Reader, places: Place[]): string[] {
  return readAll(reader, places).flatMap((value) =>
    typeof value === 'string' || typeof value === 'number' ? asText(value) : [],
  );
}

/** For an input that the site is not sent: the value of each row, or of its section's heading, that the input picks by. */
export function filterByInput(
  input: string,
  task: Task,
  sightings: Sighting[],
  places: Place[],
): Narrowing & { values: string[] } {
  const known = sightings.map(({ place }) => ({ place, value: task.inputs[input] }));
  const ranked = new Columns(known, places).of(fittingReaders(input, known, true)).map((choice) => {
    const values = unique(texts(choice.reader, places));
    // A selector that misses some headings would hand their rows to the section before.
    return {
      reader: choice.reader,
      values,
      cost: choice.cost + 6 * (choice.faults.misread > 0 ? 1 : 0) - 3 * Math.log(values.length),
    };
  });
  const [best] = cheapest(ranked.filter(({ values }) => values.length > 1));
  if (!best) {
    throw new DeadEnd(
      `the input "${input}" (${JSON.stringify(task.inputs[input])}) is in no request, and picks no rows on the page`,
    );
  }
  return {
    name: `${input}_shown`,
    reader: best.reader,
    tests: [{ is: 'equal', value: `{{input.${input}}}` }],
    values: best.values,
  };
}

/** For a text that the user typed and the page searches for by itself. Validation shows whether it searches this way. */
export function filterBySearch(input: string, task: Task, fields: string[]): Condition | undefined {
  const typed = asText(task.inputs[input]).toLowerCase();
  const field = fields.find((name) => task.sample.every((row) => asText(row[name]).toLowerCase().includes(typed)));
  return field === undefined ? undefined : { field, is: 'containing', value: `{{input.${input}}}`, ignoreCase: true };
}
