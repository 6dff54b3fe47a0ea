import { restore } from '../backup/restore.js';
import { homeOf, startCommand } from '../settings.js';
import { Home } from '../stack/home.js';
import { readArguments } from '../terminal/arguments.js';
import { note } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const usage = `tooldrop restore FILE [--vault-key FILE] [--replace] [--without-vault-key]

Restores a backup into the home, and into the database of TOOLDROP_DATABASE_URL if that is set. Stop toolDrop first.
A backup holds SQL and modules that will run, so restore only your own.

  --vault-key FILE     The vault's key, unless the backup, the home or TOOLDROP_VAULT_KEY has it.
  --replace            Restores although there is data. The home's is moved to a folder "replaced-..." in it.
                       That of an outside database is deleted.
  --without-vault-key  Restores although the key is lost. Logins, watches and webhooks must be made again.`;

export const examples = [
  'tooldrop restore tooldrop-20270101T030000Z.tar.gz --vault-key vault.key',
  'tooldrop restore moving.tar.gz --replace',
];

const OPTIONS = {
  'vault-key': { type: 'string' },
  replace: { type: 'boolean' },
  'without-vault-key': { type: 'boolean' },
} as const;

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['FILE'], OPTIONS);
  const order = {
    file: positionals[0]!,
    vaultKeyFile: values['vault-key'],
    mayReplace: values.replace ?? false,
    withoutVaultKey: values['without-vault-key'] ?? false,
  };
  const context = { env: process.env, home: new Home(homeOf(process.env)), report: note, signal };
  const { manifest, setAside } = await withProgress('restoring', restore(order, context));
  note(`Restored the backup of ${manifest.createdAt}. Start toolDrop with "${startCommand}".`);
  if (setAside) note(`What the home held before is in ${setAside}. Delete that when all is well.`);
  note('Jobs and approvals that were open then will be ended, and standing approvals withdrawn.');
  note(
    'People, apps and logins are paused, since you may have revoked some after the backup. Check each in the dashboard,',
  );
  note('or with "tooldrop users", "tooldrop clients" and "tooldrop login list", and confirm those that still hold.');
}
