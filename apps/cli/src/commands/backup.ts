import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { backUp } from '../backup/back-up.js';
import { homeOf } from '../settings.js';
import { Home } from '../stack/home.js';
import { readArguments } from '../terminal/arguments.js';
import { note, print } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const usage = `tooldrop backup [FILE] [--with-keys]

Writes the database and the installed modules to one file, whether toolDrop runs or not, and prints its path.
FILE may be a folder, by default the present one. The database is that of TOOLDROP_DATABASE_URL, or else the home's.

  --with-keys  Adds the vault's key and the operator's. Whoever has the file can then read every login.
               Without it, keep a copy of the vault's key elsewhere: a restore needs it.`;

export const examples = ['tooldrop backup /var/backups', 'tooldrop backup moving.tar.gz --with-keys'];

export async function run(args: string[], signal: AbortSignal): Promise<void> {
  const { positionals, values } = readArguments(args, ['[FILE]'], { 'with-keys': { type: 'boolean' } } as const);
  const withKeys = values['with-keys'] ?? false;
  const file = fileAt(resolve(positionals[0] ?? '.'));
  const context = { env: process.env, home: new Home(homeOf(process.env)), report: note, signal };
  const { vaultKeyId } = await withProgress('backing up', backUp({ file, withKeys }, context));
  print(file);
  if (withKeys) return note("It holds the vault's key and the operator's. Guard it as you would the passwords.");
  const key = `the vault's key${vaultKeyId ? ` (id ${vaultKeyId})` : ''}`;
  note(`It does not hold ${key}, without which logins and watches cannot be restored. Keep a copy of that elsewhere.`);
}

function fileAt(path: string): string {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path;
  return join(path, `tooldrop-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.tar.gz`);
}
