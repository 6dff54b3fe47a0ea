import { open } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { unescape } from 'node:querystring';
import { Failure } from '../failure.js';
import { runCommand } from '../processes/command.js';
import { obtainProgram } from '../programs/obtain.js';
import { pgDumpProgram, versionOfPgDump } from '../programs/pg-dump.js';
import type { ProgramContext } from '../programs/program.js';
import { helperEnvironment } from '../stack/service.js';

/** In a backup they would outlast their lifetime. */
const WITHOUT_FILES = ['--exclude-table-data=files', '--exclude-table-data=file_pieces'];

const OLDEST_VERSION = 14;
const PSQL = [
  '--no-psqlrc',
  '--quiet',
  '--no-align',
  '--tuples-only',
  '--set=ON_ERROR_STOP=1',
  '--set=VERBOSITY=terse',
];

const STATE = `SELECT json_build_object(
  'version', current_setting('server_version_num')::int / 10000,
  'isEmpty', NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema()),
  'isToolDrops', to_regclass('migrations') IS NOT NULL AND to_regclass('droplets') IS NOT NULL,
  'isInUse', EXISTS (SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'tooldrop%'))`;

/** Not the schema itself, which may belong to another role. */
const CLEAR = `SET client_min_messages = error; DO $$ DECLARE name text; BEGIN
  FOR name IN SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()
    LOOP EXECUTE 'DROP TABLE IF EXISTS ' || name || ' CASCADE'; END LOOP;
  FOR name IN SELECT oid::regprocedure::text FROM pg_proc
    WHERE pronamespace = to_regnamespace(quote_ident(current_schema())) AND prokind = 'f'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = pg_proc.oid AND deptype = 'e')
    LOOP EXECUTE 'DROP FUNCTION IF EXISTS ' || name || ' CASCADE'; END LOOP;
END $$`;

/** The first API or worker that finds this table ends what was open in the backup. */
const MARK = 'RESET search_path; CREATE TABLE IF NOT EXISTS restored_from_backup ()';

/** A version whose examples do not open refuses every call. A backup of an earlier release has no such column. */
const GIVE_UP_EXAMPLES = `DO $$ BEGIN UPDATE versions SET examples = NULL; EXCEPTION WHEN undefined_column THEN NULL; END $$`;

export interface LoadOptions {
  isReplacing: boolean;
  isKeyLost: boolean;
}

export interface DatabaseState {
  version: number;
  isEmpty: boolean;
  isToolDrops: boolean;
  /** An API or a worker is connected. */
  isInUse: boolean;
}

/** A database, as Postgres's own programs reach it. */
export class Database {
  private readonly connection: Connection;

  constructor(
    url: string,
    private readonly context: ProgramContext,
  ) {
    this.connection = connectionOf(url);
  }

  async state(): Promise<DatabaseState> {
    const output = await this.run(await this.pgDump(OLDEST_VERSION), 'psql', [...PSQL, `--command=${STATE}`]);
    return JSON.parse(/^\{.*\}$/m.exec(output)![0]) as DatabaseState;
  }

  /** One consistent moment, for which nothing has to stop. Gives the version of the `pg_dump` that wrote it. */
  async dump(file: string): Promise<number> {
    const { version, isToolDrops } = await this.state();
    if (!isToolDrops) throw new Failure('The database holds nothing of toolDrop, so there is nothing to back up.');
    const pgDump = await this.pgDump(version);
    await this.run(pgDump, 'pg_dump', ['--format=custom', '--compress=0', ...WITHOUT_FILES, `--file=${file}`]);
    return versionOfPgDump(pgDump);
  }

  /** In one transaction: if it fails, the database is as it was. */
  async load(dump: string, dumpVersion: number, { isReplacing, isKeyLost }: LoadOptions): Promise<void> {
    const pgDump = await this.pgDump(dumpVersion);
    const script = `${dump}.sql`;
    const options = ['--no-owner', '--no-privileges', '--no-comments', `--file=${script}`];
    await runCommand(join(dirname(pgDump), 'pg_restore'), [...options, dump], { signal: this.context.signal });
    await suitOlderServers(script);
    const steps = [...(isReplacing ? [`--command=${CLEAR}`] : []), `--file=${script}`, `--command=${MARK}`];
    if (isKeyLost) steps.push(`--command=${GIVE_UP_EXAMPLES}`);
    await this.run(pgDump, 'psql', [...PSQL, '--single-transaction', ...steps, '--command=ANALYZE']);
  }

  private pgDump(leastVersion: number): Promise<string> {
    return obtainProgram(pgDumpProgram(leastVersion), this.context);
  }

  private run(pgDump: string, name: string, args: string[]): Promise<string> {
    const { url, password } = this.connection;
    const { PGPASSWORD, PGSSLMODE, PGSSLROOTCERT } = this.context.env;
    const login = { PGPASSWORD: password || PGPASSWORD, PGSSLMODE, PGSSLROOTCERT, PGCONNECT_TIMEOUT: '10' };
    const options = { env: { ...helperEnvironment(this.context.env), ...login }, signal: this.context.signal };
    return runCommand(join(dirname(pgDump), name), [`--dbname=${url}`, '--no-password', ...args], options);
  }
}

interface Connection {
  url: string;
  password: string;
}

/** Takes the password out, since every user of the machine can read a command line, and what only Node's driver knows. */
export function connectionOf(databaseUrl: string): Connection {
  if (!/^postgres(ql)?:\/\//.test(databaseUrl) || !URL.canParse(databaseUrl)) {
    throw new Failure('TOOLDROP_DATABASE_URL must be an address such as postgres://user:password@host/database.');
  }
  const url = new URL(databaseUrl);
  const query = url.searchParams;
  const password = query.get('password') ?? unescape(url.password);
  const asksForTls = ['true', '1'].includes(query.get('ssl') ?? '') && !query.has('sslmode');
  if (asksForTls || query.get('sslmode') === 'no-verify') query.set('sslmode', 'require');
  for (const name of ['password', 'ssl', 'uselibpqcompat']) query.delete(name);
  url.password = '';
  // To Postgres's programs a plus is a plus.
  url.search = url.search.replaceAll('+', '%20');
  return { url: url.href, password };
}

/** From version 17 on a script begins with a setting that older servers refuse. This turns it into a comment. */
async function suitOlderServers(script: string): Promise<void> {
  const file = await open(script, 'r+');
  try {
    const { buffer } = await file.read(Buffer.alloc(4096), 0, 4096, 0);
    const at = buffer.indexOf('\nSET transaction_timeout');
    if (at >= 0) await file.write('--', at + 1);
  } finally {
    await file.close();
  }
}
