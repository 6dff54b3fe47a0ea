import { selectAll, ToolError } from '#recipes';
import { endingAt } from '../capture/exports.js';
import { pageOf } from '../capture/pages.js';
import type { Capture } from '../capture/types.js';
import { Clues } from '../explore/clues.js';
import { explore, fetcherFor } from '../explore/explore.js';
import type { Fetcher } from '../explore/explorer.js';
import { ExportFinder } from '../explore/exports.js';
import { inputsNamedIn } from '../infer/sentence/input-names.js';
import { parseSentence } from '../infer/sentence/sentence.js';
import { exportsOn, mayBeExport } from '../page/exports.js';
import { examine } from '../explore/findings.js';
import { rootsOf } from '../page/dom.js';
import { hasWholeSample } from '../solve/locate.js';
import type { Layout, Sighting } from '../solve/types.js';
import { findView } from '../solve/view.js';
import type { Access } from '../runtime/types.js';
import { exportAskedFor } from '../spec/exports.js';
import { outlineOf, type Task } from '../spec/task.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';

const BOUNDS = { moves: 12, looks: 20, ms: 30_000 };

function finderFor(task: Task, { engine }: BuildContext, access: Access): [ExportFinder, Fetcher] {
  const clues = new Clues(task);
  return [new ExportFinder(clues), fetcherFor(engine, access, clues)];
}

/** Rows that the browser shows are proved against it, so they come first, also with fields from their own pages. */
function mayLeadToRest(shown: Layout | undefined, task: Task): boolean {
  const hasLink = ({ place }: Sighting): boolean =>
    rootsOf(place).some((root) => root.name === 'a' || selectAll('a[href]', root).length > 0);
  return shown !== undefined && (hasWholeSample(shown, task) || shown.sightings.some(hasLink));
}

/** A way that the user has shown, led on to an export: one that it ends with, or one that its last page offers. */
export async function withExport(
  capture: Capture,
  task: Task,
  context: BuildContext,
  access: Access,
): Promise<Capture> {
  const { moments } = capture;
  const last = moments.at(-1)!;
  if (last.html === '') return capture;
  const [finder, fetch] = finderFor(task, context, access);
  // The browser saves a file, or shows a feed as its source text, and neither is a page to read.
  const opened = last.exchanges.findLast(({ kind, method }) => kind === 'document' && method === 'GET');
  const isPage = !opened || (/html/.test(opened.responseHeaders['content-type'] ?? 'html') && !pageOf(opened).format);
  const own = isPage ? undefined : await finder.at(opened.url, fetch);
  if (own) return endingAt(own, { ...capture, moments: opened!.url === last.url ? moments.slice(0, -1) : moments });

  const page = pageOf(last);
  if (!exportAskedFor(task) && (task.sample.length === 0 || exportsOn(page, []).length === 0)) return capture;
  const shown = task.sample.length > 0 ? findView(moments, task)?.layout : undefined;
  if (!exportAskedFor(task) && (mayLeadToRest(shown, task) || examine(last, task).isWhole)) return capture;
  const offered = await finder.on(page, fetch, shown);
  return offered ? endingAt(offered, capture) : capture;
}

/** For a task without a sample that starts at an export, or names one. Its inputs must have examples. */
export async function captureNamedExport(
  request: BuildRequest,
  context: BuildContext,
  access: Access,
): Promise<Capture | undefined> {
  const task = outlineOf(request);
  const isStart = mayBeExport(new URL(task.url));
  if (!isStart && !exportAskedFor(task)) return undefined;
  if (request.inputs === undefined && inputsNamedIn(parseSentence(request)).length > 0) return undefined;
  if (!exportAskedFor(task)) {
    const [finder, fetch] = finderFor(task, context, access);
    const start = await finder.at(task.url, fetch);
    return start && endingAt(start);
  }
  return explore(task, context.engine, access, (line) => context.report(line), BOUNDS).catch((error: unknown) => {
    if (error instanceof ToolError && error.code === 'build_failed') return undefined;
    throw error;
  });
}
