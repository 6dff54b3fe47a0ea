import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { MAC_APPLICATIONS, shellBeside } from '#engine/browser/chromium/places';
import { Failure } from '../failure.js';
import { runCommand } from '../processes/command.js';
import { isRoot } from '../settings.js';
import { runWithProgress, withApt } from './installers.js';
import { findOnPath, type Installer, type Program } from './program.js';

const FULL_NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];

/** For builds and calls. The headless shell opens a context much faster than the full browser. */
export function chromiumProgram(): Program {
  return {
    title: 'Chromium',
    setting: 'TOOLDROP_CHROMIUM',
    serviceSetting: 'TOOLDROP_BROWSER_URL',
    names: ['chromium-headless-shell', ...FULL_NAMES],
    cacheName: 'chromium',
    usualPaths: async () => {
      const full = await playwrightsDownload();
      return [shellBeside(full), ...MAC_APPLICATIONS, full];
    },
    async check(path) {
      if (/Chrom.* \d+\.\d+/.test(await runCommand(path, ['--version']))) return path;
      throw new Failure('it is not Chromium or Chrome');
    },
    installers: [withPlaywright('--only-shell'), withApt('chromium-headless-shell'), withUnpackedDebianPackages],
    advice:
      process.platform === 'darwin'
        ? 'brew install --cask google-chrome'
        : 'npx playwright-core install --with-deps chromium',
  };
}

/** For the recorder, which needs one that can open a window. */
export function windowChromiumProgram(): Program {
  const any = chromiumProgram();
  return {
    ...any,
    title: 'Chromium with a window',
    setting: 'TOOLDROP_WINDOW_CHROMIUM',
    serviceSetting: undefined,
    names: FULL_NAMES,
    usualPaths: async (env) => [env.TOOLDROP_CHROMIUM ?? [], MAC_APPLICATIONS, await playwrightsDownload()].flat(),
    async check(path) {
      if (/headless[-_]shell$/.test(path)) throw new Failure('it is a headless shell');
      return any.check(path);
    },
    installers: [withPlaywright('--no-shell'), withApt('chromium'), withUnpackedDebianPackages],
  };
}

async function playwrightsDownload(): Promise<string> {
  return (await import('playwright-core')).chromium.executablePath();
}

function withPlaywright(choice: '--only-shell' | '--no-shell'): Installer {
  return {
    title: "Playwright's installer",
    isAvailable: () => true,
    async install(_folder, context) {
      const cli = join(dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')), 'cli.js');
      await runWithProgress(process.execPath, [cli, 'install', choice, 'chromium'], context);
    },
  };
}

/** For a user who cannot install packages: apt downloads Chromium and what it lacks, to be unpacked in the cache. */
const withUnpackedDebianPackages: Installer = {
  title: "Debian's packages, unpacked",
  isAvailable: (env) => !isRoot && findOnPath(['apt-get'], env).length > 0,
  async install(folder, context) {
    const [lists, archives] = [join(folder, 'apt/lists'), join(folder, 'apt/archives')];
    for (const path of [join(lists, 'partial'), join(archives, 'partial'), join(folder, 'bin')]) {
      mkdirSync(path, { recursive: true });
    }
    const settings = [`Dir::State::Lists=${lists}`, `Dir::Cache=${join(folder, 'apt')}`, 'Debug::NoLocking=1'];
    const apt = (...args: string[]): Promise<void> =>
      runWithProgress('apt-get', [...settings.flatMap((setting) => ['-o', setting]), ...args], context);
    await apt('update');
    await apt('install', '--download-only', '--yes', '--no-install-recommends', 'chromium');
    for (const name of readdirSync(archives).filter((each) => each.endsWith('.deb'))) {
      await runWithProgress('dpkg-deb', ['--extract', join(archives, name), join(folder, 'root')], context);
    }
    rmSync(join(folder, 'apt'), { recursive: true });
    writeFileSync(join(folder, 'bin/chromium'), UNPACKED_LAUNCHER, { mode: 0o755 });
  },
};

const UNPACKED_LAUNCHER = `#!/bin/sh
root="\${0%/*}/../root"
for folder in "$root"/lib/*-linux-* "$root"/usr/lib/*-linux-* "$root"/usr/lib/*-linux-*/pulseaudio; do
  LD_LIBRARY_PATH="$folder\${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
done
export LD_LIBRARY_PATH
exec "$root/usr/lib/chromium/chromium" "$@"
`;
