import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, runStep } from './run.mjs';

/** Whether what is installed satisfies the lock file. npm writes its own list last, so a broken-off install has none. */
export function hasDependencies() {
  const installed = packagesIn('node_modules/.package-lock.json');
  if (!installed) return false;
  return Object.entries(packagesIn('package-lock.json') ?? {}).every(([path, wanted]) => {
    if (path === '' || (wanted.optional && !installed[path])) return true;
    return installed[path]?.version === wanted.version && existsSync(join(root, path, 'package.json'));
  });
}

export function installDependencies() {
  // The compiler is a development dependency, which NODE_ENV=production would leave out.
  const args = ['ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  return runStep('Installing packages', 'npm', args, { env: { ...process.env, TOOLDROP_IS_SETTING_UP: '1' } });
}

function packagesIn(file) {
  try {
    return JSON.parse(readFileSync(join(root, file), 'utf8')).packages;
  } catch {
    return undefined;
  }
}
