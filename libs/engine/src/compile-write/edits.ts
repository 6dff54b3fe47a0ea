import { type Json, type PresentValue, selectAll, textOf } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { cssOf } from '../explore/targets.js';
import type { Exchange } from '../net/types.js';
import { jsonOf } from '../runtime/json-of.js';
import { pathOf } from '../page/json-leaves.js';
import type { Task } from '../spec/task.js';
import { asText, isBlank, sameText } from '../values/text.js';
import { actionOfPass } from '../write/player.js';
import { CREATES, DESTROYS, EDITS } from '../write/task-kind.js';
import { choicesOn, type ChoicesStep, choicesSteps, pairsUp } from './choices.js';
import { membersOf } from './record.js';
import type { RunPair, Twice } from './run-pair.js';
import type { Entry } from './types.js';

const MAX_PLACES = 5;

/**
 * The entries of the form's first page that replace values of a record. The task says so, or the controls show it: they
 * are filled, and hold something else for another record.
 */
export function editedEntries(pair: RunPair, { text, files }: Task): Entry[] {
  const { entries, earlier = [] } = pair.script;
  const end = Math.min(...earlier.map(actionOfPass));
  const own = entries.filter(
    ({ input, kind, at }) => !pair.keys.includes(input) && kind !== 'pick' && at < end && !files?.[input],
  );
  const held = own.map(({ at }) => pair.heldAt(at));
  const showsRecord = held.every((both) => !both.every(isBlank)) && held.some(([a, b]) => asText(a) !== asText(b));
  return EDITS.test(text) || (showsRecord && !CREATES.test(text) && !DESTROYS.test(text)) ? own : [];
}

/** How an entry's text differs from its input, as a date's or a list's may. */
export function spellingAt({ input, at, kind }: Entry, { script }: RunPair): Pick<PresentValue, 'as'> {
  const step = script.steps[at]!;
  const isOwn = script.entries.filter((entry) => entry.at === at && entry.kind === 'text').length === 1;
  return kind === 'text' && step.op === 'fill' && isOwn && step.value !== `{{input.${input}}}`
    ? { as: step.value }
    : {};
}

function wholeRecord([exchange]: Twice<Exchange>, value: string): ChoicesStep[] {
  const page = pageOf(exchange);
  const json = jsonOf(page);
  if (json !== undefined) {
    const members = membersOf(json).filter((member) => asText(member.value) === value);
    return members.map(({ keys }) => ({ op: 'map', path: '$', fields: { value: pathOf(keys) } }));
  }
  const holders = selectAll('body *', page.html).filter(
    (each) => each.children.length <= 3 && (each.name === 'input' ? each.attribs.value : textOf(each)) === value,
  );
  return holders
    .slice(-MAX_PLACES)
    .reverse()
    .map((holder) => ({
      op: 'select',
      fields: { value: { css: cssOf(holder, page), ...(holder.name === 'input' && { attribute: 'value' }) } },
    }));
}

/** Where an answer shows what an entry's control held, if no served form does: in the record, or in its row of a list. */
export function readerOfHeld({ at }: Entry, pair: RunPair): [Twice<Exchange>, PresentValue] | undefined {
  const held = pair
    .heldAt(at)
    .map((value: Json | undefined) => asText(value).replace(/\s+/g, ' ').trim()) as Twice<string>;
  if (held[0] === '') return undefined;
  const picks = pair.script.entries.filter(({ kind }) => kind === 'pick').map(({ input }) => input);
  for (const read of pair
    .readsBefore(pair.legs[0]!.request)
    .filter(([each]) => isAnswered(each))
    .reverse()) {
    for (const input of picks) {
      const labels = pair.valuesOf(input);
      const step = choicesSteps(pageOf(read[0]), labels[0], held[0]).find((each) =>
        read.every((exchange, run) => pairsUp(pageOf(exchange), each, labels[run]!, held[run]!)),
      );
      if (step)
        return [
          read,
          {
            read: { ...step, where: [{ field: 'label', is: 'equal', value: `{{input.${input}}}`, ignoreCase: true }] },
          },
        ];
    }
    // A page that is the same for any record shows the example's value in a place that is not every record's.
    if (pair.keys.length > 0 && read[0].url === read[1].url) continue;
    const step = wholeRecord(read, held[0]).find((each) =>
      read.every((exchange, run) => sameText(choicesOn(pageOf(exchange), each)[0]?.value ?? '', held[run]!)),
    );
    if (step) return [read, { read: step }];
  }
  return undefined;
}
