import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runStep } from './run.mjs';

const STAMP = join(root, 'dist/.sources');
const SOURCE_FOLDERS = ['apps', 'libs'];
const CONFIGURATION = ['package.json', 'package-lock.json', 'tsconfig.json'];
const TEST_OR_HIDDEN = /\.spec\.ts$|^testing$|^\./;
const OUTPUT = /\.(js|js\.map|d\.ts)$/;
/** The steps after tsc replace these whole. */
const BUNDLED = ['apps/dashboard', 'apps/worker/workflow-bundle.js'];
const DASHBOARD_BUILD = ['node_modules/vite/bin/vite.js', 'build', 'apps/dashboard', '--logLevel', 'warn'];
/** Whatever the shell says, so that React's slow development build is never shipped. */
const PRODUCTION = { ...process.env, NODE_ENV: 'production' };

export function isBuilt() {
  return existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint();
}

export async function build() {
  const sources = fingerprint();
  rmSync(STAMP, { force: true });
  await runStep('Compiling', process.execPath, ['node_modules/typescript/bin/tsc']);
  SOURCE_FOLDERS.forEach(removeStaleOutput);
  await runStep('Bundling the workflows', process.execPath, ['dist/apps/worker/src/bundle-workflows.js']);
  await runStep('Building the dashboard', process.execPath, DASHBOARD_BUILD, { env: PRODUCTION });
  writeFileSync(STAMP, sources);
}

/** tsc leaves the output of a source that has moved or gone, where it could still be imported, and would be packed. */
function removeStaleOutput(folder) {
  for (const entry of readdirSync(join(root, 'dist', folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (BUNDLED.includes(path)) continue;
    if (!existsSync(join(root, path.replace(OUTPUT, '.ts')))) rmSync(join(root, 'dist', path), { recursive: true });
    else if (entry.isDirectory()) removeStaleOutput(path);
  }
}

/** Of contents, not times, which a checkout or a copy changes. */
function fingerprint() {
  const hash = createHash('sha256');
  for (const file of [...CONFIGURATION, ...SOURCE_FOLDERS.flatMap(filesIn).sort()]) {
    hash.update(`\0${file}\0`).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

function filesIn(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter((entry) => !TEST_OR_HIDDEN.test(entry.name))
    .flatMap((entry) => (entry.isDirectory() ? filesIn(join(folder, entry.name)) : join(folder, entry.name)));
}
