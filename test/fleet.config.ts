import { endToEnd } from '../vitest.config.js';

// For another file: `TOOLDROP_TEST_FLEET=1 npm test -- FILE`. Some, such as that of the limits, count on one process.
const FILES = ['access', 'jobs', 'mcp-server', 'modules', 'rest', 'vault', 'watches'];

export default endToEnd({
  include: FILES.map((name) => `test/${name}.test.ts`),
  env: { TOOLDROP_TEST_FLEET: '1' },
  maxWorkers: 3,
});
