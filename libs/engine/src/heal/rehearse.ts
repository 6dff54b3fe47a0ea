import type { ToolDefinition } from '#recipes';
import { quote } from '../probe/calls.js';
import { type Asker, NONE } from '../questions/types.js';
import type { BuildContext, Verdict } from '../spec/types.js';
import { refusal, testTool, validateDefinition } from './examine.js';

/**
 * Takes a tool that was built elsewhere through the gate, on origins that the operator has named for this once. One that
 * `isInUse` must also keep to what it has learned here.
 */
export async function rehearse(tool: ToolDefinition, given: BuildContext, isInUse: boolean): Promise<Verdict> {
  const doubts: string[] = [];
  // Nobody is at hand. That an input matters was settled by the build, and few examples need not show it again.
  const asker: Asker = {
    recall: () => undefined,
    ask: ({ key }) => {
      const [kind, input] = key.split('/');
      if (kind === 'idle') doubts.push(`The input "${input}" matters`);
      return Promise.resolve(kind === 'idle' ? 'matters' : NONE);
    },
  };
  const privateOrigins = [...(given.network?.privateOrigins ?? []), ...tool.origins];
  const context = { ...given, asker, network: { ...given.network, privateOrigins } };

  const tested = isInUse ? await testTool(tool, context) : undefined;
  if (tested?.passed === false) return refusal(tool, `for ${quote(tested.input)}, it fails: ${tested.reason}`);
  const verdict = await validateDefinition(tool, context);
  if (!verdict.passed) return verdict;
  const { proved, unproved } = verdict.report;
  const report = {
    ...verdict.report,
    proved: proved.filter((line) => !doubts.some((doubt) => line.startsWith(doubt))),
    unproved: [...unproved, ...doubts.map((doubt) => `${doubt}, though its examples do not show that here.`)],
  };
  return { ...verdict, report };
}
