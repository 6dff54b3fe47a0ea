import { messageOf } from '#recipes';
import { isFatal } from '../../probe/prober.js';
import type { Verdict } from '../../spec/types.js';
import { asSent } from '../../write/from-page.js';
import { partsOf, partsThatDiffer } from '../../write/parts.js';
import { sentOf } from '../../write/request.js';
import { WriteTool } from '../../write/write-tool.js';
import type { DryRunner } from '../dry-runner.js';
import type { FileDraft } from '../types.js';
import { asStopped } from './sent.js';

/** For the example, the recipe must make the file's request, but for what it reads anew. Neither is sent. */
export async function validateFile(
  { candidates: [tool], rejections, sent, renewed }: FileDraft,
  runner: DryRunner,
): Promise<Verdict> {
  const { task, session, context } = runner;
  const { engine, network, signal } = context;
  const failed = (reason: string): Verdict => {
    const explanation = `No recipe makes the file's request: ${reason.replace(/\.$/, '')}. The change was not sent.`;
    return { passed: false, rejections, canRetry: false, explanation };
  };
  if (!tool) return failed(rejections.map(({ reason }) => reason).join('; '));
  try {
    const loaded = new WriteTool(tool, engine);
    loaded.preview(task.inputs);
    const [request] = await loaded.rehearse(task.inputs, { network, signal, session });
    const differences = partsThatDiffer(partsOf(sentOf(request!)), partsOf(asSent(asStopped(sent))));
    const other = differences.find(
      (part) =>
        !renewed.some((name) => part.split(/[ .]/).some((each) => each === name || each.startsWith(`${name}[`))),
    );
    if (other !== undefined) return failed(`it differs in ${other}`);
  } catch (error) {
    if (isFatal(error)) throw error;
    return failed(messageOf(error));
  }
  const report = {
    proved: [
      `The recipe's request is the file's for ${JSON.stringify(task.inputs)}.`,
      'No request that could change the site was sent.',
    ],
    unproved: [
      "The site's answer to the change was never seen; each call judges it.",
      'No page has a form for the request, so no browser was asked what it sends for other inputs.',
    ],
    rejections,
    rows: [],
  };
  return { passed: true, tool, report };
}
