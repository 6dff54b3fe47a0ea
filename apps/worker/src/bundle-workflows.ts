import { rename, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { WORKFLOW_BUNDLE_PATH } from './workflow-bundle.js';

const { code } = await bundleWorkflowCode({
  workflowsPath: fileURLToPath(new URL('./workflows/index.js', import.meta.url)),
  logger: new DefaultLogger('WARN'),
});

// Renamed into place, so that a worker that starts meanwhile never reads half a bundle.
const unfinished = `${WORKFLOW_BUNDLE_PATH}.${process.pid}`;
await writeFile(unfinished, code);
await rename(unfinished, WORKFLOW_BUNDLE_PATH);
