import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../failure.js';
import { runCommand } from '../processes/command.js';
import { cacheOf } from '../settings.js';
import { withConda, withHomebrew } from './installers.js';
import type { Installer, Program } from './program.js';

const RELEASE = '1.7.0';
/** The server in that release. */
const RELEASE_SERVER = '1.31';
const RELEASE_URL = `https://github.com/temporalio/cli/releases/download/v${RELEASE}`;
const DOWNLOAD_LIMIT_MS = 10 * 60_000;

/** `dataVersion` is that of the server which wrote the home's database. The development server migrates none. */
export function temporalProgram(dataVersion?: string): Program {
  const anyVersion: Program = {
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
      const version = await serverVersionOf(path);
      if (dataVersion === undefined || version === dataVersion) return path;
      throw new Failure(
        `its server is version ${version}, and Temporal's data in the home needs version ${dataVersion}. ` +
          'To change versions, delete the folder "temporal" in the home: only jobs that are still open are lost',
      );
    },
    installers: [withConda('temporalio-cli'), withTemporalRelease(RELEASE_URL), withHomebrew('temporal')],
    advice: process.platform === 'darwin' ? 'brew install temporal' : 'curl -sSf https://temporal.download/cli.sh | sh',
  };
  if (dataVersion === undefined) return anyVersion;
  const isKnown = dataVersion === RELEASE_SERVER;
  return {
    ...anyVersion,
    title: `Temporal with server ${dataVersion}`,
    // An install must not take the place of the copy that another home needs.
    cacheName: `temporal-${dataVersion}`,
    usualPaths: async (env) => [...(await anyVersion.usualPaths(env)), join(cacheOf(env), 'temporal/bin/temporal')],
    installers: isKnown
      ? [withConda(`temporalio-cli=${RELEASE}`), withTemporalRelease(RELEASE_URL)]
      : anyVersion.installers,
    advice: `curl -sSf https://temporal.download/cli.sh | sh -s -- --version ${isKnown ? RELEASE : 'VERSION'}`,
  };
}

/** Major and minor, with which the database's schema changes. Some builds of the CLI do not know their own version. */
export async function serverVersionOf(path: string): Promise<string> {
  const version = /^temporal version .*server (\d+\.\d+)/im.exec(await runCommand(path, ['--version']))?.[1];
  if (version === undefined) throw new Failure('it is not the Temporal CLI');
  return version;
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
