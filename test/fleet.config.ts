import { defineConfig } from 'vitest/config';
import { base } from '../vitest.config.js';

// For another file: `TOOLDROP_TEST_FLEET=1 npm test -- FILE`. Some, such as that of the limits, count on one process.
const FILES = ['access', 'jobs', 'mcp-server', 'modules', 'rest', 'vault', 'watches'];

export default defineConfig({
  ...base,
  test: { ...base.test, include: FILES.map((name) => `test/${name}.test.ts`), env: { TOOLDROP_TEST_FLEET: '1' } },
});
