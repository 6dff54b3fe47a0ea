import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../failure.js';
import { runCommand } from '../processes/command.js';
import type { Account } from './account.js';
import { withApt, withConda, withHomebrew } from './installers.js';
import { isExecutable, versionsIn, type Program } from './program.js';

const OLDEST_VERSION = 14;
const INSTALLED_VERSION = '18';

/** `dataVersion` is that of the existing data, which no other major version can read. */
export function postgresProgram(dataVersion?: string, account?: Account): Program {
  const version = dataVersion ?? INSTALLED_VERSION;
  const aptName = dataVersion ? `postgresql-${dataVersion}` : 'postgresql';
  return {
    title: dataVersion ? `Postgres ${dataVersion}` : 'Postgres',
    setting: 'TOOLDROP_POSTGRES_BIN',
    serviceSetting: 'TOOLDROP_DATABASE_URL',
    names: ['postgres'],
    cacheName: `postgres-${version}`,
    usualPaths: () =>
      [
        ...versionsIn('/usr/lib/postgresql', /^\d+$/),
        ...versionsIn('/usr', /^pgsql-\d+$/),
        ...versionsIn('/opt/homebrew/opt', /^postgresql/),
        ...versionsIn('/usr/local/opt', /^postgresql/),
        ...versionsIn('/home/linuxbrew/.linuxbrew/opt', /^postgresql/),
        ...versionsIn('/Applications/Postgres.app/Contents/Versions', /^\d+$/),
      ].map((folder) => join(folder, 'bin/postgres')),
    check: (path) => checkPostgres(path, dataVersion, account),
    installers: [withConda(`postgresql=${version}`), withApt(aptName), withHomebrew(`postgresql@${version}`)],
    advice: process.platform === 'darwin' ? `brew install postgresql@${version}` : `sudo apt-get install ${aptName}`,
  };
}

async function checkPostgres(link: string, dataVersion?: string, account?: Account): Promise<string> {
  const path = realpathSync(link);
  if (!isExecutable(join(dirname(path), 'initdb'))) throw new Failure('there is no initdb beside it');
  const output = await runCommand(path, ['--version'], { ...account, cwd: '/', env: {} }).catch((error: Error) => {
    if (!account || !error.message.includes('EACCES')) throw error;
    throw new Failure(`Postgres runs as user ${account.uid} in place of root, and that user cannot reach it`);
  });
  const version = /\(PostgreSQL\) (\d+)/.exec(output)?.[1];
  if (version === undefined) throw new Failure('it is not Postgres');
  if (dataVersion && version !== dataVersion) {
    throw new Failure(`it is version ${version}, and the data in the home needs version ${dataVersion}`);
  }
  if (Number(version) < OLDEST_VERSION) throw new Failure(`it is version ${version}, older than ${OLDEST_VERSION}`);
  return path;
}
