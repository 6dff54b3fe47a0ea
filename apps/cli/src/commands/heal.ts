import { connect } from '../client/api.js';
import { showReport } from '../client/builds.js';
import { followJob } from '../client/jobs.js';
import { readArguments } from '../terminal/arguments.js';
import { formatComparison } from '../terminal/comparison.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { note, print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop heal TOOL [--json]

Repairs a tool whose site has changed, asks what the page leaves open, and prints what differs in the new version.
A tool that works is left as it is. After Ctrl-C the heal goes on.`;

export const examples = ['tooldrop heal droplet_shop_search'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL'], JSON_OPTION);
  const tool = positionals[0]!;
  const api = connect(signal);
  const job = await followJob(api, await api.tools.heal(tool), signal);
  if (values.json) return print(printableJson(job));
  if (job.version === undefined) return note('It works, and was left as it is.');
  showReport(job);
  print(formatComparison(await api.versions.compare(tool, { to: job.version })));
  note(`Healed, as version ${job.version}. "tooldrop rollback ${tool}" takes that back.`);
}
