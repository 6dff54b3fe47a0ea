import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageFolder } from '../config/package-folder.js';

export const SDK_FILE = join(packageFolder, 'dist/libs/sdk/src/index.js');

const PACKAGE = JSON.stringify({ name: 'tooldrop', type: 'module', exports: { './sdk': './sdk.js' } });

/**
 * Puts `tooldrop/sdk` where Node looks for it from each module in `parent`, and gives that folder. A loader hook would
 * need a worker thread, which the permission model does not bind.
 */
export function provideSdk(parent: string): string {
  const folder = join(parent, 'node_modules/tooldrop');
  mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries({ 'sdk.js': readFileSync(SDK_FILE, 'utf8'), 'package.json': PACKAGE })) {
    const path = join(folder, name);
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
    // Another API may be starting a module from it.
    const fresh = `${path}.${randomUUID()}`;
    writeFileSync(fresh, text);
    renameSync(fresh, path);
  }
  return folder;
}
