import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Failure } from './failure.js';

/** An empty variable counts as not set. */
export type Environment = Record<string, string | undefined>;

/** What only the command reads, described for docs/settings.md. */
export const COMMAND_VARIABLES = {
  TOOLDROP_URL: "Commands use the API at this address, in place of the home's.",
  TOOLDROP_APP_KEY: "`tooldrop mcp` uses this app's key.",
  TOOLDROP_POSTGRES_BIN: 'This is Postgres or its folder, in place of one that is found or installed.',
  TOOLDROP_TEMPORAL_BIN: 'This is the Temporal CLI or its folder.',
  TOOLDROP_PG_DUMP: 'Backups use this `pg_dump`, and the `pg_restore` and `psql` beside it.',
  TOOLDROP_WINDOW_CHROMIUM: '`record` and `login --browser` open this browser.',
  TOOLDROP_CACHE:
    'Programs are installed here: by default in `~/.cache/tooldrop`, on macOS in `~/Library/Caches/tooldrop`, and for root in `/var/cache/tooldrop`.',
  TOOLDROP_INSTALL: 'With `never`, no program is installed.',
};

const DEFAULT_PORT = 4747;

export const isRoot = process.getuid?.() === 0;

/** The folder of package.json, whether this runs from source or from `dist`. */
export const packageFolder = findPackageFolder(dirname(fileURLToPath(import.meta.url)));

/** A clone has its sources, and an installed package does not. */
export const startCommand = existsSync(join(packageFolder, 'tsconfig.json')) ? 'npm start' : 'tooldrop start';

export function hasScreen(env: Environment): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(join(packageFolder, 'package.json'), 'utf8')) as { version: string }).version;
}

export function homeOf(env: Environment): string {
  return resolve(env.TOOLDROP_HOME || join(homedir(), '.tooldrop'));
}

export function cacheOf(env: Environment): string {
  if (env.TOOLDROP_CACHE) return resolve(env.TOOLDROP_CACHE);
  // Postgres runs under another account then, which cannot reach programs below root's own folder.
  if (isRoot) return '/var/cache/tooldrop';
  if (process.platform === 'darwin') return join(homedir(), 'Library/Caches/tooldrop');
  return join(env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tooldrop');
}

export function listenAddressOf(env: Environment): { host: string; port: number } {
  const text = env.TOOLDROP_PORT || String(DEFAULT_PORT);
  const port = Number(text);
  if (!/^\d+$/.test(text) || port < 1 || port > 65_535) {
    throw new Failure(`TOOLDROP_PORT must be a number from 1 to 65535, not "${text}".`);
  }
  return { host: env.TOOLDROP_HOST || '127.0.0.1', port };
}

/** Where this machine reaches the API that these settings start. */
export function localUrlOf(env: Environment): string {
  const { host, port } = listenAddressOf(env);
  if (host === '0.0.0.0' || host === '::') return `http://127.0.0.1:${port}`;
  return `http://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

function findPackageFolder(folder: string): string {
  const isFound = existsSync(join(folder, 'package.json')) || folder === dirname(folder);
  return isFound ? folder : findPackageFolder(dirname(folder));
}
