import { isObject, ToolError } from '#recipes';
import { recordedActions } from '../explore/recorded-actions.js';
import { outlineOf, type Task } from '../spec/task.js';
import type { BuildRequest } from '../spec/types.js';

export function nameIn({ sample }: BuildRequest): string | undefined {
  const [row, another] = [sample ?? []].flat();
  if (sample === undefined) return undefined;
  if (isObject(row) && typeof row.name === 'string' && row.name.trim() && !another) return row.name.trim();
  throw new ToolError(
    'invalid_input',
    'sample: for a file, give {"name": ...} with the name under which a browser saves it',
  );
}

/** Refuses at once what no build of a download could use. */
export function checkDownloadRequest(request: BuildRequest): Task {
  if (request.authority === 'write' || request.reader || request.fields)
    throw new ToolError('invalid_input', 'output: a tool that gives a file only reads, and has no fields or reader');
  const task = outlineOf(request);
  nameIn(request);
  if (request.recording !== undefined) recordedActions(request.recording, task);
  return task;
}
