import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { packageFolder } from '../config/package-folder.js';
import type { ModuleFolder } from './manifest.js';
import { provideSdk, SDK_FILE } from './provide-sdk.js';

const CHILD_FOLDER = join(packageFolder, 'dist/libs/services/src/modules/child');
/** What the process itself is made of. */
const OWN_FILES = [CHILD_FOLDER, join(CHILD_FOLDER, '../protocol.js'), join(packageFolder, 'package.json'), SDK_FILE];
const PROGRAMS = ['--allow-child-process', '--allow-worker', '--allow-addons'];

export interface Surroundings {
  /** The home's folder of modules. */
  dropletsFolder: string;
  /** Where keys lie. No path that a module asks for may hold one of these, or lie in one. */
  secretPaths: string[];
}

/** Node's arguments for a module's process, which may read its folder, use the network, and do what its manifest asks. */
export function confinedArguments(module: ModuleFolder, { dropletsFolder, secretPaths }: Surroundings): string[] {
  const { read = [], write = [], programs } = module.permissions ?? {};
  const real = realpathSync(module.folder);
  // A folder that is a link keeps its place in the home, from where `tooldrop/sdk` is found.
  const folder = join(realpathSync(dirname(module.folder)), basename(module.folder));
  if (`${folder}${real}`.includes('*'))
    throw new Error(`the path of its folder has a *, which Node takes for a wildcard`);
  checkLinks(real, real);
  const secrets = [...secretPaths, '/proc'].map(realPathOf);
  if (secrets.some((secret) => holds(real, secret))) throw new Error("its folder holds toolDrop's keys");
  for (const path of [...read, ...write]) {
    const asked = realPathOf(path);
    if (secrets.some((secret) => holds(asked, secret) || holds(secret, asked))) {
      throw new Error(`it asks for ${path}, which would open toolDrop's own data or keys to it`);
    }
  }

  const sdk = dirname(module.folder) === dropletsFolder ? [provideSdk(dirname(folder))] : [];
  const readable = new Set([...OWN_FILES, ...sdk, folder, real, ...read, ...write]);
  const known = (...flags: string[]): string[] => flags.filter((flag) => process.allowedNodeEnvironmentFlags.has(flag));
  return [
    // Node 22.13 renamed the flag, and Node 25 began to deny the network. SQLite opens files unchecked.
    known('--permission')[0] ?? '--experimental-permission',
    ...known('--allow-net', '--no-experimental-sqlite'),
    ...['ExperimentalWarning', 'SecurityWarning'].map((name) => `--disable-warning=${name}`),
    ...[...readable].map((path) => `--allow-fs-read=${path}`),
    ...[...new Set(write)].map((path) => `--allow-fs-write=${path}`),
    ...(programs ? PROGRAMS : []),
    ...(folder === real ? [] : ['--preserve-symlinks']),
    join(CHILD_FOLDER, 'main.js'),
    join(folder, relative(module.folder, module.main)),
  ];
}

/** Node checks a path as it is written, and then follows any link in it. A module cannot make one. */
function checkLinks(folder: string, root: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) checkLinks(path, root);
    else if (entry.isSymbolicLink() && !staysWithin(root, path)) {
      throw new Error(
        `its link ${relative(root, path)} leads nowhere, or to a way out of its folder. Put a copy there, or remove it`,
      );
    }
  }
}

/** After a link to a folder that lies higher up, `..` leads further than the written path shows. */
function staysWithin(root: string, link: string): boolean {
  if (!existsSync(link)) return false;
  const target = realpathSync.native(link);
  return holds(root, target) && (statSync(target).isFile() || target.split(sep).length >= link.split(sep).length);
}

function holds(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** Also of a path whose end does not exist yet. */
function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : join(realPathOf(dirname(path)), basename(path));
}
