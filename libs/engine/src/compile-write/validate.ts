import { isDeepStrictEqual } from 'node:util';
import { type HttpStep, messageOf, type ToolDefinition, ToolError } from '#recipes';
import type { BuildReport, Rejection, Verdict } from '../spec/types.js';
import { isFatal } from '../probe/prober.js';
import type { Session } from '../net/types.js';
import { asSent } from '../write/from-page.js';
import { MADE_BY_PAGE, type Parts, partsOf, partsThatDiffer, type Sent } from '../write/parts.js';
import { planOf } from '../write/plan.js';
import { renderWrite, sentOf } from '../write/request.js';
import { WriteTool } from '../write/write-tool.js';
import type { DryRunner } from './dry-runner.js';
import { stepsOf } from './run-pair.js';
import type { DryRun, WriteDraft } from './types.js';
import { sparseInputs } from './variants.js';

const COMPARED_HEADER = /^(x-(?!request-id|correlation-id)|authorization$|content-type$)/;
const CLOCK = /^(\d{10}(\d{3}|\.\d+)?|\d{4}-\d\d-\d\dT[\d:.]+Z)$/;

class Mismatch extends Error {}
class OtherValue extends Mismatch {}

function withHeaders(request: Sent, charset: string | undefined, { headers }: Session): Parts {
  const parts = partsOf(request, charset);
  const added = Object.keys(headers).map((name) => name.toLowerCase());
  for (const [name, value] of Object.entries(request.headers)) {
    if (!COMPARED_HEADER.test(name) || added.includes(name)) continue;
    parts.set(`header ${name}`, [name === 'content-type' ? value.split(';')[0]! : value]);
  }
  return parts;
}

function compareRequest(theirs: Parts, [ours, fresh, again]: [Parts, Parts, Parts]): void {
  const isRenewed = (name: string): boolean =>
    ours.get(name)?.length === theirs.get(name)?.length &&
    (String(ours.get(name)) !== String(again.get(name)) ||
      [ours, theirs].every((parts) => CLOCK.test(String(parts.get(name)))));
  // A browser sends the choices of a list in the order of the page.
  const isReordered = (name: string): boolean =>
    isDeepStrictEqual(ours.get(name)?.toSorted(), theirs.get(name)?.toSorted());
  const [name] = partsThatDiffer(ours, theirs).filter((each) => !isRenewed(each) && !isReordered(each));
  if (name !== undefined) {
    if (ours.has(name) && theirs.has(name))
      throw new OtherValue(`beside the browser's, its request has another ${name}`);
    throw new Mismatch(`beside the browser's, its request ${ours.has(name) ? 'adds' : 'lacks'} ${name}`);
  }
  const missing = [...theirs.keys()].find((each) => !fresh.has(each));
  if (missing !== undefined) throw new Mismatch(`in a fresh session its request lacks ${missing}`);
}

/** A form may be served with the page that the browser came from, to go back there. A call comes from none. */
function waysBack(theirs: Parts, { acts }: DryRun, { form, multipart, write }: HttpStep): string[] {
  const { referer } =
    acts.flatMap(({ exchanges }) => exchanges).findLast(({ kind }) => kind === 'document')?.requestHeaders ?? {};
  if (!referer || !write?.form) return [];
  const spellings = [referer, referer.slice(new URL(referer).origin.length)];
  const isServed = (name: string): boolean =>
    name.startsWith('field ') && !(name.slice(6) in { ...form, ...multipart });
  return [...theirs].flatMap(([name, values]) => (isServed(name) && spellings.includes(String(values)) ? name : []));
}

/** The recipe's requests for the dry run's input, made in the dry run's session, against the browser's. The change is not sent. */
async function comparePlain(
  tool: ToolDefinition,
  run: DryRun,
  { script }: WriteDraft,
  { context, session }: DryRunner,
): Promise<void> {
  const { engine, network, signal } = context;
  const { write } = planOf(tool.recipe);
  const { charset } = write;
  const loaded = new WriteTool(tool, engine);
  const rehearsal = async (as: Session | undefined): Promise<Parts[]> =>
    (await loaded.rehearse(run.input, { network, signal, session: as })).map((request) =>
      withHeaders(sentOf(request), charset, run.session),
    );
  loaded.preview(run.input);
  const steps = stepsOf(script, run).map(({ exchange: { method, url, requestHeaders, requestBody } }) => ({
    method,
    url,
    headers: requestHeaders,
    body: requestBody,
  }));
  const theirs = [...steps, asSent(run.write)].map((request) => withHeaders(request, charset, run.session));
  const ours = await rehearsal(run.session);
  if (ours.length !== theirs.length) throw new Mismatch(`the browser's form has ${theirs.length} steps`);
  // A call starts without the cookies that the browser gathered on its way.
  const fresh = await rehearsal(session);
  const again = await rehearsal(run.session);
  for (const name of waysBack(theirs.at(-1)!, run, write))
    for (const requests of [theirs, ours]) requests.at(-1)!.delete(name);
  theirs.forEach((parts, at) => compareRequest(parts, [ours[at]!, fresh[at]!, again[at]!]));
}

