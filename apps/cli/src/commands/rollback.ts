import { connect } from '../client/api.js';
import { withConfirmation } from '../client/confirm.js';
import { readArguments, wholeNumber } from '../terminal/arguments.js';
import { JSON_OPTION } from '../terminal/formats.js';
import { note, oneLine, print, printableJson } from '../terminal/output.js';

export const usage = `tooldrop rollback TOOL [VERSION] [options]

Publishes an earlier version again, by default the one before that in use, and pins it so that no heal replaces it.

  --no-pin      Let the next call that fails start a heal
  --force       Do not ask, although watches need a field or an input that the version lacks
  --note TEXT   Why; kept with the new version
  --json`;

export const examples = ["tooldrop rollback droplet_shop_search 1 --note 'The redesign was taken back'"];

const OPTIONS = {
  ...JSON_OPTION,
  'no-pin': { type: 'boolean' },
  force: { type: 'boolean' },
  note: { type: 'string' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['TOOL', '[VERSION]'], OPTIONS);
  const [tool, earlier] = positionals;
  const order = { version: wholeNumber('VERSION', earlier), pin: !values['no-pin'], note: values.note };
  const published = await withConfirmation(
    (force) => connect(signal).versions.rollBack(tool!, { ...order, force }),
    { option: '--force', isGiven: values.force },
    signal,
  );
  if (values.json) return print(printableJson(published));
  note(`Rolled back, as version ${published.version}. ${oneLine(published.note ?? '')}`);
  if (order.pin) note(`It is pinned until "tooldrop versions ${tool} --unpin".`);
}
