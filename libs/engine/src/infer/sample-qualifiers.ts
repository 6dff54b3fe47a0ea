import { ToolError } from '#recipes';
import type { BuildRequest } from '../spec/types.js';
import type { Capture, Inferred, Moment } from '../capture/types.js';
import { taskOf, type Task } from '../spec/task.js';
import type { Asker } from '../questions/types.js';
import { findView } from '../solve/view.js';
import { piecesOf } from '../explore/addresses.js';
import { Clues } from '../explore/clues.js';
import type { Screen } from '../page/screen.js';
import type { Stop } from '../explore/types.js';
import { choicesIn, holdsFor, keptBy, testedBy, witnessOf, type Condition } from './choice/conditions.js';
import { openQualifiers } from './choice/qualifiers.js';
import { requestWith } from './inferred.js';
import { rowsAt } from './preview.js';
import { Doubts, filterNote } from './questions.js';
import { listingOfSample, previewOfSample, type SampleListing } from './sample-listing.js';
import { parseSentence } from './sentence/sentence.js';

/** What was picked on the way or stands in the last requests' queries. The site was told of it. */
function wordsSent(moments: Moment[], clues: Clues): string[] {
  const picked = moments.flatMap(({ action, control }) => {
    if (action.op === 'choose' || action.op === 'fill') return action.value;
    return control?.type === 'checkbox' ? (control.name ?? '') : (clues.qualifierIn(control?.text ?? '') ?? []);
  });
  const { url, exchanges } = moments.at(-1)!;
  const pieces = [url, ...exchanges.map((each) => each.url)].flatMap(piecesOf);
  return [...picked, ...pieces.filter((piece) => piece.includes('='))];
}

/** The whole way to the sample as one move. */
function stopAt(screen: Screen, moments: Moment[], clues: Clues): Stop {
  const marks = wordsSent(moments, clues).map((name) => ({ kind: 'word' as const, name }));
  const move = { key: '', about: '', gestures: [], promise: 0, marks };
  const finding = { scent: 1, isWhole: true, hasAllRows: true, rowCount: 0 };
  return { move, moments, url: moments.at(-1)!.url, depth: 0, screen, marks, finding };
}

/** The sample with the values that the conditions test, by which the compiler finds their columns. */
function withFilters(found: SampleListing, conditions: Condition[], task: Task): Pick<Inferred, 'sample' | 'filters'> {
  const places = found.placed.map(({ at }) => at);
  const witnesses = conditions.flatMap((condition) => witnessOf(condition, places));
  const preview = previewOfSample(found, task.fields);
  if (witnesses.length > 0 && Object.keys(preview).length < task.fields.length)
    throw new ToolError('build_failed', 'The rows that the task leaves out could not be read, so no filter was found.');
  const sample = [...found.placed.map(({ row }) => row), ...rowsAt(preview, witnesses)];
  const filters = conditions.map((condition, at) => {
    const { column, is, value } = condition;
    const field = `${column.names[0]?.text ?? 'column'} (filter ${at + 1})`;
    const tested = testedBy(condition);
    for (const [row, place] of [...places, ...witnesses].entries()) sample[row]![field] = tested[place]!;
    return { field, is, value };
  });
  return { sample, filters };
}

/**
 * A sample shows some of the rows, and not which others are meant. A part of the task that nothing on the way applied
 * becomes a filter where one column plainly holds it and the sample agrees. It is a question where it speaks of a column
 * by which rows would be dropped, or leaves rows out by its very form. Other words only describe the list.
 */
export async function withSampleQualifiers(request: BuildRequest, capture: Capture, asker: Asker): Promise<Capture> {
  const task = taskOf(requestWith(request, capture.inferred));
  const view = task.returns === 'record' ? undefined : findView(capture.moments, task);
  const found = view?.layout.returns === 'list' && listingOfSample(capture.moments, view);
  if (!found) return capture;
  const { screen, listing, placed } = found;
  const clues = new Clues(task);
  const stop = stopAt(screen, capture.moments.slice(0, view.at + 1), clues);
  const sentence = parseSentence({ task: task.text, fields: task.fields });
  const fitsSample = (condition: Condition): boolean => placed.every(({ at }) => holdsFor(condition, at));

  const conditions: Condition[] = [];
  const notes = [...(capture.inferred?.notes ?? [])];
  let kept = [...listing.rows.keys()];
  const dropsRows = (condition: Condition): boolean => keptBy(condition, kept).length < kept.length;
  for (const { text, proposed, isPlain, isExplicit } of openQualifiers(stop, { listing, kept }, sentence, clues)) {
    const fitting = proposed.filter(fitsSample);
    let condition = isPlain ? fitting[0] : undefined;
    if (!condition && (isExplicit || fitting.some(dropsRows))) {
      const options = [...fitting, ...choicesIn({ listing, kept }).filter(fitsSample)];
      condition = await new Doubts(asker, task).qualifier(text, options, previewOfSample(found, task.fields), kept);
      if (!condition) notes.push(`"${text}" is taken to hold for all the rows shown, as answered.`);
    }
    if (!condition) continue;
    conditions.push(condition);
    notes.push(filterNote(text, condition));
    kept = keptBy(condition, kept);
  }
  if (notes.length === 0) return capture;
  const filtering = conditions.length > 0 ? withFilters(found, conditions, task) : { sample: task.sample, filters: [] };
  return { ...capture, inferred: { inputs: task.inputs, returns: 'list', notes, ...filtering } };
}
