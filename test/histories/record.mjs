// Records a history of each turn that a workflow can take: npm run record:histories -- LABEL [--bundle FILE] [--only NAME]
// Temporal and the workflows' code are real. The activities are scripted, since a history holds only their results.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Client, Connection } from '@temporalio/client';
import proto from '@temporalio/common/lib/proto-utils';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { format, resolveConfig } from 'prettier';
import { Home } from '../../dist/apps/cli/src/stack/home.js';
import { Part } from '../../dist/apps/cli/src/stack/part.js';
import { prepareTemporal } from '../../dist/apps/cli/src/stack/temporal.js';
import { WORKFLOW_BUNDLE_PATH } from '../../dist/apps/worker/src/workflow-bundle.js';
import { batchQueueOf, healQueueOf, TASK_QUEUE } from '../../dist/libs/services/src/temporal/job-contract.js';
import { SCENARIOS, scriptedActivities } from './scenarios.mjs';

const options = { bundle: { type: 'string', default: WORKFLOW_BUNDLE_PATH }, only: { type: 'string' } };
const { positionals, values } = parseArgs({ options, allowPositionals: true });
if (!/^\w[\w.-]*$/.test(positionals[0] ?? '')) throw new Error('Give a label, such as the version that is released.');
const folder = join(import.meta.dirname, positionals[0]);

// A saved history stands for workflows that may still be running, so none is ever recorded over.
const fileOf = (name) => join(folder, `${name}.json`);
const names = Object.keys(SCENARIOS).filter((name) => name === (values.only ?? name) && !existsSync(fileOf(name)));

/** What tells of the machine: identities are set below, and a stack trace has its paths. */
const withoutMachine = (key, value) => (key === 'stackTrace' ? undefined : value);

async function record(client, name) {
  const { type, steer } = SCENARIOS[name];
  const handle = await client.workflow.start(type, {
    taskQueue: TASK_QUEUE,
    workflowId: name,
    args: SCENARIOS[name].args ?? [name],
  });
  await steer?.(handle);
  await handle.result().catch(() => undefined);
  const history = await client.workflow.getHandle(name, handle.firstExecutionRunId).fetchHistory();
  const text = JSON.stringify(JSON.parse(proto.historyToJSON(history)), withoutMachine);
  writeFileSync(fileOf(name), await format(text, { ...(await resolveConfig(fileOf(name))), parser: 'json' }));
  console.log(`${name}: ${history.events.length} events`);
}

const home = new Home(mkdtempSync(join(tmpdir(), 'tooldrop-histories-')));
home.folder('logs');
const env = { ...process.env, TOOLDROP_TEMPORAL_NAMESPACE: '' };
const { address, plan } = await (await prepareTemporal({ env, home, report: console.error }))(false);
const temporal = new Part(plan, home);
try {
  await temporal.start();
  mkdirSync(folder, { recursive: true });
  Runtime.install({ logger: new DefaultLogger('ERROR') });
  const client = new Client({ connection: await Connection.connect({ address }), identity: 'api' });
  const connection = await NativeConnection.connect({ address });
  const common = { connection, identity: 'worker', activities: scriptedActivities() };
  const workflowBundle = { codePath: values.bundle };
  const workers = await Promise.all([
    Worker.create({ ...common, taskQueue: TASK_QUEUE, workflowBundle }),
    Worker.create({ ...common, taskQueue: healQueueOf(TASK_QUEUE) }),
    Worker.create({ ...common, taskQueue: batchQueueOf(TASK_QUEUE) }),
  ]);
  const recording = Promise.all(names.map((name) => record(client, name)));
  await Promise.all(workers.map((worker) => worker.runUntil(recording)));
  await Promise.all([connection.close(), client.connection.close()]);
} finally {
  await temporal.stop();
  rmSync(home.path, { recursive: true, force: true });
}
