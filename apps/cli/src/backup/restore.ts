import { existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../failure.js';
import { Home } from '../stack/home.js';
import type { ServiceContext } from '../stack/service.js';
import { DUMP, type Manifest, unpack } from './archive.js';
import { Database } from './database.js';
import { hasDatabase, withOwnPostgres } from './local-postgres.js';
import { idOfKey, keysIfThere, keysInSettings, readKeys, type VaultKeys } from './vault-keys.js';

export interface RestoreOrder {
  file: string;
  mayReplace: boolean;
  vaultKeyFile?: string;
  /** The key is lost, and what it encrypted is given up. */
  withoutVaultKey: boolean;
}

export interface Restored {
  manifest: Manifest;
  /** The folder that has what the home held before. */
  setAside?: string;
}

const REPLACE_ADVICE = 'Nothing was restored. Add --replace to put the backup in its place.';

/** Everything is checked and prepared in a folder aside, so that a failure leaves the home as it was. */
export async function restore(order: RestoreOrder, context: ServiceContext): Promise<Restored> {
  const { env, home, signal } = context;
  const release = home.claim();
  const draft = new Home(join(home.path, 'restoring'));
  try {
    await home.endLeftovers();
    await draft.endLeftovers();
    const outside = env.TOOLDROP_DATABASE_URL ? new Database(env.TOOLDROP_DATABASE_URL, context) : undefined;
    if (!order.mayReplace && ((!outside && hasDatabase(home)) || hasEntries(join(home.path, 'droplets')))) {
      throw new Failure(`${home.path} holds data. ${REPLACE_ADVICE}`);
    }

    rmSync(draft.path, { recursive: true, force: true });
    const backup = new Home(draft.folder('backup'));
    const manifest = await unpack(order.file, backup.path, signal);
    const isKeyLost = !prepareKeys(order, manifest, { backup, draft }, context);
    renameSync(backup.folder('droplets'), join(draft.path, 'droplets'));

    const load = (database: Database, isReplacing: boolean): Promise<void> =>
      database.load(join(backup.path, DUMP), manifest.pgDump, { isReplacing, isKeyLost });
    if (outside) await load(outside, await mustBeCleared(outside, order));
    else await withOwnPostgres({ ...context, home: draft }, (url) => load(new Database(url, context), false));
    return { manifest, setAside: takeOver(draft, home) };
  } finally {
    rmSync(draft.path, { recursive: true, force: true });
    release();
  }
}

async function mustBeCleared(database: Database, { mayReplace }: RestoreOrder): Promise<boolean> {
  const { isEmpty, isToolDrops, isInUse } = await database.state();
  const name = 'The database at TOOLDROP_DATABASE_URL';
  if (isInUse) throw new Failure(`${name} is in use. Stop every API and worker first.`);
  if (isEmpty) return false;
  if (!isToolDrops) throw new Failure(`${name} holds tables that are not toolDrop's. Restore into an empty one.`);
  if (!mayReplace) throw new Failure(`${name} holds data. ${REPLACE_ADVICE}`);
  return true;
}

/**
 * Puts in the draft the keys that the home must get. Keys that a setting names are written nowhere.
 * False if none opens the backup.
 */
function prepareKeys(
  order: RestoreOrder,
  { vaultKeyId }: Manifest,
  { backup, draft }: Record<'backup' | 'draft', Home>,
  { env, home, report }: ServiceContext,
): boolean {
  const fits = (keys: VaultKeys): boolean =>
    keys.some((key) => vaultKeyId === undefined || idOfKey(key) === vaultKeyId);
  const [named, own] = [keysInSettings(env), keysIfThere(home.keyFile('vault'))];
  const offered =
    order.vaultKeyFile === undefined ? keysIfThere(backup.keyFile('vault')) : readKeys(order.vaultKeyFile);
  const keys = named.length > 0 ? [named].find(fits) : [offered, own].find(fits);

  if (!keys && !order.withoutVaultKey) {
    const needed = `The backup needs its vault key${vaultKeyId ? ` (id ${vaultKeyId})` : ''}`;
    const advice =
      named.length > 0
        ? 'and TOOLDROP_VAULT_KEY or TOOLDROP_VAULT_KEY_FILE names another'
        : 'which was not given: add --vault-key FILE, with the keys/vault.key of the home that it came from';
    throw new Failure(`${needed}, ${advice}. Nothing was restored. If the key is lost, add --without-vault-key.`);
  }
  if (!keys)
    report(
      "Without the vault's key, logins, watches and webhooks must be made again, and tools lose their examples, choices and checks until they are built again.",
    );
  else if (vaultKeyId === undefined) report('The backup was made without its vault key, so this one is not checked.');

  // The home's own keys stay behind them, for its other backups.
  if (keys === offered) draft.writeKeys('vault', [...new Set([...offered, ...own])]);
  // The home's own is kept, since the backup's may have been given up for it.
  if (!env.TOOLDROP_API_KEY && !existsSync(home.keyFile('operator')) && existsSync(backup.keyFile('operator'))) {
    draft.writeKeys('operator', [backup.key('operator')]);
  }
  return keys !== undefined;
}

/** Nothing of the home is deleted. Temporal starts anew, and the worker makes its schedules again from the database. */
function takeOver(draft: Home, home: Home): string | undefined {
  const aside = join(home.path, `replaced-${new Date().toISOString().replaceAll(':', '-')}`);
  const paths = ['droplets', 'keys/vault.key', 'keys/operator.key', 'keys/postgres.key', 'postgres'];
  const prepared = paths.filter((path) => existsSync(join(draft.path, path)));
  for (const path of ['temporal', ...prepared]) {
    const present = join(home.path, path);
    if (path.startsWith('keys/') ? existsSync(present) : hasEntries(present)) move(present, join(aside, path));
  }
  for (const path of prepared) move(join(draft.path, path), join(home.path, path));
  return existsSync(aside) ? aside : undefined;
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
  renameSync(from, to);
}

function hasEntries(folder: string): boolean {
  return existsSync(folder) && readdirSync(folder).length > 0;
}
