import type { Client, Vault } from '#client';
import { connect } from '../client/api.js';
import { Failure, UsageFailure } from '../failure.js';
import { tryLock } from '../processes/records.js';
import { homeOf } from '../settings.js';
import { Home } from '../stack/home.js';
import { readArguments } from '../terminal/arguments.js';
import { note } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const usage = `tooldrop vault rotate

Encrypts everything in the vault with a new key, while toolDrop runs. If it is interrupted, run it again.
The earlier keys stay in the file, so that it opens every backup.
Where the keys are not the home's, first put a new one in front of them: TOOLDROP_VAULT_KEY=NEW,OLD.`;

export const examples = ['tooldrop vault rotate'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals } = readArguments(args, ['ACTION'], {});
  if (positionals[0] !== 'rotate') throw new UsageFailure(`There is no action "${positionals[0]}".`);
  const api = connect(signal);
  const home = new Home(homeOf(process.env));
  const before = await api.vault.get();
  if (before.keyFile !== home.keyFile('vault')) {
    await reencrypt(api);
    return note(
      "No key was made, since the keys are not this home's. Keep the earlier ones for the backups of their time.",
    );
  }

  const lock = tryLock(home.folder('run/rotation'));
  if (!('release' in lock)) throw new Failure(`A rotation is running (process ${lock.holder}).`);
  try {
    home.addVaultKey();
    const after = await reencrypt(api);
    if (after.keyId === before.keyId) throw new Failure(`The toolDrop at ${api.url} does not read this home's keys.`);
  } finally {
    lock.release();
  }
}

async function reencrypt(api: Client): Promise<Vault> {
  const rotated = await withProgress('encrypting', api.vault.rotate());
  note(`Values encrypted again, with key ${rotated.keyId}: ${rotated.reencrypted}.`);
  if (rotated.unreadable === 0) return rotated;
  throw new Failure(`Values under a key that toolDrop does not have: ${rotated.unreadable}. Add it behind the others.`);
}
