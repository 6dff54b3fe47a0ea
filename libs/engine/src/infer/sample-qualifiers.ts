import type { FixedFilter } from '../capture/types.js';
import type { BuildRequest, Draft } from '../spec/types.js';
import type { Capture, Moment } from '../capture/types.js';
import { taskOf } from '../spec/task.js';
import { sameText, unique } from '../values/text.js';
import { findView } from '../solve/view.js';
import { piecesOf } from '../explore/addresses.js';
import { Clues } from '../explore/clues.js';
import type { Screen } from '../page/screen.js';
import type { Stop } from '../explore/types.js';
import { openQualifiers, type Condition } from './choice/qualifiers.js';
import { requestWith } from './inferred.js';
import { filterNote } from './questions.js';
import { listingOfSample } from './sample-listing.js';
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

/**
 * A sample shows some of the rows, and not which others are meant. A word of the task that nothing on the way applied
 * becomes a filter where one column plainly holds it and the sample agrees. The others are named, so that the build says so.
 */
export function withSampleQualifiers(request: BuildRequest, capture: Capture): Capture {
  const task = taskOf(requestWith(request, capture.inferred));
  const view = task.returns === 'record' ? undefined : findView(capture.moments, task);
  const found = view?.layout.returns === 'list' && listingOfSample(capture.moments, view);
  if (!found) return capture;
  const { screen, listing, placed } = found;
  const clues = new Clues(task);
  const stop = stopAt(screen, capture.moments.slice(0, view.at + 1), clues);
  const sentence = parseSentence({ task: task.text, fields: task.fields });
  const fitsSample = ({ column, is, value }: Condition): boolean =>
    placed.length === task.sample.length &&
    placed.every(({ at }) => column.texts[at] !== '' && sameText(column.texts[at]!, value) === (is === 'equal'));

  const filters: FixedFilter[] = [];
  const notes = [...(capture.inferred?.notes ?? [])];
  const unapplied: string[] = [];
  for (const { text, condition } of openQualifiers(
    stop,
    { listing, kept: [...listing.rows.keys()] },
    sentence,
    clues,
  )) {
    if (!condition || !fitsSample(condition)) {
      unapplied.push(text);
      continue;
    }
    const { column, is, value } = condition;
    const field = `${column.names[0]?.text ?? 'column'} (filter ${filters.length + 1})`;
    filters.push({ field, is, value });
    notes.push(filterNote(text, condition));
    for (const { row, at } of placed) row[field] = column.texts[at]!;
  }
  const sample = placed.map(({ row }) => row);
  return {
    ...capture,
    ...(filters.length > 0 && { inferred: { inputs: task.inputs, sample, returns: 'list', filters, notes } }),
    ...(unapplied.length > 0 && { unapplied: unique(unapplied) }),
  };
}

export function caveatAbout(unapplied: string[]): string {
  const parts = unapplied.map((text) => `"${text}"`).join(' or ');
  return `Nothing was seen to narrow the rows to ${parts}, so others may be among them.`;
}

/** A caller sees no report, so the tool's summary says it too. */
export function withCaveat(draft: Draft, unapplied: string[] | undefined): Draft {
  if (!unapplied) return draft;
  const candidates = draft.candidates.map((tool) => ({
    ...tool,
    summary: `${tool.summary} ${caveatAbout(unapplied)}`,
  }));
  return { ...draft, candidates, unapplied };
}
