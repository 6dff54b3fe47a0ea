import { ToolError } from '#recipes';
import { recordedActions } from '../explore/recorded-actions.js';
import { outlineOf, type Task } from '../spec/task.js';
import type { BuildRequest } from '../spec/types.js';
import { asText } from '../values/text.js';
import { writesIn } from './file/sent.js';

/** Refuses at once what no build of a write could use. */
export function checkWriteRequest(request: BuildRequest): Task {
  const task = outlineOf(request);
  const values = Object.entries(task.inputs).filter(([, value]) => typeof value !== 'boolean');
  const twin = values.find(([, value], at) => values.findIndex(([, other]) => asText(other) === asText(value)) < at);
  if (twin)
    throw new ToolError(
      'invalid_input',
      `inputs.${twin[0]}: give each input of a write an example of its own, so that they can be told apart`,
    );
  if (request.recording !== undefined) recordedActions(request.recording, task);
  else if (request.traffic && task.files)
    throw new ToolError(
      'invalid_input',
      'An upload is built from its page or a recording, and not from a HAR file or cURL command',
    );
  else if (request.traffic) writesIn(request.traffic, task);
  return task;
}
