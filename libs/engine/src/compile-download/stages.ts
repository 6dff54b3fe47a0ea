import { isObject, ToolError } from '#recipes';
import type { Capture } from '../capture/types.js';
import { recordedActions } from '../explore/recorded-actions.js';
import type { Session } from '../net/types.js';
import { inRenewedSession } from '../session/with-session.js';
import { accessFor } from '../spec/access.js';
import { outlineOf, type Task } from '../spec/task.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { captureFile } from './capture.js';

export { compileDownload } from './compile.js';
export type { DownloadCapture, DownloadDraft } from './types.js';
export { validateDownload } from './validate.js';

function nameIn({ sample }: BuildRequest): string | undefined {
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

export function captureDownload(request: BuildRequest, context: BuildContext): Promise<Capture> {
  const task = checkDownloadRequest(request);
  return inRenewedSession(context, (session: Session | undefined) => {
    const access = { ...accessFor(task, context), session, takesFiles: true };
    return captureFile(request, { task, name: nameIn(request), context, access });
  });
}
