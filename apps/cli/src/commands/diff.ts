import { connect } from '../client/api.js';
import { readArguments, wholeNumber } from '../terminal/arguments.js';
import { formatComparison } from '../terminal/comparison.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop diff TOOL [FROM] [TO] [--json]

Shows what differs between two versions, step by step. TO is by default the version in use, and FROM the one before.`;

export const examples = ['tooldrop diff droplet_shop_search', 'tooldrop diff droplet_shop_search 1 3'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL', '[FROM]', '[TO]'], JSON_OPTION);
  const [tool, from, to] = positionals;
  const versions = { from: wholeNumber('FROM', from), to: wholeNumber('TO', to) };
  const comparison = await connect(signal).versions.compare(tool!, versions);
  print(values.json ? printableJson(comparison) : formatComparison(comparison));
}
