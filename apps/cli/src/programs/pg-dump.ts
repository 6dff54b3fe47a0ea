import { dirname, join } from 'node:path';
import { Failure } from '../failure.js';
import { runCommand } from '../processes/command.js';
import { cacheOf } from '../settings.js';
import { withApt, withConda, withHomebrew } from './installers.js';
import { postgresProgram } from './postgres.js';
import { isExecutable, type Program, versionsIn } from './program.js';

const INSTALLED_VERSION = 18;

/** With `pg_restore` and `psql` beside it. It reads no server, and they no dump, of a later version than their own. */
export function pgDumpProgram(leastVersion: number): Program {
  const version = Math.max(leastVersion, INSTALLED_VERSION);
  return {
    title: `pg_dump ${leastVersion} or later`,
    setting: 'TOOLDROP_PG_DUMP',
    names: ['pg_dump'],
    cacheName: `postgres-${version}`,
    usualPaths: async (env) => {
      const named = env.TOOLDROP_POSTGRES_BIN;
      const folders = [
        ...(named ? [named, dirname(named)] : []),
        ...(await postgresProgram().usualPaths(env)).map(dirname),
        ...versionsIn(cacheOf(env), /^postgres-\d+$/).map((folder) => join(folder, 'bin')),
      ];
      return folders.map((folder) => join(folder, 'pg_dump'));
    },
    check: async (path) => {
      const missing = ['pg_restore', 'psql'].find((name) => !isExecutable(join(dirname(path), name)));
      if (missing) throw new Failure(`there is no ${missing} beside it`);
      const found = await versionOfPgDump(path);
      if (found < leastVersion) throw new Failure(`it is version ${found}`);
      return path;
    },
    installers: [
      withConda(`postgresql=${version}`),
      withApt('postgresql-client'),
      withHomebrew(`postgresql@${version}`),
    ],
    advice:
      process.platform === 'darwin'
        ? `brew install postgresql@${version}`
        : `sudo apt-get install postgresql-client-${leastVersion}`,
  };
}

export async function versionOfPgDump(path: string): Promise<number> {
  const version = /\(PostgreSQL\) (\d+)/.exec(await runCommand(path, ['--version']))?.[1];
  if (version === undefined) throw new Failure('it is not pg_dump');
  return Number(version);
}
