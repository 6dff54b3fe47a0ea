import { ToolError } from '#recipes';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import type { Capture } from '../capture/types.js';
import { taskOf } from '../spec/task.js';
import { findView } from '../solve/view.js';
import { NOBODY } from '../questions/types.js';
import { matchFields } from './choice/match.js';
import { fillField } from './fill.js';
import { Doubts } from './questions.js';
import { listingOfSample, previewOfSample } from './sample-listing.js';
import { parseSentence } from './sentence/sentence.js';

/** Gives the sample the fields that the request names besides, found by their names in the sample's own rows. */
export async function withAddedFields(
  request: BuildRequest,
  capture: Capture,
  context: BuildContext,
): Promise<Capture> {
  // The sample alone says which fields there are, whatever the task calls them.
  if (request.fields === undefined) return capture;
  const task = taskOf(request);
  const sentence = parseSentence(request);
  const added = sentence.fields.filter(({ name }) => !task.fields.includes(name));
  if (added.length === 0) return capture;
  const view = findView(capture.moments, task);
  if (!view) throw new ToolError('build_failed', 'No page shows the sample, so no field can be added by its name.');
  const found = listingOfSample(capture.moments, view);
  if (!found)
    throw new ToolError('build_failed', "The sample's rows are not in a list whose values can be told by their names.");

  const doubts = new Doubts(context.asker ?? NOBODY, task);
  const { listing, placed } = found;
  const { page } = found.screen;
  const { returns } = listing;
  const notes = [...(capture.inferred?.notes ?? [])];
  const shown = { preview: previewOfSample(found, task.fields), kept: [...listing.rows.keys()] };
  for (const match of matchFields(added, listing, sentence, page)) {
    const { values, note } = await fillField(match, page, doubts, shown);
    for (const { row, at } of placed) row[match.wanted.name] = values[at]!;
    notes.push(note);
  }
  return {
    ...capture,
    inferred: { inputs: task.inputs, sample: placed.map(({ row }) => row), returns, filters: [], notes },
  };
}
