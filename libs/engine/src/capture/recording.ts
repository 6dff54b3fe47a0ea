import { z } from 'zod';
import { escapeTemplate, messageOf, parseJson, ToolError, type ActionStep, type Target } from '#recipes';
import { mayBeInNotice, namesSettings } from '../browser/notices/words.js';
import { frameSteps } from '../browser/document/targets.js';

const MAX_STEPS = 200;
const MAX_FRAME_NESTING = 8;
/** The switches between opening a notice's settings and saving them. */
const MAX_SWITCHES = 12;
const MODIFIERS = new Set(['Shift', 'Control', 'Alt', 'Meta']);
/** A recording has the value that these leave in a field, and the browser's clipboard is not the user's. */
const CLIPBOARD_CHORD = /^Control(OrMeta)?\+[cvx]$/i;
/** These leave the page as it is. */
const WITHOUT_EFFECT = new Set(['setViewport', 'hover', 'close', 'emulateNetworkConditions', 'waitForExpression']);

const text = z.string().max(10_000);
const selectors = z.array(z.union([text, z.array(text).min(1)])).min(1);
const waitForElement = z.object({
  type: z.literal('waitForElement'),
  selectors,
  operator: z.enum(['==', '>=', '<=']).default('=='),
  count: z.int().min(0).default(1),
  visible: z.boolean().default(true),
  attributes: z.unknown().optional(),
  properties: z.unknown().optional(),
});
const recordedStep = z.discriminatedUnion('type', [
  z.object({ type: z.literal('navigate'), url: text }),
  z.object({ type: z.enum(['click', 'doubleClick']), selectors }),
  waitForElement,
  z.object({ type: z.literal('change'), selectors, value: text }),
  z.object({ type: z.enum(['keyDown', 'keyUp']), key: text }),
  z.object({ type: z.literal('scroll'), selectors: selectors.optional() }),
]);
const anyStep = z.looseObject({
  type: z.string(),
  frame: z.array(z.int().min(0)).max(MAX_FRAME_NESTING).optional(),
  target: z.unknown().optional(),
});
const recording = z.object({ steps: z.array(anyStep).max(MAX_STEPS) });

function refusal(where: string, why: string): ToolError {
  return new ToolError('invalid_input', `${where}: ${why}`);
}

function checked<T>(schema: z.ZodType<T>, value: unknown, where: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw refusal([where, ...(issue?.path ?? [])].join('.'), issue?.message ?? 'is not valid');
}

function targetOf(recorded: z.infer<typeof selectors>): Target {
  return recorded.map((selector) => {
    const chain = [selector].flat().map(escapeTemplate);
    return chain.length === 1 ? chain[0]! : chain;
  });
}

/** The step counts elements, and `visible: false` turns its condition around. */
function waitOf(step: z.infer<typeof waitForElement>): ActionStep {
  const { operator, count, visible } = step;
  const isMetBy = (found: number): boolean =>
    ({ '==': found === count, '>=': found >= count, '<=': found <= count })[operator] === visible;
  const target = targetOf(step.selectors);
  if (!isMetBy(0)) return { op: 'wait', target };
  // With these the element may stay, and only change.
  const mayStay = isMetBy(1) || step.attributes !== undefined || step.properties !== undefined;
  return mayStay ? { op: 'wait' } : { op: 'wait', target, gone: true };
}

function pressOf(key: string, held: Set<string>): ActionStep | undefined {
  // What is Command on a Mac is Control where the recording may be replayed.
  const chord = [...[...held].map((modifier) => (modifier === 'Meta' ? 'ControlOrMeta' : modifier)), key].join('+');
  return CLIPBOARD_CHORD.test(chord) ? undefined : { op: 'press', key: chord };
}

/** Keeps `held`, the modifiers that are down, up to date. */
function actionOf(
  step: z.infer<typeof recordedStep>,
  held: Set<string>,
  keepsDoubleClicks: boolean,
): ActionStep | undefined {
  // A key's release is not recorded when the page has lost the focus or been replaced.
  if (!('key' in step)) held.clear();
  switch (step.type) {
    case 'navigate':
      // A recording often begins on the browser's own new-tab page.
      return /^https?:/i.test(step.url) ? { op: 'goto', url: escapeTemplate(step.url) } : undefined;
    case 'click':
    case 'doubleClick':
      return {
        op: 'click',
        target: targetOf(step.selectors),
        ...(keepsDoubleClicks && step.type === 'doubleClick' && { double: true }),
      };
    case 'waitForElement':
      return waitOf(step);
    case 'change':
      return { op: 'fill', target: targetOf(step.selectors), value: escapeTemplate(step.value) };
    case 'keyDown':
      if (!MODIFIERS.has(step.key)) return pressOf(step.key, held);
      held.add(step.key);
      return undefined;
    case 'keyUp':
      held.delete(step.key);
      return undefined;
    case 'scroll':
      return step.selectors ? { op: 'scroll', target: targetOf(step.selectors) } : { op: 'scroll' };
  }
}

/** A step's `target` is an address if it was taken in another window, or in a frame of another site. */
function inItsFrame(action: ActionStep, { frame = [], target: window }: z.infer<typeof anyStep>): ActionStep {
  if (!('target' in action) || !action.target) return action;
  const ways = typeof window === 'string' && /^https?:/.test(window) ? [frame, [0, ...frame]] : [frame];
  const chainsBy = (way: number[]): Target =>
    action.target!.map((chain) => (way.length > 0 ? [...frameSteps(way), chain].flat() : chain));
  return { ...action, target: ways.flatMap(chainsBy) };
}

/** What may be a banner's is not insisted on. Where the control is there after all, replaying it shows what it is. */
function withOptionalNotices(actions: ActionStep[]): ActionStep[] {
  const isLikely = (action?: ActionStep): boolean => action?.op === 'click' && mayBeInNotice(action.target);
  let optionalUntil = -1;
  return actions.flatMap((action, at): ActionStep[] => {
    if (action.op === 'wait' && action.target && !action.gone && mayBeInNotice(action.target)) return [{ op: 'wait' }];
    if (action.op !== 'click') return [action];
    if (namesSettings(action.target))
      optionalUntil = at + 1 + actions.slice(at + 1, at + 2 + MAX_SWITCHES).findIndex(isLikely);
    return [at <= optionalUntil || isLikely(action) ? { ...action, optional: true } : action];
  });
}

function parsed(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  try {
    return parseJson(value);
  } catch (error) {
    throw refusal('recording', `it is not JSON (${messageOf(error)})`);
  }
}

/** The actions of a Chrome DevTools Recorder export, given as JSON or as its text. */
export function parseRecording(value: unknown, keepsDoubleClicks = false): ActionStep[] {
  const held = new Set<string>();
  const actions = checked(recording, parsed(value), 'recording').steps.flatMap((step, index) => {
    const where = `recording.steps[${index}]`;
    if (WITHOUT_EFFECT.has(step.type)) return [];
    const action = actionOf(checked(recordedStep, step, where), held, keepsDoubleClicks);
    // A frame's document is opened by what was done before.
    return !action || (action.op === 'goto' && step.frame?.length) ? [] : inItsFrame(action, step);
  });
  if (actions.length === 0) throw refusal('recording', 'it has no steps that act on a web page');
  return withOptionalNotices(actions);
}
