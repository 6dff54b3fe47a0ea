import { Failure } from '../failure.js';
import type { ProgramContext } from '../programs/program.js';
import type { Environment } from '../settings.js';
import type { Home } from './home.js';
import type { PartPlan } from './part.js';

/** Temporal may meet a taken port with a panic that does not name it. */
const MAY_BE_PORT = /address already in use|^The temporal process ended while starting/i;
const MAX_STARTS = 3;

export interface ServiceContext extends ProgramContext {
  home: Home;
}

export interface ServicePlan {
  address: string;
  uiUrl?: string;
  plan: PartPlan;
}

/** A helper that is installed and has its data, and lacks only its ports. */
export type LocalService = (prefersUsualPorts: boolean) => Promise<ServicePlan>;

/** Any other program can take a port between the look and the start, and then free ones are tried. */
export async function startService(
  service: LocalService,
  run: (plan: PartPlan) => Promise<void>,
  prefersUsualPorts: boolean,
  attempt = 1,
): Promise<ServicePlan> {
  const planned = await service(prefersUsualPorts);
  try {
    await run(planned.plan);
    return planned;
  } catch (error) {
    const mayBePort = error instanceof Failure && MAY_BE_PORT.test(error.message);
    if (mayBePort && attempt < MAX_STARTS) return startService(service, run, false, attempt + 1);
    throw error;
  }
}

/** Helpers get no keys, nor the PG* and TEMPORAL_* variables that the user has set for other servers. */
export function helperEnvironment(env: Environment): Environment {
  const { PATH, HOME, TMPDIR, LD_LIBRARY_PATH } = env;
  return { PATH, HOME, TMPDIR, LD_LIBRARY_PATH, LC_ALL: 'C' };
}
