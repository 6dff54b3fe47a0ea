import type { ActionStep, Page, Step } from '#recipes';
import type { Tab } from '../../browser/tab.js';
import { checkedView } from '../checked-view.js';
import type { Frame } from '../frame.js';
import type { PageSink } from '../page-sink.js';
import { textOfRow } from '../row-text.js';
import { refersTo } from './references.js';
import type { Surroundings } from './types.js';

const USES_CONTROL = new Set<Step['op']>(['click', 'fill', 'choose', 'press']);

/**
 * Whether the rows that are read next should differ from those before this step. It is the last use of a control that
 * enters an input, or else the last one of all.
 */
export function isLastCause(step: ActionStep, { before, after }: Pick<Surroundings, 'before' | 'after'>): boolean {
  const isBreak = ({ op }: Step): boolean => op === 'goto' || op === 'read';
  const end = after.findIndex(isBreak);
  const read = after[end];
  if (read?.op !== 'read' || read.response !== undefined) return false;
  const uses = [...before.slice(before.findLastIndex(isBreak) + 1), step, ...after.slice(0, end)].filter(({ op }) =>
    USES_CONTROL.has(op),
  );
  return step === (uses.findLast((each) => refersTo(each, 'input', 'vars', 'row')) ?? uses.at(-1));
}

/** Whether a view has rows, and they are those of the one before, whatever else has changed around them. */
export function hasSameRows(sink: PageSink, before: Page, after: Page): boolean {
  const [old, now] = [sink.placesOn(before), sink.placesOn(after)];
  if (old.length !== now.length || now.length === 0) return false;
  return now.every((row, at) => textOfRow(row) === textOfRow(old[at]!));
}

/**
 * The view after a recipe's actions. A page can work in ways that nothing shows, so only its rows tell that it is done:
 * one that has none, or still has those from before, gets a second and longer wait.
 */
export async function viewWithEffect(tab: Tab, frame: Frame, sink: PageSink, usesInput: boolean): Promise<Page> {
  const before = frame.viewBefore;
  frame.viewBefore = undefined;
  if (before && sink.rowsOn(before) > 0) await tab.waits.forEntry('idle');
  const view = await checkedView(tab, frame, usesInput);
  if (!sink.findsNothingOn(view) && !(before && tab.waits.hasScripts && hasSameRows(sink, before, view))) return view;
  await tab.waits.forLateEffect();
  return checkedView(tab, frame, usesInput);
}
