import { escapeTemplate, readerOf, selectAll, type Place, type Row } from '#recipes';
import { lineage } from '../../page/dom.js';
import { quote } from '../../probe/calls.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import { breachesOf, hasValuesOf, isTaughtLocal, twinOf } from '../../spec/corrections.js';
import type { Task } from '../../spec/task.js';
import { kindOf } from '../../values/kinds.js';
import { asText, isBlank, unique } from '../../values/text.js';
import { settle, type Doubt } from '../doubts.js';
import { shapeOfRows } from '../html/membership.js';
import { placesIn } from '../locate.js';
import { narrowed, passing, texts, type Narrowing } from '../narrowing.js';
import { readAll, UNREADABLE } from '../proposals.js';
import { rowsFrom, type RowsStep } from '../reading.js';
import type { Evidence } from '../types.js';
import { marksOf } from './marks.js';
import type { SeenLesson } from './sightings.js';

/** One rule by which a row is left out. */
interface Rule {
  label: string;
  /** The rows that it leaves out, of all that were seen. */
  out: Place[];
  setsApart: boolean;
  apply: (step: RowsStep) => RowsStep;
}

interface KnownRows {
  /** The sample's and the corrected ones. */
  belonging: Place[];
  /** Of all inputs. */
  seen: Place[];
}

const RULES_OFFERED = 4;

function rowAt(place: Place, { fields }: RowsStep): Row {
  const values = Object.entries(fields).map(([name, field]) => [name, readAll(readerOf(field), [place])[0]] as const);
  return Object.fromEntries(values.map(([name, value]) => [name, value === UNREADABLE ? null : (value ?? null)]));
}

function ruleOf(filter: Narrowing, label: string, setsApart: boolean, places: Place[]): Rule {
  const kept = new Set(passing(filter, places));
  return { label, setsApart, out: places.filter((each) => !kept.has(each)), apply: (step) => narrowed(step, filter) };
}

/** By a value that no other row has. */
function byOwnValue(place: Place, step: RowsStep, places: Place[], own: Place[]): Rule[] {
  const rules = Object.entries(rowAt(place, step))
    .filter(([, value]) => !isBlank(value) && typeof value !== 'object')
    .map(([name, value]) => {
      const reader = readerOf(step.fields[name]!);
      const tests = [{ is: 'different' as const, value: escapeTemplate(asText(value)) }];
      const rule = ruleOf({ name, reader, tests, isField: true }, 'Without this row alone', false, places);
      // A number is likelier to change, and to come up in another row.
      return { ...rule, worth: unique(texts(reader, places)).length * (typeof value === 'string' ? 2 : 1) };
    })
    .filter(({ out }) => out.every((each) => own.includes(each)));
  return rules.sort((a, b) => b.worth - a.worth).slice(0, 1);
}

/** By the list that it stands in, if that lies elsewhere in the page than all rows that belong. */
function byList(place: Place, belonging: Place[], places: Place[], task: Task): Rule[] {
  const lieOf = ({ nodes }: Place): string => lineage(nodes![0]!).slice(1).map(kindOf).join();
  if (!place.nodes || belonging.some((each) => lieOf(each) === lieOf(place))) return [];
  const out = places.filter((each) => lieOf(each) === lieOf(place));
  const kept = places.filter((each) => !out.includes(each));
  if (kept.length === 0) return [];
  const rows = shapeOfRows(kept, unique(places.map(({ page }) => page)), task).rows!;
  if (selectAll(rows, place.page.html).includes(place.nodes[0]!)) return [];
  return [
    { label: 'Without the whole list that it is in', out, setsApart: true, apply: (step) => ({ ...step, rows }) },
  ];
}

/**
 * The rules that would leave out a row which, by a correction, does not belong. What sets it apart decides alone only
 * if it takes no other row from the result that the user has seen.
 */
function doubtAboutUnwanted(
  step: RowsStep,
  lesson: SeenLesson,
  notRow: Row,
  rows: KnownRows,
  task: Task,
): Doubt | undefined {
  const fields = Object.keys(step.fields);
  const result = rowsFrom(step, lesson.pages, lesson.input) ?? [];
  const [unwanted] = breachesOf({ ...lesson, notRows: [notRow] }, result, fields).unwanted;
  // A wrong value is no reason to drop its row, and a row that has lost its mark belongs again.
  const hasLapsed = twinOf(notRow, lesson.rows) !== undefined || Object.keys(step.locals ?? {}).some(isTaughtLocal);
  if (!unwanted || (!lesson.isNew && hasLapsed)) return undefined;

  const idOf = ({ nodes, json }: Place): unknown => nodes?.[0] ?? json;
  const listed = placesIn(step, lesson.pages);
  const place = listed.find((each) => hasValuesOf(rowAt(each, step), unwanted));
  if (!place || rows.belonging.some((each) => idOf(each) === idOf(place))) return undefined;
  const places = unique([...listed, ...rows.seen], idOf);
  const copies = places.filter((each) => hasValuesOf(rowAt(each, step), unwanted));
  const isNamed = (each: Place): boolean =>
    breachesOf(lesson, [rowAt(each, step)], fields).unwanted.length > 0 || !listed.includes(each);

  const all = [
    ...marksOf(place, rows.belonging, places).map((mark) =>
      ruleOf(mark, `Without the rows ${mark.told}`, mark.setsApart, places),
    ),
    ...byList(place, rows.belonging, places, task),
  ];
  const apart = all.filter(({ setsApart }) => setsApart);
  const shared = all.filter(({ out }) => lesson.isNew && out.some((each) => !copies.includes(each)));
  const likely = apart.length > 0 ? apart : shared.sort((a, b) => b.out.length - a.out.length);
  const ranks = new Map(places.map((each, at) => [each, at]));
  const offered = unique(likely, ({ out }) => out.map((each) => ranks.get(each)).join()).slice(0, RULES_OFFERED);
  const isEvident = apart.some(({ out }) => !lesson.isNew || out.every(isNamed));
  const rules = isEvident ? offered : [...byOwnValue(place, step, places, copies), ...offered];
  if (rules.length === 0) return undefined;
  return {
    kind: 'qualifier',
    key: 'corrected',
    question: `The row ${quote(unwanted)} does not belong. Which others go with it?`,
    readings: rules.map(({ label, apply }) => ({ id: `${label} ${JSON.stringify(unwanted)}`, label, apply })),
  };
}

/** The step without the rows that corrections rule out. It is given up if it still goes against the new one. */
export async function heldToLessons(
  given: RowsStep,
  lessons: SeenLesson[],
  rows: KnownRows,
  evidence: Evidence,
  study: Study,
): Promise<RowsStep> {
  let step = given;
  for (const lesson of study.returns === 'list' ? lessons : []) {
    for (const notRow of lesson.notRows) {
      const doubt = doubtAboutUnwanted(step, lesson, notRow, rows, study.task);
      if (doubt) step = await settle(step, doubt, evidence, study);
    }
  }
  const lesson = lessons.find(({ isNew }) => isNew);
  const result = lesson && rowsFrom(step, lesson.pages, lesson.input);
  if (!result) return step;
  const { missing, unwanted } = breachesOf(lesson, result, Object.keys(step.fields));
  const about = `for ${quote(lesson.input)},`;
  if (missing[0] && lesson.isComplete) throw new DeadEnd(`${about} the list has no row ${quote(missing[0])}`);
  if (unwanted[0]) throw new DeadEnd(`${about} nothing tells ${quote(unwanted[0])} from the rows that belong`);
  return step;
}
