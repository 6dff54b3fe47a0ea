import { z } from 'zod';
import { escapeTemplate, messageOf, parseJson, ToolError, type ActionStep, type Target } from '#recipes';

const MAX_STEPS = 200;
const MODIFIERS = new Set(['Shift', 'Control', 'Alt', 'Meta']);
/** These leave the page as it is, or only end what another step began. */
const WITHOUT_EFFECT = new Set([
  'setViewport',
  'keyUp',
  'hover',
  'close',
  'emulateNetworkConditions',
  'waitForExpression',
]);

const text = z.string().max(10_000);
const selectors = z.array(z.union([text, z.array(text).min(1)])).min(1);
const recordedStep = z.discriminatedUnion('type', [
  z.object({ type: z.literal('navigate'), url: text }),
  z.object({ type: z.enum(['click', 'doubleClick', 'waitForElement']), selectors }),
  z.object({ type: z.literal('change'), selectors, value: text }),
  z.object({ type: z.literal('keyDown'), key: text }),
  z.object({ type: z.literal('scroll'), selectors: selectors.optional() }),
]);
const recording = z.object({
  steps: z.array(z.looseObject({ type: z.string(), frame: z.array(z.number()).optional() })).max(MAX_STEPS),
});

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

function actionOf(step: z.infer<typeof recordedStep>): ActionStep | undefined {
  switch (step.type) {
    case 'navigate':
      // A recording often begins on the browser's own new-tab page.
      return /^https?:/i.test(step.url) ? { op: 'goto', url: escapeTemplate(step.url) } : undefined;
    case 'click':
    case 'doubleClick':
      return { op: 'click', target: targetOf(step.selectors) };
    case 'waitForElement':
      return { op: 'wait', target: targetOf(step.selectors) };
    case 'change':
      return { op: 'fill', target: targetOf(step.selectors), value: escapeTemplate(step.value) };
    case 'keyDown':
      return MODIFIERS.has(step.key) ? undefined : { op: 'press', key: step.key };
    case 'scroll':
      return step.selectors ? { op: 'scroll', target: targetOf(step.selectors) } : { op: 'scroll' };
  }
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
export function parseRecording(value: unknown): ActionStep[] {
  const actions = checked(recording, parsed(value), 'recording').steps.flatMap((step, index) => {
    const where = `recording.steps[${index}]`;
    if (WITHOUT_EFFECT.has(step.type)) return [];
    if (step.frame?.length) throw refusal(where, "it acts inside a frame; record on the frame's own address instead");
    return actionOf(checked(recordedStep, step, where)) ?? [];
  });
  if (actions.length === 0) throw refusal('recording', 'it has no steps that act on a web page');
  return actions;
}
