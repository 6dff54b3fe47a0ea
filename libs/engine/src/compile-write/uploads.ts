import { type ActionStep, escapeTemplate, type HttpStep, type JsonObject, ToolError } from '#recipes';
import type { StoppedRequest } from '../browser/requests/write-guard.js';
import type { Upload } from '../net/bodies/uploads.js';
import type { Task } from '../spec/task.js';
import { asText } from '../values/text.js';

/** How a page is told the path of a chosen file, and so what a recording has. */
const RECORDED_PATH = /^C:\\fakepath\\/;
const FILE_FIELD = 'input[type="file"]';

/** The example's files under these inputs' names. Under another name one is longer, so that all that depends on it varies. */
export function uploadsFor({ files = {} }: Task, inputs: JsonObject): Upload[] {
  return Object.entries(files).flatMap(([input, example]) => {
    if (!(input in inputs)) return [];
    const name = asText(inputs[input]);
    const bytes = name === example.name ? example.bytes : Buffer.concat([example.bytes, Buffer.from(name)]);
    return { input, name, mediaType: example.mediaType, size: bytes.length, read: () => [bytes] };
  });
}

/** A recording cannot hold a file. It has at most the name of one, and else the files are chosen before its last action. */
export function choosingFiles(actions: ActionStep[], { files = {} }: Task): ActionStep[] {
  const left = Object.values(files).map(({ name }) => name);
  const chosen = actions.map((step) => {
    if (step.op !== 'fill' || left.length === 0) return step;
    const at = left.findIndex((name) => step.value.replace(RECORDED_PATH, '') === escapeTemplate(name));
    if (at < 0 && !RECORDED_PATH.test(step.value)) return step;
    return { ...step, value: escapeTemplate(left.splice(Math.max(at, 0), 1)[0]!) };
  });
  const added = left.map((name, at): ActionStep => ({
    op: 'fill',
    target: [left.length > 1 ? `xpath/(//input[@type="file"])[${at + 1}]` : FILE_FIELD],
    value: escapeTemplate(name),
  }));
  return chosen.toSpliced(
    chosen.findLastIndex(({ op }) => op === 'click' || op === 'press'),
    0,
    ...added,
  );
}

/** The inputs whose file the request does not have as it is. */
export function filesNotIn({ files: carried = [] }: StoppedRequest, { files = {} }: Task): string[] {
  return Object.keys(files).filter((input) => !carried.some(({ file }) => file.input === input));
}

/** A page may also write a file into its request as base64, which only it can repeat. */
export function checkFilesAreSent(write: StoppedRequest, task: Task): void {
  const body = write.body?.replaceAll('\\/', '/') ?? '';
  const lost = filesNotIn(write, task).find((input) => !body.includes(task.files![input]!.bytes.toString('base64')));
  if (lost === undefined) return;
  throw new ToolError(
    'build_failed',
    `The request that makes the change does not carry the file ${lost}. A page that sends a file ahead of its form, in pieces or changed is not supported`,
  );
}

/** Marks where the files go. */
export function withUploads(step: HttpStep, { files = [] }: StoppedRequest): HttpStep {
  if (files.length === 0) return step;
  const uploads = files.map(({ file, field }) => ({ input: file.input, ...(field !== undefined && { field }) }));
  return { ...step, write: { ...step.write, uploads } };
}
