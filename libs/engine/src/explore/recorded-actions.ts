import { ToolError, type ActionStep } from '#recipes';
import { parseRecording } from '../capture/recording.js';
import { areTwins } from '../net/twins.js';
import type { Task } from '../spec/task.js';
import { opening } from './walker.js';

/** A recording has the address that the browser showed, which may have `www.` or `https` where the build's has not. */
function onSite(step: ActionStep, site: string): ActionStep {
  if (step.op !== 'goto' || !URL.canParse(step.url)) return step;
  const url = new URL(step.url);
  return areTwins(url, new URL(site)) ? { ...step, url: step.url.replace(url.origin, site) } : step;
}

/** A recording's actions, from the opening of a page of the task's site. */
export function recordedActions(recording: unknown, task: Task, keepsDoubleClicks = false): ActionStep[] {
  const recorded = parseRecording(recording, keepsDoubleClicks).map((step) => onSite(step, task.site));
  const [first] = recorded;
  if (first?.op !== 'goto') return [opening(task.url), ...recorded];
  const origin = URL.canParse(first.url) ? new URL(first.url).origin : first.url;
  if (origin !== task.site)
    throw new ToolError('invalid_input', `recording: it starts at ${origin}, but url is on ${task.site}`);
  return recorded;
}
