// Most of a start is spent on finding and compiling some thousand modules, and the tests start API and worker eighty
// times. So their stacks run the build with each app joined into one file. `start` and `demo` run it as it is.
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build, type Plugin } from 'rolldown';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    appsFolder: string;
  }
}

const DIST = join(import.meta.dirname, '../../dist');
/** These read files that lie beside their own, or would be bundled twice, each with its own record of decorators. */
const LEFT_OUT = { api: ['playwright-core', /^class-transformer/], worker: ['playwright-core', /^@temporalio\//] };

const keepAddresses: Plugin = {
  name: 'keep-addresses',
  transform: {
    filter: { code: 'import.meta.url' },
    handler: (code, file) => code.replaceAll('import.meta.url', JSON.stringify(pathToFileURL(file).href)),
  },
};

/** What these ask for with a `require` of their own is bundled already, and would be loaded again from its files. */
const bundleRequires: Plugin = {
  name: 'bundle-requires',
  transform: {
    filter: { id: /@nestjs\/(typeorm|mapped-types)\// },
    handler: (code) => code.replace('const require = createRequire(import.meta.url);', ''),
  },
};

/** Only a script's compiled code can be kept, and a script cannot await. Nothing follows the `await` of a main file. */
const dropLastAwait: Plugin = {
  name: 'drop-last-await',
  transform: { filter: { id: /src\/main\.js$/ }, handler: (code) => code.replace(/^await /m, '') },
};

export default async function bundleApps(project: TestProject): Promise<() => void> {
  // Within the project, so that the packages that are left out are found.
  const folder = mkdtempSync(join(DIST, 'bundles-'));
  for (const [app, external] of Object.entries(LEFT_OUT)) {
    await build({
      input: join(DIST, 'apps', app, 'src/main.js'),
      platform: 'node',
      external,
      plugins: [bundleRequires, keepAddresses, dropLastAwait],
      // It would warn of each optional package of Nest's that is not installed.
      logLevel: 'silent',
      output: {
        file: join(folder, app, 'src/bundle.cjs'),
        format: 'cjs',
        strict: true,
        dynamicImportInCjs: false,
        codeSplitting: false,
        keepNames: true,
        comments: false,
      },
    });
    copyFileSync(join(import.meta.dirname, 'run-bundle.mjs'), join(folder, app, 'src/main.js'));
  }
  project.provide('appsFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
