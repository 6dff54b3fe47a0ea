import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import type { Environment } from '../settings.js';
import { scratchFolder, writeScript } from '../testing/scratch.js';
import { withConda } from './installers.js';
import { obtainProgram } from './obtain.js';
import { postgresProgram } from './postgres.js';
import type { Installer, Program } from './program.js';
import { temporalProgram, withTemporalRelease } from './temporal.js';

const TEMPORAL = 'echo "temporal version 1.7.0 (Server 1.31.0, UI 2.49.1)"';

let folder: string;
let env: Environment;
let reports: string[];

beforeEach(() => {
  folder = scratchFolder();
  env = { PATH: join(folder, 'bin'), TOOLDROP_CACHE: join(folder, 'cache') };
  reports = [];
});

/** Sees nothing of this machine, and installs only in the given ways. */
function obtain(program: Program, ...installers: Installer[]) {
  return obtainProgram({ ...program, usualPaths: () => [], installers }, { env, report: (line) => reports.push(line) });
}

function installer(install: (target: string) => unknown): Installer {
  return { title: 'a test', isAvailable: () => true, install: async (target) => void (await install(target)) };
}

const working = installer((target) => writeScript(join(target, 'bin/temporal'), TEMPORAL));

function writePostgres(version: string) {
  writeScript(join(folder, version, 'initdb'), '');
  return writeScript(join(folder, version, 'postgres'), `echo 'postgres (PostgreSQL) ${version}.2'`);
}

describe('finding', () => {
  it('prefers the setting to PATH, and PATH to an install', async () => {
    const onPath = writeScript(join(folder, 'bin/temporal'), TEMPORAL);
    expect(await obtain(temporalProgram(), working)).toBe(onPath);
    env.TOOLDROP_TEMPORAL_BIN = writeScript(join(folder, 'other'), TEMPORAL);
    expect(await obtain(temporalProgram(), working)).toBe(join(folder, 'other'));
  });

  it('refuses a wrong setting instead of looking further', async () => {
    writeScript(join(folder, 'bin/temporal'), TEMPORAL);
    env.TOOLDROP_TEMPORAL_BIN = join(folder, 'missing');
    await expect(obtain(temporalProgram())).rejects.toThrow(/TOOLDROP_TEMPORAL_BIN is .*missing.*no program there/);
    env.TOOLDROP_TEMPORAL_BIN = writeScript(join(folder, 'other'), 'echo something else');
    await expect(obtain(temporalProgram())).rejects.toThrow('it is not the Temporal CLI');
  });

  it("takes only the Temporal whose server wrote the home's data", async () => {
    const later = writeScript(join(folder, 'bin/temporal'), TEMPORAL.replace('1.31', '1.32'));
    await expect(obtain(temporalProgram('1.31'))).rejects.toThrow(/is version 1\.32, .* needs version 1\.31/);
    expect(await obtain(temporalProgram('1.31'), working)).toBe(join(folder, 'cache/temporal-1.31/bin/temporal'));
    expect(await obtain(temporalProgram('1.32'))).toBe(later);
    env.TOOLDROP_TEMPORAL_BIN = later;
    await expect(obtain(temporalProgram('1.31'))).rejects.toThrow('needs version 1.31');
  });

  it('follows a link to the folder that has initdb, and takes such a folder as the setting', async () => {
    const real = writePostgres('16');
    mkdirSync(join(folder, 'bin'));
    symlinkSync(real, join(folder, 'bin/postgres'));
    expect(await obtain(postgresProgram())).toBe(real);
    const newer = writePostgres('17');
    env.TOOLDROP_POSTGRES_BIN = join(folder, '17');
    expect(await obtain(postgresProgram())).toBe(newer);
  });

  it('picks the Postgres that can read the data', async () => {
    const [, older] = [writePostgres('18'), writePostgres('15')];
    env.PATH = `${join(folder, '18')}:${join(folder, '15')}`;
    expect(await obtain(postgresProgram('15'))).toBe(older);
    await expect(obtain(postgresProgram('16'))).rejects.toThrow(/needs version 16[^]*install postgresql[-@]16/);
  });
});

describe('installing', () => {
  it('happens once, also when two ask at the same time', async () => {
    const paths = await Promise.all([obtain(temporalProgram(), working), obtain(temporalProgram(), working)]);
    paths.push(await obtain(temporalProgram(), working));
    expect(new Set(paths)).toEqual(new Set([join(folder, 'cache/temporal/bin/temporal')]));
    expect(reports.filter((line) => line.startsWith('Installing'))).toHaveLength(1);
  });

  it('does not trust what a broken-off install left, and tries the next way', async () => {
    const broken = installer((target) => {
      writeScript(join(target, 'bin/temporal'), TEMPORAL);
      throw new Error('disk full');
    });
    await expect(obtain(temporalProgram(), broken)).rejects.toThrow(/a test: disk full[^]*Install it with/);
    await expect(obtain(temporalProgram())).rejects.toThrow('Temporal was not found');
    expect(await obtain(temporalProgram(), broken, working)).toBe(join(folder, 'cache/temporal/bin/temporal'));
  });

  it('asks conda-forge and no other channel', async () => {
    writeScript(join(folder, 'bin/micromamba'), 'echo "$@"; exit 1');
    const failing = obtain(temporalProgram(), withConda('temporalio-cli'));
    await expect(failing).rejects.toThrow('--override-channels --channel conda-forge temporalio-cli');
  });

  it("unpacks Temporal's release only if its checksum is right", async () => {
    writeScript(join(folder, 'release/temporal'), TEMPORAL);
    execFileSync('tar', ['-czf', 'archive', 'temporal'], { cwd: join(folder, 'release') });
    const archive = readFileSync(join(folder, 'release/archive'));
    const names = ['linux', 'darwin'].flatMap((os) =>
      ['amd64', 'arm64'].map((cpu) => `temporal_cli_1.7.0_${os}_${cpu}.tar.gz`),
    );
    let checksum = '0'.repeat(64);
    const server = createServer((request, response) => {
      response.end(request.url === '/checksums.txt' ? names.map((name) => `${checksum}  ${name}\n`).join('') : archive);
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const release = withTemporalRelease(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    const program = temporalProgram();
    for (const tool of ['tar', 'gzip'])
      writeScript(join(folder, 'bin', tool), `PATH='${process.env.PATH}' exec ${tool} "$@"`);

    await expect(obtain(program, release)).rejects.toThrow('does not match its published checksum');
    checksum = createHash('sha256').update(archive).digest('hex');
    expect(await obtain(program, release)).toBe(join(folder, 'cache/temporal/bin/temporal'));
  });
});
