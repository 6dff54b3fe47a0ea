import type { Finding } from '../doctor/finding.js';
import { examineMachine } from '../doctor/machine.js';
import { examineService } from '../doctor/service.js';
import { Failure } from '../failure.js';
import { readArguments } from '../terminal/arguments.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { oneLine, print, printableJson } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const usage = `tooldrop doctor [--json]

Checks the programs that toolDrop needs, the running service, its model, and what waits for you. It changes and installs
nothing. The exit code is 1 if there is a problem.`;

export const examples = ['tooldrop doctor'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { values } = readArguments(args, [], JSON_OPTION);
  const exams = Promise.all([examineMachine(process.env), examineService(process.env, signal)]);
  const findings = (await withProgress('checking', exams)).flat();
  signal.throwIfAborted();
  print(values.json ? printableJson(findings) : findings.map(format).join('\n'));
  const { length } = findings.filter(({ level }) => level === 'problem');
  if (length > 0) throw new Failure(`\n${length} ${length === 1 ? 'problem' : 'problems'}.`);
}

function format({ level, subject, detail, remedy }: Finding): string {
  const line = `${level.padEnd(8)} ${subject.padEnd(10)} ${oneLine(detail)}`;
  return remedy ? `${line}\n${' '.repeat(20)}> ${oneLine(remedy)}` : line;
}
