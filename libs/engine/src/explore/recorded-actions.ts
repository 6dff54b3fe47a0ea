import { ToolError, type ActionStep } from '#recipes';
import { parseRecording } from '../capture/recording.js';
import type { Task } from '../spec/task.js';
import { opening } from './walker.js';

/** A recording's actions, from the opening of a page of the task's site. */
export function recordedActions(recording: unknown, task: Task): ActionStep[] {
  const recorded = parseRecording(recording);
  const [first] = recorded;
  if (first?.op !== 'goto') return [opening(task.url), ...recorded];
  const origin = URL.canParse(first.url) ? new URL(first.url).origin : first.url;
  if (origin !== task.site)
    throw new ToolError('invalid_input', `recording: it starts at ${origin}, but url is on ${task.site}`);
  return recorded;
}
