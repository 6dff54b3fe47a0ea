import { ToolError, type JsonObject, type Row } from '#recipes';
import { examplesOf, fieldsOf, returnsOf } from '../heal/schemas.js';
import type { GoodResult } from '../heal/types.js';
import type { Caller, Outcome } from '../probe/calls.js';
import { gives, hasValuesOf, lessonOf, onlyFields, twinOf } from '../spec/corrections.js';
import { tellingRows } from '../spec/telling-rows.js';
import { sameValue } from '../values/compare.js';
import { isBlank, unique } from '../values/text.js';
import type { CorrectionRequest } from './types.js';
import { optionalOf } from '../spec/inputs.js';
import { wholeInputFor } from './whole-input.js';

/**
 * Rows by which the compiler finds the list again. The tool's own will do, unless the correction disputes a value: its
 * whole column may be the wrong one, so only what a user has said counts then. `now` is the corrected call's outcome.
 */
export async function undisputedSample(request: CorrectionRequest, now: Outcome, call: Caller): Promise<GoodResult> {
  const { tool, built } = request;
  const { input, rows, notRows } = lessonOf(request.correction, true);
  const fields = fieldsOf(tool, [...now.rows, ...rows]);
  const wrong = now.rows.filter((row) => notRows.some((each) => hasValuesOf(row, each)));
  const mended = rows
    .filter((row) => !now.rows.some((each) => gives(each, row) && !wrong.includes(each)))
    .flatMap((row) => {
      const twin = returnsOf(tool) === 'record' ? now.rows[0] : (twinOf(row, wrong) ?? twinOf(row, now.rows));
      return twin ? { twin, row: { ...twin, ...row } } : [];
    });
  const disputed = [...wrong, ...mended.map(({ twin }) => twin)];
  const isDisputed = (row: Row, of: JsonObject): boolean =>
    sameValue(of, input) && (disputed.some((each) => gives(each, row)) || notRows.some((not) => hasValuesOf(row, not)));
  const unfilled = (some: Row[]): string[] => fields.filter((field) => some.every((row) => isBlank(row[field])));

  const [example, sample] = [built?.inputs ?? {}, [built?.sample ?? []].flat()];
  if (sample.length > 0 && !sample.some((row) => isDisputed(row, example))) {
    const today = sameValue(example, input) ? now : await call(example);
    const isCurrent = (row: Row): boolean => today.rows.some((each) => gives(each, onlyFields(row, Object.keys(each))));
    const current = today.error ? sample : sample.filter(isCurrent);
    if (unfilled(current).length === 0) return { input: example, rows: current };
  }

  const right = mended.map(({ row }) => row);
  const changed = fields.filter((field) => mended.some(({ twin, row }) => !sameValue(twin[field], row[field])));
  const gaps = unfilled(right);
  if (changed.length > 0 && !changed.some((field) => gaps.includes(field))) {
    const others = fields.filter((field) => !changed.includes(field));
    const filling = now.rows.filter((row) =>
      gaps.some((field) => row === now.rows.find((each) => !isBlank(each[field]))),
    );
    const all = [...right, ...filling.map((row) => onlyFields(row, others))];
    const whole = unfilled(all).length === 0 && (await wholeInputFor(mended[0]!.twin, input, tool, call));
    if (whole && sameValue(whole, input)) return { input, rows: all };
    if (whole && unfilled(right.slice(0, 1)).length === 0) return { input: whole, rows: right.slice(0, 1) };
  }

  const isWhole = (each: JsonObject): boolean => optionalOf(tool).every((name) => Object.hasOwn(each, name));
  for (const each of unique([...examplesOf(tool), input].filter(isWhole), (one) => JSON.stringify(one))) {
    const outcome = sameValue(each, input) ? now : await call(each);
    const undisputed = outcome.rows.filter((row) => !isDisputed(row, each));
    if (unfilled(undisputed).length === 0) return { input: each, rows: tellingRows(undisputed, fields, true) };
  }
  if (unfilled(rows).length === 0) return { input, rows };
  const names = unfilled(rows).map((field) => `"${field}"`);
  throw new ToolError('build_failed', `No row is known to be right. Give one in "rows" that has ${names.join(', ')}.`);
}
