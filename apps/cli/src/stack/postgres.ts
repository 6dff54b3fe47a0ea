import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { runCommand } from '../processes/command.js';
import { obtainProgram } from '../programs/obtain.js';
import { postgresProgram } from '../programs/postgres.js';
import { postgresAccount, type Account } from '../programs/account.js';
import type { Home } from './home.js';
import { freePort, LOOPBACK } from './ports.js';
import { helperEnvironment, type LocalService, type ServiceContext } from './service.js';

const USUAL_PORT = 4748;
const USER = 'tooldrop';

interface Cluster {
  /** Holds `data`. */
  folder: string;
  /** The same folder, as Postgres reaches it. */
  seenAs: string;
  account?: Account;
}

export function localDatabaseUrl(password: string, port: number): string {
  return `postgres://${USER}:${encodeURIComponent(password)}@${LOOPBACK}:${port}/postgres`;
}

/** Finds Postgres, and makes the home's database cluster if there is none. */
export async function preparePostgres(context: ServiceContext): Promise<LocalService> {
  const cluster = openCluster(context.home);
  const data = join(cluster.folder, 'data');
  const dataVersion = readText(join(data, 'PG_VERSION'))?.trim();
  const program = await obtainProgram(postgresProgram(dataVersion, cluster.account), context);
  const password = context.home.key('postgres');
  if (dataVersion === undefined) await createCluster(cluster, program, password, context);
  else if (cluster.account) handOver(data, cluster.account);

  return async (prefersUsualPorts) => {
    const port = await freePort(prefersUsualPorts ? USUAL_PORT : 0);
    const settings = [`listen_addresses=${LOOPBACK}`, `port=${port}`, 'unix_socket_directories='];
    return {
      address: localDatabaseUrl(password, port),
      plan: {
        name: 'postgres',
        command: program,
        args: ['-D', join(cluster.seenAs, 'data'), ...settings.flatMap((setting) => ['-c', setting])],
        env: helperEnvironment(context.env),
        cwd: '/',
        account: cluster.account,
        sharedFolder: cluster.account && cluster.folder,
        stopSignal: 'SIGINT', // SIGTERM would wait for every client to leave
        graceMs: 3000,
        isReady: (pid) => hasStarted(data, pid),
        passingFailure: /lock file .* already exists|shared memory block .* is still in use/,
      },
    };
  };
}

/**
 * Under root, Postgres's account cannot pass through the home or its parents. It is handed the open folder instead, and
 * reaches it through /proc, so that none of the user's folders has to be opened to others.
 */
function openCluster(home: Home): Cluster {
  const folder = home.folder('postgres');
  const account = postgresAccount();
  if (!account) return { folder, seenAs: folder };
  fs.chmodSync(folder, 0o711);
  return { folder, seenAs: '/proc/self/fd/3', account };
}

/** Works in a folder aside, so that an interrupted first start leaves nothing that looks like data. */
async function createCluster(
  cluster: Cluster,
  program: string,
  password: string,
  context: ServiceContext,
): Promise<void> {
  const { folder, seenAs, account } = cluster;
  const [draft, passwordFile] = [join(folder, 'draft'), join(folder, 'password')];
  fs.rmSync(draft, { recursive: true, force: true });
  fs.mkdirSync(draft, { mode: 0o700 });
  fs.writeFileSync(passwordFile, password, { mode: 0o600 });
  if (account) for (const path of [draft, passwordFile]) fs.chownSync(path, account.uid, account.gid);
  const descriptor = fs.openSync(folder, 'r');
  try {
    const args = [
      `--pgdata=${join(seenAs, 'draft')}`,
      `--pwfile=${join(seenAs, 'password')}`,
      `--username=${USER}`,
      '--auth=scram-sha-256',
      '--encoding=UTF8',
      '--locale=C',
    ];
    const { signal } = context;
    const options = { ...account, cwd: '/', env: helperEnvironment(context.env), descriptors: [descriptor], signal };
    await runCommand(join(dirname(program), 'initdb'), args, options);
    fs.renameSync(draft, join(folder, 'data'));
  } finally {
    fs.closeSync(descriptor);
    fs.rmSync(passwordFile, { force: true });
  }
}

/** A home that root has copied or restored belongs to root throughout. */
function handOver(path: string, account: Account): void {
  const stat = fs.lstatSync(path);
  if (stat.uid === account.uid) return;
  if (stat.isDirectory()) for (const name of fs.readdirSync(path)) handOver(join(path, name), account);
  fs.lchownSync(path, account.uid, account.gid);
}

/** What `pg_ctl --wait` reads: the pid file's first line names the server, and its eighth gives the state. */
function hasStarted(data: string, pid: number): boolean {
  const lines = readText(join(data, 'postmaster.pid'))?.split('\n') ?? [];
  return lines[0] === String(pid) && lines[7]?.trim() === 'ready';
}

function readText(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}
