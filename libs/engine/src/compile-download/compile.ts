import { FILE_RESULT, type JsonObject, type Recipe, type ToolDefinition, ToolError } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { bindInputs } from '../compile/inputs/bind.js';
import { callerOf } from '../probe/calls.js';
import { Prober } from '../probe/prober.js';
import type { Study } from '../probe/study.js';
import { accessFor } from '../spec/access.js';
import { defineTool } from '../spec/definition.js';
import { summaryOf } from '../spec/summary.js';
import type { Task } from '../spec/task.js';
import type { BuildContext } from '../spec/types.js';
import { asText, unique } from '../values/text.js';
import { planProbes } from '../compile/inputs/probes.js';
import { mayBeByChance } from './links.js';
import { type Way, Ways } from './recipes.js';
import { trialsOf } from './trials.js';
import type { DownloadCapture, DownloadDraft } from './types.js';

function toolOf(task: Task, recipe: Recipe, origins: string[]): ToolDefinition {
  const tool = defineTool(task, 'record', recipe, undefined, []);
  const takes = Object.entries(task.inputs).map(([name, example]) => `${name} (such as ${asText(example)})`);
  const summary = summaryOf(
    task,
    takes,
    'Returns a file: its name, mediaType, size and sha256, and the url of its bytes',
  );
  return { ...tool, summary, outputSchema: FILE_RESULT, origins: unique([...tool.origins, ...origins]) };
}

/** What a tool gives for each input: a file's name and digest, or nothing. */
async function filesOf(
  tool: ToolDefinition,
  inputs: JsonObject[],
  context: BuildContext,
): Promise<(string | undefined)[]> {
  const call = callerOf({ ...tool, examples: [] }, context);
  const files = [];
  for (const input of inputs) {
    const [row] = (await call(input)).rows;
    files.push(row && `${asText(row.name)} ${asText(row.sha256)}`);
  }
  return files;
}

export async function compileDownload(
  task: Task,
  capture: DownloadCapture,
  context: BuildContext,
): Promise<DownloadDraft> {
  const { moments, request, file } = capture;
  const prober = new Prober(context, accessFor(task, context), await context.sessions?.current());
  // The file's request shows how the inputs are sent, also where no tab has made it.
  const asked = request && !moments.at(-1)!.exchanges.some(({ url }) => url === request.url) ? [request] : [];
  const whole = moments.with(-1, { ...moments.at(-1)!, exchanges: [...moments.at(-1)!.exchanges, ...asked] });
  const bindings = bindInputs(task, whole, prober.session);
  // A name may have folders in it, though the example's has none.
  for (const binding of bindings) binding.keepsSlashes ||= binding.sent.endsWith(file.name);
  const study: Study = {
    task,
    returns: 'record',
    moments,
    approach: moments,
    bindings,
    evidence: [],
    probes: planProbes(task, bindings, [], 0, []),
    prober,
    rendered: moments.map(pageOf),
    report: (line) => context.report(line),
  };
  const ways = new Ways(capture, study);
  const names = Object.keys(task.inputs);
  const isWhole = ({ carries }: Way): boolean => names.every((name) => carries.includes(name));
  const all = [ways.direct(), ways.linked(), ways.inBrowser()];
  const [direct, linked, inBrowser] = all.map((some) => some.filter(isWhole)) as [Way[], Way[], Way[]];
  const sure = (some: Way[]): Way[] => some.filter(({ isDoubtful }) => !isDoubtful || names.length === 0);
  const define = ({ recipe }: Way): ToolDefinition => toolOf(task, recipe, file.origins);
  const trials = trialsOf(study, request?.url);

  // A constant in the file's address is no record's own if the page's links lead to the same files for other inputs.
  const [shortcut] = direct;
  const [witness] = sure(linked);
  let isProved = false;
  // The example's neighbours may share a coincidence, so they prove nothing of one.
  const isByChance = request !== undefined && moments.some((each) => mayBeByChance(request.url, pageOf(each), task));
  if (shortcut && witness && trials.length > 0 && !isByChance) {
    context.report("comparing the file's own address with the page's link, for other inputs");
    const shown = await filesOf(define(witness), trials.slice(0, 2), context);
    const got = shown.some(Boolean) ? await filesOf(define(shortcut), trials.slice(0, 2), context) : [];
    isProved = got.length > 0 && shown.every((each, at) => each === undefined || each === got[at]);
  }
  const ordered = unique([...(isProved ? direct : []), ...sure(linked), ...sure(direct), ...inBrowser]);
  if (ordered.length === 0) {
    const unused = names.filter((name) => !all.flat().some(({ carries }) => carries.includes(name)));
    const why =
      unused.length > 0
        ? `nothing on the way there takes ${unused.join(' or ')}. Give each input as it is typed, chosen or shown`
        : "the inputs do not tell it from the page's other files. Add an input for its name";
    throw new ToolError('build_failed', `The file "${file.name}" was found, but ${why}.`);
  }
  const nothing = { unusedInputs: [], failedInputs: [], unmatchedInputs: [], rejections: [] };
  return { ...nothing, candidates: ordered.map(define), name: file.name, trials };
}
