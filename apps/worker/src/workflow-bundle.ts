import { fileURLToPath } from 'node:url';

/** Written by `bundle-workflows.js` when the project is built; bundling at every start would take seconds. */
export const WORKFLOW_BUNDLE_PATH = fileURLToPath(new URL('../workflow-bundle.js', import.meta.url));
