import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../failure.js';
import { runCommand } from '../processes/command.js';
import { withConda, withHomebrew } from './installers.js';
import type { Installer, Program } from './program.js';

const RELEASE = '1.7.0';
const RELEASE_URL = `https://github.com/temporalio/cli/releases/download/v${RELEASE}`;
const DOWNLOAD_LIMIT_MS = 10 * 60_000;

export function temporalProgram(): Program {
  return {
    title: 'Temporal',
    setting: 'TOOLDROP_TEMPORAL_BIN',
    serviceSetting: 'TOOLDROP_TEMPORAL_ADDRESS',
    names: ['temporal'],
    cacheName: 'temporal',
    usualPaths: ({ HOME }) => [
      ...(HOME ? [join(HOME, '.temporalio/bin/temporal')] : []),
      '/opt/homebrew/bin/temporal',
      '/home/linuxbrew/.linuxbrew/bin/temporal',
    ],
    async check(path) {
      if (/^temporal version/m.test(await runCommand(path, ['--version']))) return path;
      throw new Failure('it is not the Temporal CLI');
    },
    installers: [withConda('temporalio-cli'), withTemporalRelease(RELEASE_URL), withHomebrew('temporal')],
    advice: process.platform === 'darwin' ? 'brew install temporal' : 'curl -sSf https://temporal.download/cli.sh | sh',
  };
}

export function withTemporalRelease(releaseUrl: string): Installer {
  return {
    title: 'its own download',
    isAvailable: () => ['linux', 'darwin'].includes(process.platform) && ['x64', 'arm64'].includes(process.arch),
    async install(folder, { env, signal }) {
      const name = `temporal_cli_${RELEASE}_${process.platform}_${process.arch === 'x64' ? 'amd64' : 'arm64'}.tar.gz`;
      const checksums = (await download(`${releaseUrl}/checksums.txt`, signal)).toString();
      const archive = await download(`${releaseUrl}/${name}`, signal);
      if (!checksums.includes(`${createHash('sha256').update(archive).digest('hex')}  ${name}`)) {
        throw new Failure(`${name} does not match its published checksum`);
      }
      const bin = join(folder, 'bin');
      mkdirSync(bin, { recursive: true });
      writeFileSync(join(folder, name), archive);
      await runCommand('tar', ['--no-same-owner', '-xzf', join(folder, name), '-C', bin, 'temporal'], { env, signal });
      rmSync(join(folder, name));
    },
  };
}

async function download(url: string, signal?: AbortSignal): Promise<Buffer> {
  const timeout = AbortSignal.timeout(DOWNLOAD_LIMIT_MS);
  const response = await fetch(url, { signal: signal ? AbortSignal.any([signal, timeout]) : timeout });
  if (!response.ok) throw new Failure(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}
