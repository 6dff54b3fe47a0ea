import type { ActionStep } from '#recipes';
import { recordedActions } from '../explore/recorded-actions.js';
import { openingWith } from '../lexicon/match.js';
import { AGREEING_BUTTONS } from '../lexicon/write-forms.js';
import type { Task } from '../spec/task.js';
import type { Way } from './types.js';
import { choosingFiles } from './uploads.js';

/** Keys whose whole effect is in the text that a recording has for the field. */
const EDITING_KEY = /(^|\+)(Backspace|Delete|Arrow(Left|Right)|Home|End)$|^Control(OrMeta)?\+[az]$/i;

/** A field's name for assistive software may change with its text, so one selector in common is enough. */
function isSameTarget(a: ActionStep, b: ActionStep | undefined): boolean {
  if (!b || !('target' in a) || !('target' in b) || !a.target || !b.target) return false;
  const isCss = (selector: unknown): boolean => !/^(aria|text)\//.test(String(selector));
  const others = b.target.map(String);
  return String(a.target) === String(b.target) || a.target.some((each) => isCss(each) && others.includes(String(each)));
}

/** Only the text that a field is left with counts, and it replaces whatever another record has there. */
function withoutTyping(actions: ActionStep[]): ActionStep[] {
  const isEditing = (step: ActionStep): boolean => step.op === 'press' && EDITING_KEY.test(step.key);
  const whole = actions.filter((step, at) => {
    const around = [
      actions.slice(0, at).findLast((each) => !isEditing(each)),
      actions.slice(at).find((each) => !isEditing(each)),
    ];
    return !isEditing(step) || !around.some((each) => each?.op === 'fill');
  });
  return whole.filter((step, at) => {
    const next = whole[at + 1];
    const isRedone =
      step.op === 'fill' ? next?.op === 'fill' : step.op === 'click' && next?.op === 'click' && next.double;
    return !(isRedone && isSameTarget(step, next));
  });
}

/** A recording's way to its write. Editing in place often begins with a double click. */
export function recordedWay(recording: unknown, task: Task): Way {
  return { actions: choosingFiles(withoutTyping(recordedActions(recording, task, true)), task), isRecorded: true };
}

/** Whether these actions, which follow a form that was sent, may be more of that form, and not just a look at the result. */
export function mayGoOn(later: ActionStep[]): boolean {
  const next = later.find(({ op }) => op !== 'wait' && op !== 'scroll');
  if (!next || next.op === 'goto') return false;
  const isLink = (selector: unknown): boolean =>
    /\[role="?link"?\]$|(^|[\s>/])a(\[\d+\]|[.:#][^\s>]*)?$/.test(String(selector));
  return (
    next.op !== 'click' ||
    !next.target.some(isLink) ||
    namesOf(next).some((name) => openingWith(AGREEING_BUTTONS).test(name))
  );
}

/** What a recorded control is called. */
export function namesOf(step: ActionStep): string[] {
  return step.op === 'click'
    ? step.target.flatMap((each) => /^(?:aria|text)\/([^[]+)/.exec(String(each))?.[1] ?? [])
    : [];
}
