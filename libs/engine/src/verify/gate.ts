import type { JsonObject, ToolDefinition } from '#recipes';
import { listPartOf } from '../probe/list-part.js';
import { NOBODY } from '../questions/types.js';
import type { Task } from '../spec/task.js';
import type { BuildContext, Draft, Rejection, Verdict } from '../spec/types.js';
import { Claims } from './claims.js';
import { Rejected } from './rejected.js';
import { proveCorrections } from './corrections.js';
import { openDispute } from './disputes.js';
import { proveOwnPages, withChecksOfFewRecords, withConsentToOpen } from './own-pages.js';
import { witnessOf, type Witness } from './witness.js';
import { needingOne } from './omissions.js';

/** The one gate of builds, heals and corrections: gives the first candidate whose claims all hold, or why each was rejected. */
export async function passGate(
  task: Task,
  draft: Draft,
  context: BuildContext,
  explain: (rejections: Rejection[]) => string,
): Promise<Verdict> {
  const witnesses = new Map<string, Witness>();
  const witnessFor = (tool: ToolDefinition): Witness | undefined => {
    const recipe = tool.recipe.strategy === 'browser_script' ? tool.recipe : tool.fallback;
    const key = JSON.stringify(recipe);
    if (recipe && !witnesses.has(key)) witnesses.set(key, witnessOf(tool, recipe, context));
    return witnesses.get(key);
  };
  const rejections = [...draft.rejections];
  const disputed = (): JsonObject[] => rejections.flatMap(({ inputs }) => inputs ?? []);
  let isBrowserCondemned = false;

  for (const tool of draft.candidates) {
    const { strategy } = tool.recipe;
    // A second compile may mend a plain recipe, which is worth more than settling for the browser.
    const hasLesson = disputed().length > 0 && draft.failedInputs.length === 0;
    if (strategy === 'browser_script' && (hasLesson || isBrowserCondemned)) break;
    context.report(`checking ${strategy} against the sample${tool.fallback ? ' and the browser' : ''}`);
    try {
      const agreed = await withConsentToOpen(tool, draft, context);
      // The claims about a list are proved without opening its rows.
      const part = listPartOf(agreed);
      const fields = task.fields.filter((field) => !part?.details.includes(field));
      const listed = part?.tool ?? agreed;
      const corrected = await proveCorrections(agreed, witnessFor(listed), task, context);
      const claims = new Claims(listed, witnessFor(listed), { ...task, fields }, draft, context);
      const { report, isFallbackBlind, needsOne } = await claims.prove(disputed());
      if (strategy === 'browser_script') {
        const disputes = [...(draft.disputes ?? []), ...rejections.flatMap(({ dispute }) => dispute ?? [])];
        const open = await openDispute(disputes, witnessFor(listed)!, context.asker ?? NOBODY);
        if (open) throw new Rejected(open);
      }
      report.proved.push(...corrected);
      const ofOwnPages = part && (await proveOwnPages(agreed, part, task, draft, context));
      if (ofOwnPages) report.rows = ofOwnPages;
      if (draft.changeByReading)
        report.unproved.push(`${draft.changeByReading} The build then opened no more than it had to.`);
      const wouldMark = draft.changeByReading !== undefined && part !== undefined && !agreed.marksRecords;
      const sound = isFallbackBlind || wouldMark ? { ...agreed, fallback: undefined } : agreed;
      const inferred = draft.inferred && { inferred: draft.inferred.notes };
      return {
        passed: true,
        tool: await withChecksOfFewRecords(needsOne ? needingOne(sound, task) : sound, draft.unusedInputs, context),
        report: { ...inferred, ...report, rejections },
      };
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      context.report(`rejected ${strategy}: ${error.message}`);
      const { message, inputs, dispute } = error;
      rejections.push({ strategy, reason: message, ...(inputs.length > 0 && { inputs }), ...(dispute && { dispute }) });
      isBrowserCondemned ||= error.condemnsBrowser;
    }
  }
  const known = new Set(draft.failedInputs.map((input) => JSON.stringify(input)));
  const canRetry = disputed().some((input) => !known.has(JSON.stringify(input)));
  return { passed: false, rejections, canRetry, explanation: explain(rejections) };
}
