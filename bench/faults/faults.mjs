// Each fault picks its victims so that the kill hurts. All are parts that this script started, or their children.
import { readFileSync } from 'node:fs';
import { Client, Connection } from '@temporalio/client';
import { familyOf } from '../../dist/apps/cli/src/processes/table.js';
import { until } from './caller.mjs';

/** `downSeconds` outlasts what would hide the fault: a stage's retries, the heartbeat's limit, the grace for grants. */
export const FAULTS = {
  worker: { downSeconds: 5, aim: busyWorker, strike: (_, aimed) => ({ part: aimed }), recover: pollsAgain },
  api: { downSeconds: 5, strike: ({ apis, loads }) => ({ part: apis.indexOf(loads.writes.sender) ? 'api-2' : 'api' }) },
  chromium: { downSeconds: 0, strike: ({ parts }) => ({ processes: browsersOf(parts()) }) },
  temporal: { downSeconds: 15, strike: () => ({ part: 'temporal' }) },
  postgres: { downSeconds: 20, strike: () => ({ part: 'postgres' }) },
};

async function withTemporal(address, use) {
  const connection = await Connection.connect({ address });
  return use(new Client({ connection })).finally(() => connection.close());
}

/** Temporal knows a worker as `pid@host`. */
function isWorker({ pid }, identity) {
  return identity?.startsWith(`${pid}@`);
}

/** The one that runs a stage of the build. */
function busyWorker({ installation: { temporalAddress }, loads, parts }) {
  if (!temporalAddress) return 'worker';
  return withTemporal(temporalAddress, (client) =>
    until('a worker to take a stage', async () => {
      const { raw } = await client.workflow.getHandle(loads.builds.job.workflow.id).describe();
      const identity = raw.pendingActivities?.[0]?.lastWorkerIdentity;
      return [...parts()].find(([, part]) => isWorker(part, identity))?.[0];
    }),
  );
}

/** The other worker would hide one that does not come back. Alone, it has come back if the build ends. */
async function pollsAgain({ installation: { temporalAddress }, parts }, name) {
  if (!temporalAddress) return;
  await withTemporal(temporalAddress, (client) =>
    until('the new worker to ask for work', async () => {
      const { executions } = await client.workflowService.listWorkflowExecutions({
        namespace: 'default',
        query: 'WorkflowType = "build"',
      });
      const queue = { namespace: 'default', taskQueue: { name: executions[0].taskQueue } };
      const { pollers } = await client.workflowService.describeTaskQueue(queue);
      return pollers.some(({ identity }) => isWorker(parts().get(name) ?? {}, identity));
    }),
  );
}

/** The main process of every browser of the APIs and the workers. Reads /proc, and so needs Linux. */
function browsersOf(parts) {
  const isBrowser = ({ pid }) => {
    try {
      const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      return command.includes('--remote-debugging-pipe') && !command.includes('--type=');
    } catch {
      return false;
    }
  };
  return [...parts.values()].flatMap(familyOf).filter(isBrowser);
}