/** Others go on using the site, so a value that its form hands out may have moved since the browser read it. */
async function compareWhileInUse(
  tool: ToolDefinition,
  run: DryRun,
  draft: WriteDraft,
  runner: DryRunner,
): Promise<void> {
  try {
    await comparePlain(tool, run, draft, runner);
  } catch (error) {
    const again = error instanceof OtherValue && (await runner.firstAccepted(draft.script, draft.model, [run.input]));
    if (!again) throw error;
    await comparePlain(tool, again, draft, runner);
  }
}

async function compareDescription(tool: ToolDefinition, { input, write }: DryRun, draft: WriteDraft): Promise<void> {
  const step = planOf(tool.recipe).write;
  const described = await renderWrite(step, { site: tool.site, input, session: {}, loop: {}, vars: {} });
  const [name] = partsThatDiffer(partsOf(sentOf(described), step.charset), partsOf(asSent(write), step.charset));
  if (name !== undefined) throw new Mismatch(`the page's request differs from its description in ${name}`);
  const text = JSON.stringify(step);
  const unseen = Object.keys(draft.script.example).find((each) => !text.includes(`{{input.${each}`));
  const mayBeInside = text.includes(MADE_BY_PAGE) || text.includes(encodeURIComponent(MADE_BY_PAGE));
  if (unseen !== undefined && !mayBeInside && !draft.script.earlier?.length)
    throw new Mismatch(`the input ${unseen} makes no difference to the request`);
}

function reportOf(tool: ToolDefinition, runs: DryRun[], draft: WriteDraft, rejections: Rejection[]): BuildReport {
  const { example, earlier = [] } = draft.script;
  const fixed = Object.keys(example).filter(
    (input) => isDeepStrictEqual(runs[0]!.input[input], example[input]) && !draft.varied.includes(input),
  );
  const what =
    tool.recipe.strategy === 'browser_script'
      ? 'The page made the request that a preview shows'
      : "The recipe's request is the browser's";
  return {
    proved: [
      ...runs.map(({ input }) => `${what} for ${JSON.stringify(input)}.`),
      earlier.length > 0
        ? "The form's earlier steps were sent, as was agreed. Its last request was not."
        : 'No request that could change the site was sent.',
    ],
    unproved: [
      "The site's answer to the change was never seen; each call judges it.",
      ...fixed.map((input) => `No second value of ${input} was found to try.`),
      ...(draft.leftOut.length > 0
        ? [`The page also tries ${draft.leftOut.slice(0, 5).join(', ')}, which a call does not send.`]
        : []),
    ],
    rejections,
    rows: [],
  };
}

/** Holds each candidate to what the browser would send for inputs that the compiler has not seen. */
export async function validateWrite(draft: WriteDraft, runner: DryRunner): Promise<Verdict> {
  const { context } = runner;
  const rejections = [...draft.rejections];
  const run =
    draft.candidates.length > 0 ? await runner.firstAccepted(draft.script, draft.model, draft.trials) : undefined;
  const runs = run ? [run] : [];
  for (const input of run ? sparseInputs(run.input, runner.task.optional) : [])
    runs.push(await runner.leavingOut(draft.script, draft.model, input));
  for (const tool of run ? draft.candidates : []) {
    const { strategy } = tool.recipe;
    context.report(`comparing the request of ${strategy} with the browser's, without sending either`);
    try {
      for (const each of runs)
        await (strategy === 'browser_script' ? compareDescription : compareWhileInUse)(tool, each, draft, runner);
      return { passed: true, tool, report: reportOf(tool, runs, draft, rejections) };
    } catch (error) {
      context.signal.throwIfAborted();
      const isOutage = error instanceof ToolError && error.code === 'site_unavailable';
      if (isOutage || (!(error instanceof Mismatch) && isFatal(error))) throw error;
      context.report(`rejected ${strategy}: ${messageOf(error)}`);
      rejections.push({ strategy, reason: messageOf(error) });
    }
  }
  const tried = rejections.map(({ strategy, reason }) => `${strategy}: ${reason.replace(/\.$/, '')}.`);
  const lead =
    run || draft.candidates.length === 0
      ? 'No recipe makes the request that the browser does.'
      : 'The page made no request when it was filled in again.';
  return {
    passed: false,
    rejections,
    canRetry: false,
    explanation: [lead, ...tried, 'The change was not sent.'].join(' '),
  };
}
