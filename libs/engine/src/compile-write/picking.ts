import { ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import { pageOf } from '../capture/pages.js';
import { describeAction } from '../capture/replay.js';
import { shapeOfAddress } from '../request/shape.js';
import { asText, unique } from '../values/text.js';
import type { Act } from '../write/player.js';
import { CREATES, DESTROYS } from '../write/task-kind.js';
import type { ShownInput } from './binder.js';
import { choicesOn, choicesSteps, pairsUp } from './choices.js';
import { type DryRunner, keyOf } from './dry-runner.js';
import { carried } from './requests.js';
import { scriptOf, shownInRows } from './script.js';
import type { Script } from './types.js';
import { isKey } from './variants.js';

/** Whether the input says which record is meant, and is not just a value that the example's record has already. */
async function namesRecord(input: string, evidence: string, runner: DryRunner): Promise<boolean> {
  const answer = await runner.ask({
    key: `action/${keyOf(`record ${input}`)}`,
    kind: 'action',
    text: `The input ${input} is entered in a field, and its example also shows in the row of the record that is changed. Does ${input} say which record is meant?`,
    evidence,
    options: [
      { id: 'picks', label: `Yes, each call is for the row that shows its ${input}` },
      { id: 'value', label: `No, ${input} has no say in which record is changed` },
    ],
  });
  if (answer === 'picks' || answer === 'value') return answer === 'picks';
  throw new ToolError(
    'build_failed',
    `It is not clear whether ${input} says which record is meant. Add an input that names the record, or give ${input} an example that its row does not show.`,
  );
}

/** A text that a list, seen on the way, pairs with an id in the write's address, though no input leads there. */
function behindAddress(script: Script, acts: Act[], write: StoppedRequest, isDeletion: boolean): string[] {
  if (Object.keys(script.example).some((input) => isKey(input, script, acts))) return [];
  const ids = shapeOfAddress(write.url).parts.flatMap(({ value }) => (/\d/.test(value) ? value : []));
  const pages = ids.length > 0 ? unique(acts.slice(0, -1), ({ url }) => url).map(pageOf) : [];
  const typed = unique(script.entries.flatMap(({ input, kind }) => (kind === 'text' ? input : [])));
  return typed.filter((input) => {
    const label = asText(script.example[input]);
    return (isDeletion ? pages : pages.slice(0, -1)).some((page) =>
      ids.some((id) =>
        choicesSteps(page, label, id).some(
          (step) =>
            id !== label &&
            pairsUp(page, step, label, id) &&
            (isDeletion || unique(choicesOn(page, step), ({ value }) => value).length > 1),
        ),
      ),
    );
  });
}

/** The script, in which an input that is entered in a field picks the row too, if that is what it is for. */
export async function scriptWithPicks(
  acts: Act[],
  write: StoppedRequest,
  runner: DryRunner,
  passes: Pick<Script, 'reads' | 'earlier'>,
): Promise<Script> {
  const { task } = runner;
  const isDeletion = DESTROYS.test(task.text);
  const picking: string[] = [];
  const settled = new Set<string>();
  const open = (): ShownInput[] => shownInRows(acts, task, picking).filter(({ input }) => !settled.has(input));
  for (let shown = open(); shown[0]; shown = open()) {
    const { input, at, isTypedBefore } = shown[0];
    // What is typed before and never sent has only served to find the row, and a deletion has no value to store.
    const isFilter = isTypedBefore && !passes.earlier?.length && carried(write, [asText(task.inputs[input])]) === 0;
    const isEvident = (isFilter || isDeletion) && shown.filter((each) => each.at === at).length === 1;
    if (isEvident || (await namesRecord(input, describeAction(acts[at]!.action), runner))) picking.push(input);
    settled.add(input);
  }
  const script = scriptOf(acts, task, passes, picking);
  for (const input of CREATES.test(task.text) ? [] : behindAddress(script, acts, write, isDeletion)) {
    if (settled.has(input) || !(isDeletion || (await namesRecord(input, new URL(write.url).pathname, runner))))
      continue;
    throw new ToolError(
      'build_failed',
      `The change would go to the example's record whatever ${input} is. Record the task from a list, with a click in the row that shows ${input}.`,
    );
  }
  return script;
}
