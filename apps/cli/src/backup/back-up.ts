import { existsSync } from 'node:fs';
import { cp, lstat, mkdir, mkdtemp, readdir, readlink, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { Failure, messageOf } from '../failure.js';
import { packageVersion } from '../settings.js';
import { Home } from '../stack/home.js';
import type { ServiceContext } from '../stack/service.js';
import { DUMP, FORMAT, MANIFEST, type Manifest, pack } from './archive.js';
import { Database } from './database.js';
import { hasDatabase, runningDatabaseUrl, withOwnPostgres } from './local-postgres.js';
import { idOfKey, keysIfThere, keysInSettings, type VaultKeys } from './vault-keys.js';

export interface BackupOrder {
  file: string;
  withKeys: boolean;
}

/** The file appears whole or not at all. */
export async function backUp({ file, withKeys }: BackupOrder, context: ServiceContext): Promise<Manifest> {
  const { env, home } = context;
  if (existsSync(file)) throw new Failure(`${file} exists already. Choose another name, or remove it first.`);
  if (!env.TOOLDROP_DATABASE_URL && !hasDatabase(home)) {
    throw new Failure(`There is no database in ${home.path}. Set TOOLDROP_HOME, or TOOLDROP_DATABASE_URL.`);
  }
  if (withKeys && vaultKeysOf(context).length === 0) {
    throw new Failure(`There is no vault key in ${home.path} to add. Set TOOLDROP_VAULT_KEY or TOOLDROP_HOME.`);
  }

  // Beside the file, where there is room for it and from where it can be renamed.
  const scratch = await mkdtemp(join(dirname(file), '.tooldrop-backup-')).catch((error: unknown) => {
    throw new Failure(`Cannot write to ${dirname(file)}: ${messageOf(error)}.`);
  });
  try {
    const contents = join(scratch, 'contents');
    await mkdir(contents);
    const manifest = await gather(contents, withKeys, context);
    await pack(contents, join(scratch, 'packed'));
    context.signal?.throwIfAborted();
    await rename(join(scratch, 'packed'), file);
    return manifest;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function gather(contents: string, withKeys: boolean, context: ServiceContext): Promise<Manifest> {
  const { env, home } = context;
  const createdAt = new Date().toISOString();
  const dump = (url: string): Promise<number> => new Database(url, context).dump(join(contents, DUMP));
  const url = env.TOOLDROP_DATABASE_URL || runningDatabaseUrl(home);
  const pgDump = await (url ? dump(url) : withOwnPostgres(context, dump));
  await copyModules(join(home.path, 'droplets'), join(contents, 'droplets'), context);

  // Read after the dump, since a rotation during it has added a key and kept the one before.
  const keys = vaultKeysOf(context);
  if (withKeys) {
    const copy = new Home(contents);
    copy.writeKeys('vault', keys);
    const hasOperatorKey = env.TOOLDROP_API_KEY || existsSync(home.keyFile('operator'));
    if (hasOperatorKey) copy.writeKeys('operator', [env.TOOLDROP_API_KEY || home.key('operator')]);
  }
  const manifest = { format: FORMAT, tooldrop: packageVersion(), createdAt, pgDump, vaultKeyId: keys.map(idOfKey)[0] };
  await writeFile(join(contents, MANIFEST), `${JSON.stringify(manifest, null, 2)}\n`);
  return manifest;
}

function vaultKeysOf({ env, home }: ServiceContext): VaultKeys {
  const named = keysInSettings(env);
  return named.length > 0 ? named : keysIfThere(home.keyFile('vault'));
}

/** A module that is a link to its author's folder is copied as that folder. */
async function copyModules(from: string, to: string, { report }: ServiceContext): Promise<void> {
  await mkdir(to, { mode: 0o700 });
  const names = existsSync(from) ? await readdir(from) : [];
  // The hidden ones are installs under way.
  for (const name of names.filter((each) => !each.startsWith('.') && existsSync(join(from, each)))) {
    const module = await realpath(join(from, name));
    const filter = async (path: string): Promise<boolean> => {
      const isKept = await staysWithin(module, path);
      if (!isKept) report(`Left out ${path}, which is no file, folder or link within its module.`);
      return isKept;
    };
    await cp(module, join(to, name), { recursive: true, verbatimSymlinks: true, filter });
  }
}

async function staysWithin(module: string, path: string): Promise<boolean> {
  const stat = await lstat(path);
  if (!stat.isSymbolicLink()) return stat.isFile() || stat.isDirectory();
  const target = await readlink(path);
  return !isAbsolute(target) && resolve(dirname(path), target).startsWith(module + sep);
}
