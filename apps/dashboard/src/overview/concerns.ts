import type { Fault, Tool, Watch } from '#client';
import { useHasRole } from '../api/me.js';
import { type List, useRead } from '../api/queries.js';
import { api } from '../api/session.js';
import {
  loginName,
  useApps,
  useConnections,
  useDroplets,
  useFailures,
  useLogins,
  useTools,
  useUsers,
  useWaiting,
  useWatches,
} from '../api/shared.js';
import { JOB_NAMES } from '../api/job.js';
import { useToolLabel } from '../ui/tool-link.js';
import { causeOf } from '../ui/cause.js';
import { counted } from '../format.js';
import { useWatchName } from '../ui/watch-name.js';
import { faultOfWatch } from '../watches/watch.js';

/** An event is delivered within moments, unless its receiver fails. */
const DELIVERY_MS = 60_000;

export interface Concern {
  href: string;
  text: string;
  /** A fault comes with its next step. */
  cause?: Fault | string;
  tool?: string;
}

interface Survey {
  concerns: Concern[];
  /** What was read to find them. */
  sources: List<unknown>[];
}

export function useBroken(): Survey {
  const [tools, failures, logins, watches] = [useTools(), useFailures(), useLogins(), useWatches()];
  const droplets = useDroplets();
  const [toolLabel, watchName] = [useToolLabel(), useWatchName()];
  const degraded = (tools.data ?? []).filter(({ health }) => health === 'degraded').map(({ name }) => name);
  const reports = useRead(useHasRole('builder') ? ['health of', degraded] : undefined, () =>
    Promise.all(degraded.map((name) => api.tools.health(name))),
  );

  const ofTool = ({ name }: Tool): Concern[] => {
    const failure = failures.data?.find(({ tool }) => tool === name);
    const about = { href: `/tools/${name}`, tool: name };
    if (degraded.includes(name)) {
      const cause = reports.data?.find(({ tool }) => tool === name)?.problem;
      return [{ ...about, text: `The tool “${toolLabel(name)}” needs mending`, cause }];
    }
    if (!failure) return [];
    return [{ ...about, text: `The last ${failure.during} of “${toolLabel(name)}” failed`, cause: failure.error }];
  };
  const ofWatch = (watch: Watch): Concern[] => {
    const trouble = troubleOf(watch);
    if (!trouble) return [];
    const [verb, cause] = trouble;
    return [{ href: `/watches/${watch.id}`, text: `The watch “${watchName(watch)}” ${verb}`, cause }];
  };
  const concerns = [
    ...(logins.data ?? [])
      .filter(({ problem }) => problem)
      .map((login) => ({
        href: `/logins/${login.id}`,
        text: `The login ${loginName(login)} does not work`,
        cause: login.problem?.detail,
      })),
    ...(droplets.data ?? [])
      .filter(({ enabled, problem }) => enabled && problem)
      .map(({ title, problem }) => ({ href: '/store', text: `The droplet “${title}” cannot run`, cause: problem })),
    ...(tools.data ?? []).flatMap(ofTool),
    ...(watches.data ?? []).flatMap(ofWatch),
  ];
  return { concerns, sources: [tools, failures, logins, watches, droplets] };
}

/** Its own page has the next step, which may be to edit it. */
function troubleOf(watch: Watch): [verb: string, cause: string] | undefined {
  if (watch.pausedBy === 'receiver') return ['was paused', 'Its webhook answered that it is gone.'];
  if (watch.status === 'paused') return undefined;
  const fault = faultOfWatch(watch);
  if (fault) return [watch.obstacle ? 'cannot run' : 'is failing', causeOf(fault)];
  if (watch.deliveryProblem) return ['cannot deliver its changes', `Its receiver: ${watch.deliveryProblem.error}.`];
  const isLate = watch.pendingDeliveries > 1 || Date.now() - Date.parse(watch.changedAt ?? '') > DELIVERY_MS;
  if (watch.pendingDeliveries === 0 || !isLate) return undefined;
  return ['cannot deliver its changes', `Its webhook has not taken ${counted(watch.pendingDeliveries, 'event')}.`];
}

export function useWaitingForYou(): Survey {
  const { approvals, requests, jobs } = useWaiting();
  const [apps, logins, toolLabel] = [useApps(), useLogins(), useToolLabel()];
  const [users, connections] = [useUsers(), useConnections()];
  const calls = approvals.data?.filter(({ mayDecide }) => mayDecide).length;
  const concerns = [
    ...(calls ? [{ href: '/approvals', text: `${counted(calls, 'call')} to approve` }] : []),
    ...(requests.data ?? []).map(({ name }) => ({ href: '/approvals', text: `“${name}” asks to connect` })),
    ...(connections.data ?? [])
      .filter(({ login }) => !login)
      .map(({ site }) => ({
        href: `/connect/${encodeURIComponent(site)}`,
        text: `Connect your own account on ${new URL(site).host}`,
      })),
    ...(users.data ?? [])
      .filter(({ isPaused }) => isPaused)
      .map(({ name }) => ({ href: '/people', text: `${name} is paused since the restore` })),
    ...(apps.data ?? [])
      .filter(({ isPaused }) => isPaused)
      .map(({ name }) => ({ href: '/settings/mcp', text: `“${name}” is paused since the restore` })),
    ...(logins.data ?? [])
      .filter(({ status }) => status === 'paused')
      .map((login) => ({ href: '/logins', text: `The login ${loginName(login)} is paused since the restore` })),
    ...(jobs.data ?? []).map(({ id, kind, tool }) => ({
      href: `/jobs/${id}`,
      text: `${JOB_NAMES[kind]}${tool ? ` of “${toolLabel(tool)}”` : ''} has a question`,
    })),
  ];
  return { concerns, sources: [approvals, requests, jobs, apps, logins, users, connections] };
}
