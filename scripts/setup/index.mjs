// Makes a clone ready to run. This runs before any package is installed, so it uses Node's own modules alone.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { build, isBuilt } from './build.mjs';
import { hasDependencies, installDependencies } from './dependencies.mjs';
import { withLock } from './lock.mjs';
import { root } from './run.mjs';

const OLDEST_NODE = '20.20';

export async function setUp() {
  try {
    if (process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0) {
      throw new Error(`toolDrop needs Node.js ${OLDEST_NODE} or later, and this is ${process.versions.node}.`);
    }
    const isInstalledPackage = !existsSync(join(root, 'tsconfig.json'));
    if (isInstalledPackage || (hasDependencies() && isBuilt())) return;
    await withLock(join(root, 'dist/.lock'), async () => {
      if (!hasDependencies()) await installDependencies();
      if (!isBuilt()) await build();
    });
  } catch (error) {
    console.error(error.message);
    process.exit(1);
  }
}
