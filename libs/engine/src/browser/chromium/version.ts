import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { installedChromium, type LaunchOptions } from './launch.js';

const VERSION_TIMEOUT_MS = 3000;
const known = new Map<string | undefined, string>();

/** The version of the browser that would be started. Its program is asked once in a process, and opens nothing for that. */
export function expectedVersion({ chromiumPath }: LaunchOptions): string {
  const program = chromiumPath || installedChromium();
  if (!known.has(program)) known.set(program, (program && versionOf(program)) ?? playwrightsVersion());
  return known.get(program)!;
}

function versionOf(program: string): string | undefined {
  try {
    const printed = execFileSync(program, ['--version'], {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: VERSION_TIMEOUT_MS,
      killSignal: 'SIGKILL',
    });
    return /\d+(\.\d+){3}/.exec(printed)?.[0];
  } catch {
    // Plain requests need no browser.
    return undefined;
  }
}

/** That of its own download, read without loading Playwright. */
function playwrightsVersion(): string {
  const require = createRequire(import.meta.url);
  const list = join(dirname(require.resolve('playwright-core/package.json')), 'browsers.json');
  const { browsers } = require(list) as { browsers: { name: string; browserVersion: string }[] };
  return browsers.find(({ name }) => name === 'chromium')!.browserVersion;
}
