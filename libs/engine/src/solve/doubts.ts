import type { JsonObject, Row } from '#recipes';
import { DeadEnd, type Study } from '../probe/study.js';
import { optionId } from '../questions/option-id.js';
import type { QuestionKind } from '../questions/types.js';
import { breachesOf } from '../spec/corrections.js';
import { rowsNotIn, sameRows } from '../values/compare.js';
import { unique } from '../values/text.js';
import { rowsFrom, type RowsStep } from './reading.js';
import { lessonsSeen, type SeenLesson } from './taught/sightings.js';
import type { Evidence } from './types.js';

/** Readings of a page that all fit the sample. */
export interface Doubt {
  kind: QuestionKind;
  /** The same for the same doubt whenever the page is compiled. */
  key: string;
  question: string;
  /** The first is the step as it stands. */
  readings: { id: string; label: string; apply: (step: RowsStep) => RowsStep }[];
  /** Makes a call fail that meets the doubt. Without it, the doubt must be settled now. */
  guard?: (step: RowsStep) => RowsStep;
}

interface Difference {
  input: JsonObject;
  /** By reading. */
  rows: Row[][];
}

function quoted(row: Row | undefined): string {
  return row ? JSON.stringify(row).slice(0, 200) : 'no such row';
}

/** An input for which the readings give different rows: one that the user knows if it will do, or else a whole list. */
function differenceOf(steps: RowsStep[], { seen }: Evidence, lessons: SeenLesson[]): Difference | undefined {
  const [example, ...others] = seen;
  const fields = Object.keys(steps[0]!.fields);
  for (const { input, pages } of [
    ...lessons.filter(({ isNew }) => isNew),
    example!,
    ...others.toSorted((a, b) => Number(b.isComplete) - Number(a.isComplete)),
  ]) {
    const rows = steps.map((step) => rowsFrom(step, pages, input) ?? []);
    if (rows.some((each) => !sameRows(each, rows[0]!, fields))) return { input, rows };
  }
  return undefined;
}

/** The readings that give what the browser showed, wherever it showed a whole list. */
function witnessed(steps: RowsStep[], { seen, shown }: Evidence): RowsStep[] {
  const fields = Object.keys(steps[0]!.fields);
  const agreeing = steps.filter((step) =>
    shown.every(({ input, rows }) => {
      const same = seen.find((each) => each.input === input && each.isComplete);
      return !same || sameRows(rowsFrom(step, same.pages, input) ?? [], rows, fields);
    }),
  );
  return agreeing.length > 0 ? agreeing : steps;
}

/** The readings that go against corrections least. */
function taught(steps: RowsStep[], lessons: SeenLesson[]): RowsStep[] {
  const counts = steps.map(
    (step) =>
      lessons.flatMap((lesson) => {
        const rows = rowsFrom(step, lesson.pages, lesson.input) ?? [];
        return Object.values(breachesOf(lesson, rows, Object.keys(step.fields))).flat();
      }).length,
  );
  return steps.filter((_, at) => counts[at] === Math.min(...counts));
}

/** The step for one of its fields, so that a doubt about another does not stop the reading. */
export function forField(step: RowsStep, field: string): RowsStep {
  const { [field]: own, ...others } = step.fields;
  const tested = Object.entries(others).filter(([name]) => step.where?.some((test) => test.field === name));
  return { ...step, fields: { ...Object.fromEntries(tested), ...(own !== undefined && { [field]: own }) } };
}

/** The one reading of a field whose values another source has too, as far as both lists go. */
async function borneOutElsewhere(
  steps: RowsStep[],
  field: string,
  { seen, elsewhere }: Evidence,
): Promise<RowsStep | undefined> {
  const other = (await elsewhere?.(field)) ?? [];
  const [only, rival] = steps.filter((step) =>
    seen.every(({ input, pages }) => {
      const theirs = other.find((each) => JSON.stringify(each.input) === JSON.stringify(input))?.rows;
      const ours = theirs && rowsFrom(forField(step, field), pages, input);
      if (!theirs || !ours) return !theirs;
      return rowsNotIn(ours, theirs, [field]).length === 0 || rowsNotIn(theirs, ours, [field]).length === 0;
    }),
  );
  return rival ? undefined : only;
}

/** Settles a doubt by the pages at hand, or else asks about a row in which its readings differ. */
export async function settle(
  step: RowsStep,
  doubt: Doubt,
  evidence: Evidence,
  { asker, task }: Study,
): Promise<RowsStep> {
  const all = doubt.readings.map(({ apply }) => apply(step));
  const lessons = lessonsSeen(task, evidence);
  const steps = witnessed(taught(all, lessons), evidence);
  const difference = steps.length > 1 ? differenceOf(steps, evidence, lessons) : undefined;
  if (!difference) return steps[0]!;
  const borneOut = Object.hasOwn(step.fields, doubt.key) && (await borneOutElsewhere(steps, doubt.key, evidence));
  if (borneOut) return borneOut;
  // The page shows which of an answer's members is meant, so the browser can settle that for the call that meets it.
  if (doubt.guard && (!asker || (step.op === 'map' && evidence.isShown))) return doubt.guard(steps[0]!);
  if (!asker) throw new DeadEnd(`nothing shows the answer to this: ${doubt.question}`);

  const { input, rows } = difference;
  const fields = Object.keys(step.fields);
  const offered = unique(
    steps.map((each, at) => ({ step: each, rows: rows[at]!, ...doubt.readings[all.indexOf(each)]! })),
    (reading) => JSON.stringify(reading.rows),
  );
  const options = offered.map(({ id, label, rows: own }, at) => {
    const [row] = rowsNotIn(own, offered[at === 0 ? 1 : 0]!.rows, fields);
    return {
      id: optionId('reading', id),
      label: `${label} (${own.length} rows${row ? `, such as ${quoted(row)}` : ''})`,
      rows: own,
    };
  });
  const answer = await asker.ask({
    key: `reading/${optionId(doubt.key, options.map(({ id }) => id).join())}`,
    kind: doubt.kind,
    text: `The task is: ${task.text} ${doubt.question}`,
    evidence: `Each reading gives the sample. They differ ${Object.keys(input).length > 0 ? `for the input ${JSON.stringify(input)}` : 'in other rows'}.`,
    input,
    options,
    page: evidence.seen.find((each) => each.input === input)?.pages[0],
    // Every reading passes every check, so nothing would show a wrong guess.
    isForCaller: true,
  });
  const chosen = offered[options.findIndex(({ id }) => id === answer)];
  if (!chosen) throw new DeadEnd(`none of its readings is the one that is meant: ${doubt.question}`);
  return chosen.step;
}
