import type { ProgramContext } from '../programs/program.js';
import type { Environment } from '../settings.js';
import type { Home } from './home.js';
import type { PartPlan } from './part.js';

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

/** Helpers get no keys, nor the PG* and TEMPORAL_* variables that the user has set for other servers. */
export function helperEnvironment(env: Environment): Environment {
  const { PATH, HOME, TMPDIR, LD_LIBRARY_PATH } = env;
  return { PATH, HOME, TMPDIR, LD_LIBRARY_PATH, LC_ALL: 'C' };
}
