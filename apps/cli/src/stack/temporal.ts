import { join } from 'node:path';
import { Failure } from '../failure.js';
import { obtainProgram } from '../programs/obtain.js';
import { temporalProgram } from '../programs/temporal.js';
import type { Environment } from '../settings.js';
import { answersOk, freePort, LOOPBACK } from './ports.js';
import { helperEnvironment, type LocalService, type ServiceContext } from './service.js';

const USUAL_PORT = 7233;

/** The local server speaks plain gRPC to anyone, so these would only make the API and the worker fail to reach it. */
export function checkTemporalSettings(env: Environment): void {
  if (env.TOOLDROP_TEMPORAL_ADDRESS || env.TOOLDROP_TEMPORAL_TLS === 'off') return;
  const name = Object.keys(env).find((each) => /^TOOLDROP_TEMPORAL_(TLS|API_KEY)/.test(each) && env[each]);
  if (name) throw new Failure(`${name} is for a Temporal that runs elsewhere. Set TOOLDROP_TEMPORAL_ADDRESS too.`);
}

export async function prepareTemporal(context: ServiceContext): Promise<LocalService> {
  const program = await obtainProgram(temporalProgram(), context);
  const folder = context.home.folder('temporal');
  const namespace = context.env.TOOLDROP_TEMPORAL_NAMESPACE || 'default';

  return async (prefersUsualPorts) => {
    const port = await freePort(prefersUsualPorts ? USUAL_PORT : 0);
    // People are sent to the read-only view of it, which has the usual port.
    const uiPort = await freePort();
    // Readiness is asked on a port of its own, where another Temporal that won the usual ones cannot answer.
    // Nothing else knows that port, so a restart takes a new one instead of finding the old one taken.
    let httpPort = 0;
    const flags = {
      ip: LOOPBACK,
      port,
      'ui-port': uiPort,
      'db-filename': join(folder, 'temporal.db'),
      namespace,
      // Serves the apps' builds in turn.
      'dynamic-config-value': 'matching.enableFairness=true',
    };
    return {
      address: `${LOOPBACK}:${port}`,
      uiUrl: `http://${LOOPBACK}:${uiPort}`,
      plan: {
        name: 'temporal',
        command: program,
        args: ['server', 'start-dev', ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)],
        freshArgs: async () => [`--http-port=${(httpPort = await freePort())}`],
        env: { ...helperEnvironment(context.env), HOME: folder },
        cwd: folder,
        stopSignal: 'SIGTERM',
        graceMs: 3000,
        isReady: () => answersOk(`http://${LOOPBACK}:${httpPort}/api/v1/namespaces/${encodeURIComponent(namespace)}`),
      },
    };
  };
}
