import { parseProposedReader, ToolError } from '#recipes';
import { checkDownloadRequest } from '../compile-download/check-request.js';
import { checkWriteRequest } from '../compile-write/check-request.js';
import { checkDescription } from '../compile/official/description.js';
import { recordedActions } from '../explore/recorded-actions.js';
import { outlineOf, taskOf } from '../spec/task.js';
import type { BuildRequest } from '../spec/types.js';

/** Refuses at once what no build could use. It is apart from the stages, so that the API need not load the compiler. */
export function checkBuildRequest(request: BuildRequest): void {
  if (request.output === 'file') return void checkDownloadRequest(request);
  if (request.reader !== undefined) parseProposedReader(request.reader);
  if (request.reader && request.authority === 'write')
    throw new ToolError('invalid_input', 'reader: only a tool that reads has one');
  if (request.authority === 'write') return void checkWriteRequest(request);
  const task = request.sample === undefined ? outlineOf(request) : taskOf(request);
  if (request.recording !== undefined) recordedActions(request.recording, task);
  checkDescription(request.openapi, task.site);
}
