import type { BuildOrder, Client, Job } from '#client';
import { formatDuration, note, oneLine, print, printableJson } from '../terminal/output.js';
import { formatTable } from '../terminal/table.js';
import { shellWord } from '../terminal/words.js';
import { withConfirmation } from './confirm.js';
import { followJob } from './jobs.js';

/** Builds a tool, and prints its name or, with `isJson`, the finished job. */
export async function buildTool(api: Client, order: BuildOrder, signal: AbortSignal, isJson = false): Promise<void> {
  const start = (replace: boolean): Promise<Job> => api.jobs.build({ ...order, replace });
  const started = await withConfirmation(start, { option: '--replace', isGiven: order.replace }, signal);
  await followBuild(api, started, order.inputs, signal, isJson);
}

/** `example` are the build's inputs, for the command that it suggests. */
export async function followBuild(
  api: Client,
  started: Job,
  example: BuildOrder['inputs'],
  signal: AbortSignal,
  isJson = false,
): Promise<void> {
  const began = performance.now();
  const job = await followJob(api, started, signal);
  if (isJson) return print(printableJson(job));
  showReport(job);
  if (job.note) note(oneLine(job.note));
  note(`Built in ${formatDuration(performance.now() - began)}. To call it:`);
  const { inputSchema } = await api.tools.get(job.tool!);
  const examples = new Map(Object.entries(example ?? {}));
  const inputs = Object.keys(inputSchema.properties ?? {}).map((name) => {
    const value = examples.get(name) ?? 'VALUE';
    return ` --input ${shellWord(`${name}=${typeof value === 'string' ? value : JSON.stringify(value)}`)}`;
  });
  note(`  tooldrop run ${job.tool}${inputs.join('')}`);
  print(job.tool);
}

export function showReport({ report }: Job): void {
  if (report?.rows.length) note(`\n${formatTable(report.rows)}\n`);
  for (const line of report?.inferred ?? []) note(`Inferred: ${oneLine(line)}`);
  for (const claim of report?.unproved ?? []) note(`Not proved: ${oneLine(claim)}`);
}
