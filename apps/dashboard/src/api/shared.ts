// What several pages need to know.
import type { UseQueryResult } from '@tanstack/react-query';
import { allItems } from '#client';
import type {
  About,
  App,
  AppRequest,
  Approval,
  Droplet,
  Job,
  Login,
  Owned,
  Settings,
  SiteConnection,
  Tool,
  ToolFailure,
  User,
  VersionDetails,
  Watch,
} from '#client';
import { useAdminList, useHasRole, useMe } from './me.js';
import { type List, useList, useRead } from './queries.js';
import { api } from './session.js';

/** On or off. */
export const useAllTools = (): List<Tool> => useList(['tools'], () => api.tools.list({ all: true }));
export const useFailures = (): List<ToolFailure> => useList(['failures'], () => api.tools.failures());
export const useLogins = (): List<Login> => useList(['logins'], () => api.logins.list());
export const useWatches = (): List<Watch> =>
  useList(['all watches'], async () => ({
    items: await allItems((cursor) => api.watches.list({ limit: 500, cursor })),
  }));
export const useApps = (): List<App> => useList(['apps'], () => api.apps.list());
export const useUsers = (): List<User> => useAdminList('users', () => api.users.list());
export const useConnections = (): List<SiteConnection> => useList(['connections'], () => api.logins.connections());
export const useDroplets = (): List<Droplet> => useList(['droplets'], () => api.droplets.list());
export const useSettings = (): UseQueryResult<Settings> => useRead(['settings'], () => api.settings.get());
export const useAbout = (): About | undefined => useRead(['about'], () => api.service.about(), false).data;

export function isOn({ enabled, isDropletEnabled }: Tool): boolean {
  return enabled && isDropletEnabled;
}

/** Those that can be called. */
export function useTools(): List<Tool> {
  const all = useAllTools();
  return { ...all, data: all.data?.filter(isOn) };
}

/** Waits while there is no number, and for whoever may not read versions. */
export function useVersion(tool: string, number: number | undefined): UseQueryResult<VersionDetails> {
  const isBuilder = useHasRole('builder');
  return useRead(
    number && isBuilder ? ['version', tool, number] : undefined,
    () => api.versions.get(tool, number!),
    false,
  );
}

export interface Waiting {
  approvals: List<Approval>;
  requests: List<AppRequest>;
  jobs: List<Job>;
}

/** All that waits for a person. */
export function useWaiting(): Waiting {
  return {
    approvals: useList(['pending approvals'], (cursor) => api.approvals.list({ status: 'pending', cursor })),
    requests: useAdminList('pending apps', (cursor) => api.appRequests.list({ status: 'pending', cursor })),
    jobs: useList(['waiting jobs'], (cursor) => api.jobs.list({ status: 'waiting', cursor })),
  };
}

export function appName({ name = 'An app', isRevoked }: { name?: string; isRevoked?: boolean }): string {
  return isRevoked ? `${name} (revoked)` : name;
}

/** By id, of approved apps and then of revoked ones. */
export function useAppNames(): Map<string, string> {
  const approved = useApps().data ?? [];
  const revoked = useAdminList('revoked apps', () => api.apps.listRevoked()).data ?? [];
  const apps = [...approved, ...revoked.map((app) => ({ ...app, isRevoked: true }))];
  return new Map(apps.map((app) => [app.id, appName(app)]));
}

/** Gives an app's name by its id. */
export function useCallerNames(): (id: string) => string {
  const names = useAppNames();
  return (id) => names.get(id) ?? 'An app';
}

/** Gives the name of whoever began a run, job or watch: a person, or their app. */
export function useOwnerNames(): (owner: Pick<Owned, 'user' | 'client'>) => string {
  const [me, users, nameOf] = [useMe(), useUsers().data, useCallerNames()];
  return ({ user, client }) => {
    const name = users?.find(({ id }) => id === user)?.name ?? 'Somebody else';
    return ownerName(user === me.id ? undefined : name, client && nameOf(client));
  };
}

/** Without a `person`, it is whoever is signed in. */
export function ownerName(person: string | undefined, app: string | undefined): string {
  return app && person ? `${app} (${person})` : (app ?? person ?? 'You');
}

/** Gives a login's name by its id, or `otherwise` for one that is gone. */
export function useLoginNames(): (id: string, otherwise?: string) => string {
  const logins = useLogins().data;
  return (id, otherwise = logins ? 'a deleted login' : 'a login') => {
    const login = logins?.find((each) => each.id === id);
    return login ? loginName(login) : otherwise;
  };
}

/** One without a label or a user name is known by when it was added. */
export function loginName({ name, account, site, createdAt }: Login): string {
  const { host } = new URL(site);
  if (name) return `${name} (${account ? `${account} at ` : ''}${host})`;
  if (account) return `${account} (${host})`;
  return `Token of ${new Date(createdAt).toLocaleString('en', { dateStyle: 'medium', timeStyle: 'short' })} (${host})`;
}
