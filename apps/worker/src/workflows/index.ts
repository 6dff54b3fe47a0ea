export { build } from './build.workflow.js';
