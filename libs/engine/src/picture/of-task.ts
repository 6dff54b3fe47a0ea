import type { Row } from '#recipes';
import { replayThen } from '../capture/replay.js';
import { Clues } from '../explore/clues.js';
import { withExplorer, type ExploreSetup } from '../explore/explore.js';
import type { Bounds } from '../explore/explorer.js';
import { recordedActions } from '../explore/recorded-actions.js';
import { SampleGoal } from '../explore/sample-goal.js';
import { searchFor } from '../infer/infer.js';
import { parseSentence } from '../infer/sentence/sentence.js';
import type { Access } from '../net/types.js';
import { outlineOf } from '../spec/task.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { isBlank } from '../values/text.js';
import { takePicture } from './take.js';
import type { Picture } from './types.js';

/** Somebody waits for the picture, and can name a nearer address. */
const BOUNDS: Bounds = { moves: 12, looks: 20, ms: 20_000 };

/** A row that the picture should show. */
export interface Sought {
  row: Row;
  returns?: 'list' | 'record';
}

function searchForRow(
  request: BuildRequest,
  { row, returns }: Sought,
  context: BuildContext,
  access: Access,
): ExploreSetup {
  const filled = Object.fromEntries(Object.entries(row).filter(([, value]) => !isBlank(value)));
  const clues = new Clues({ ...outlineOf(request), sample: [filled], fields: Object.keys(filled), returns });
  const report = (line: string): void => context.report(line);
  return { clues, goal: new SampleGoal(clues), engine: context.engine, access, report, bounds: BOUNDS };
}

/**
 * Pictures the page that a build would read, reached as a build reaches it: by its recording, or else by exploring
 * behind the write guard. Without a task, inputs or a row to seek, it is the start page.
 */
export function pictureOfTask(
  request: BuildRequest,
  context: BuildContext,
  access: Access,
  sought?: Sought,
): Promise<Picture> {
  if (request.recording !== undefined && !request.isFromApp) {
    const actions = recordedActions(request.recording, outlineOf(request));
    return replayThen(
      actions,
      context.engine,
      access,
      () => undefined,
      false,
      (tab) => takePicture(tab, sought?.row),
    );
  }
  const setup = sought
    ? searchForRow(request, sought, context, access)
    : searchFor(request, parseSentence(request), context, access, BOUNDS);
  return withExplorer(setup, async (explorer) => {
    if (sought || request.task.trim() !== '' || setup.clues.inputs.length > 0) await explorer.search();
    return takePicture(await explorer.tabAt(explorer.best ?? explorer.stops[0]!), sought?.row);
  });
}
