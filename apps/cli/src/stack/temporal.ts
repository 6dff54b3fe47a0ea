import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../failure.js';
import { obtainProgram } from '../programs/obtain.js';
import { serverVersionOf, temporalProgram } from '../programs/temporal.js';
import type { Environment } from '../settings.js';
import { answersOk, freePort, LOOPBACK, unguessableAddress } from './ports.js';
import { helperEnvironment, type LocalService, type ServiceContext } from './service.js';

const USUAL_PORT = 7233;
const DATABASE = 'temporal.db';
const VERSION_FILE = 'SERVER_VERSION';

/** The local server speaks plain gRPC to anyone, so these would only make the API and the worker fail to reach it. */
export function checkTemporalSettings(env: Environment): void {
  if (env.TOOLDROP_TEMPORAL_ADDRESS || env.TOOLDROP_TEMPORAL_TLS === 'off') return;
  const name = Object.keys(env).find((each) => /^TOOLDROP_TEMPORAL_(TLS|API_KEY)/.test(each) && env[each]);
  if (name) throw new Failure(`${name} is for a Temporal that runs elsewhere. Set TOOLDROP_TEMPORAL_ADDRESS too.`);
}

/** The version of the server that wrote the home's database, if there is one and that is known. */
export function temporalVersionIn(home: string): string | undefined {
  const files = [VERSION_FILE, DATABASE].map((name) => join(home, 'temporal', name));
  return (files.every((file) => existsSync(file)) && readFileSync(files[0]!, 'utf8').trim()) || undefined;
}

export async function prepareTemporal(context: ServiceContext): Promise<LocalService> {
  const program = await obtainProgram(temporalProgram(temporalVersionIn(context.home.path)), context);
  const version = await serverVersionOf(program);
  const folder = context.home.folder('temporal');
  const namespace = context.env.TOOLDROP_TEMPORAL_NAMESPACE || 'default';

  return async (prefersUsualPorts) => {
    const port = await freePort(prefersUsualPorts ? USUAL_PORT : 0);
    // Neither the UI nor the HTTP API can be made read-only, and a web page may send to either. So the UI is hidden
    // behind the read-only view, and the API answers only to a name that nobody else is told.
    const ui = await unguessableAddress();
    const httpHost = `${randomUUID()}.invalid`;
    // Readiness is asked on a port of its own, where another Temporal that won the usual ones cannot answer.
    // Nothing else knows that port, so a restart takes a new one instead of finding the old one taken.
    let httpPort = 0;
    const flags = {
      ip: LOOPBACK,
      port,
      'ui-ip': ui.host,
      'ui-port': ui.port,
      'db-filename': join(folder, DATABASE),
      namespace,
    };
    const settings = [
      // Serves the apps' builds in turn, which Temporal does within one partition of a queue.
      'matching.enableFairness=true',
      'matching.numTaskqueueWritePartitions=1',
      `frontend.httpAllowedHosts=["${httpHost}"]`,
    ];
    return {
      address: `${LOOPBACK}:${port}`,
      uiUrl: `http://${ui.host}:${ui.port}`,
      plan: {
        name: 'temporal',
        command: program,
        args: [
          'server',
          'start-dev',
          ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`),
          ...settings.map((setting) => `--dynamic-config-value=${setting}`),
        ],
        freshArgs: async () => [`--http-port=${(httpPort = await freePort())}`],
        env: { ...helperEnvironment(context.env), HOME: folder },
        cwd: folder,
        stopSignal: 'SIGTERM',
        graceMs: 3000,
        isReady: async () => {
          const url = `http://${LOOPBACK}:${httpPort}/api/v1/namespaces/${encodeURIComponent(namespace)}`;
          if (!(await answersOk(url, { host: httpHost }))) return false;
          // Only now, so that a database of unknown origin is not tied to a version that cannot read it.
          writeFileSync(join(folder, VERSION_FILE), `${version}\n`);
          return true;
        },
      },
    };
  };
}
