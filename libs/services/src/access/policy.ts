import { ServiceError } from '../errors.js';

export const GRANTS = ['droplets', 'delete', 'build', 'watch'] as const;
export type Grant = (typeof GRANTS)[number];

/** What an operation needs: a grant, or to be the operator. */
export type Permission = Grant | 'operator';

export interface App {
  kind: 'app';
  id: string;
  grants: readonly Grant[];
  logins: readonly string[];
}

export type Caller = { kind: 'operator' } | App;

export const OPERATOR: Caller = { kind: 'operator' };

const GRANT_TITLES: Record<Grant, string> = {
  droplets: 'Browse and manage droplets',
  delete: 'Delete and clear items',
  build: 'Build tools',
  watch: 'Watch tools',
};

/** The one rule of who may do what, for REST and MCP alike. Gives the reason for a refusal. */
function objection(caller: Caller, permission: Permission): string | undefined {
  if (caller.kind === 'operator') return undefined;
  if (permission === 'operator') return 'Only the operator may do this.';
  const missing = (['droplets', permission] as const).find((grant) => !caller.grants.includes(grant));
  return missing && `This app lacks the grant "${missing}" (${GRANT_TITLES[missing]}).`;
}

export function may(caller: Caller, permission: Permission): boolean {
  return objection(caller, permission) === undefined;
}

export function demand(caller: Caller, permission: Permission): void {
  const reason = objection(caller, permission);
  if (reason) throw new ServiceError('forbidden', reason);
}

/** An app names only the logins that it was given. The refusal does not tell whether another exists. */
export function demandLogin(caller: Caller, loginId: string): void {
  if (caller.kind === 'app' && !caller.logins.includes(loginId)) {
    throw new ServiceError('forbidden', 'This app has not been given that login.');
  }
}

/** What it takes to call a tool, and so to see it listed. */
export function permissionToCall(tool: { isDestructive: boolean }): Permission {
  return tool.isDestructive ? 'delete' : 'droplets';
}

/** The owner that is stored with a job or a run. */
export function clientIdOf(caller: Caller): string | null {
  return caller.kind === 'app' ? caller.id : null;
}

export function maySee(caller: Caller, owned: { clientId: string | null }): boolean {
  return caller.kind === 'operator' || caller.id === owned.clientId;
}
