export { batch } from './batch.workflow.js';
export { build } from './build.workflow.js';
export { deliver, watch } from './watch.workflows.js';
export { correction, edit, heal, test, testAll } from './upkeep.workflows.js';
