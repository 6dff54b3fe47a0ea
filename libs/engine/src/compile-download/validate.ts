import { type Download, type JsonObject, type Row, type ToolDefinition, ToolError } from '#recipes';
import { isText } from '../net/bodies/charset.js';
import { has, signInControls } from '../page/sign-in-signs.js';
import { callerOf, quote } from '../probe/calls.js';
import { DeadEnd } from '../probe/study.js';
import { pageBehind } from '../runtime/failures.js';
import { leavingOut } from '../spec/inputs.js';
import type { Task } from '../spec/task.js';
import type { BuildContext, BuildReport, Rejection, Verdict } from '../spec/types.js';
import { isIsoDay } from '../values/days.js';
import { asText, unique } from '../values/text.js';
import { unmatchedInputs } from '../values/unmatched.js';
import { isSameName } from './glimpse.js';
import type { DownloadDraft } from './types.js';

const FILES_TRIED = 2;
const CANDIDATES_TRIED = 12;

function withLearned(tool: ToolDefinition, learned: Download): ToolDefinition {
  const steps = tool.recipe.steps.map((step) =>
    'download' in step ? { ...step, download: { ...step.download, ...learned } } : step,
  );
  return { ...tool, recipe: { ...tool.recipe, steps } };
}

/** What a stranger is shown in the place of the file, if that has no password field. */
async function signInSign(
  tool: ToolDefinition,
  input: JsonObject,
  { engine, network, signal }: BuildContext,
): Promise<Download> {
  if (tool.recipe.strategy === 'browser_script') return {};
  const { site, origins, recipe } = tool;
  const error = await engine
    .run(recipe, { site, origins, network, signal, input, fields: [] })
    .catch((failure: unknown) => failure);
  const page = error instanceof ToolError && error.code === 'recipe_failed' ? pageBehind.get(error) : undefined;
  const signIn = page && signInControls(page).find((sign) => has(page, sign));
  return signIn ? { signIn } : {};
}

async function prove(
  candidate: ToolDefinition,
  { inputs, optional = [] }: Task,
  draft: DownloadDraft,
  context: BuildContext,
): Promise<{ tool: ToolDefinition; report: Omit<BuildReport, 'rejections'> }> {
  const call = callerOf({ ...candidate, examples: [] }, context);
  const { rows, error } = await call(inputs);
  const [example] = rows;
  if (!example) throw new DeadEnd(`for the example it gives no file${error ? `: ${error.message}` : ''}`);
  const timeless = (text: string): string => text.replace(/\d+/g, '0');
  if (!isSameName(timeless(asText(example.name)), timeless(draft.name)))
    throw new DeadEnd(`for the example it gives "${asText(example.name)}"`);
  const described = (input: JsonObject, { name, size }: Row): string =>
    `For ${quote(input)} it gives "${asText(name)}", of ${asText(size)} bytes.`;
  const proved = [described(inputs, example)];

  let learned: Download = context.sessions ? await signInSign(candidate, inputs, context) : {};
  for (const input of unmatchedInputs(inputs)) {
    const [file] = (await call(input)).rows;
    // A far bound takes in all that the example does.
    const isBound = Object.keys(inputs).some((name) => input[name] !== inputs[name] && isIsoDay(inputs[name]));
    if (file?.sha256 === example.sha256 && file?.name === example.name && !isBound)
      throw new DeadEnd(`for ${quote(input)} it gives the example's file too`);
    if (!file) proved.push(`For ${quote(input)} it gives an error, and no file.`);
    else if (!isText(asText(file.mediaType)) && file.sha256 !== example.sha256)
      learned = { ...learned, placeholder: asText(file.sha256) };
  }

  const others: JsonObject[] = [];
  for (const input of draft.trials) {
    const varied = Object.keys(inputs).find((name) => input[name] !== inputs[name])!;
    if (others.filter((other) => other[varied] !== inputs[varied]).length >= FILES_TRIED) continue;
    const [file] = (await call(input)).rows;
    if (!file || file.sha256 === example.sha256 || file.sha256 === learned.placeholder) continue;
    others.push(input);
    proved.push(described(input, file));
  }
  for (const name of optional) {
    const input = leavingOut(inputs, [name]);
    const [file] = (await call(input)).rows;
    if (!file) throw new DeadEnd(`without ${name} it gives no file`);
    proved.push(described(input, file));
  }
  const unvaried = Object.keys(inputs).filter((name) => others.every((other) => other[name] === inputs[name]));
  const unproved = unvaried.map((name) => `No second value of ${name} was found that has another file.`);
  const tool = withLearned({ ...candidate, examples: [inputs, ...others.slice(0, FILES_TRIED)] }, learned);
  return { tool, report: { proved, unproved, rows } };
}

/** The first candidate that gives the example's file, and not for nonsense. One that has other files too goes first. */
export async function validateDownload(task: Task, draft: DownloadDraft, context: BuildContext): Promise<Verdict> {
  const rejections: Rejection[] = [...draft.rejections];
  let best: Awaited<ReturnType<typeof prove>> | undefined;
  const plain = draft.candidates.filter(({ recipe }) => recipe.strategy !== 'browser_script');
  for (const candidate of [
    ...plain.slice(0, CANDIDATES_TRIED),
    ...draft.candidates.filter((each) => !plain.includes(each)),
  ]) {
    const { strategy } = candidate.recipe;
    if (best && (best.report.unproved.length === 0 || draft.trials.length === 0 || strategy === 'browser_script'))
      break;
    context.report(`downloading by ${strategy}`);
    try {
      const passed = await prove(candidate, task, draft, context);
      if (!best || passed.report.unproved.length < best.report.unproved.length) best = passed;
    } catch (error) {
      if (!(error instanceof DeadEnd)) throw error;
      context.report(`rejected ${strategy}: ${error.message}`);
      rejections.push({ strategy, reason: error.message });
    }
  }
  if (best) return { passed: true, tool: best.tool, report: { ...best.report, rejections } };
  const reasons = unique(rejections.map(({ strategy, reason }) => `${strategy}: ${reason.replace(/\.$/, '')}.`));
  return {
    passed: false,
    rejections,
    canRetry: false,
    explanation: ['No recipe gives the file.', ...reasons].join(' '),
  };
}
