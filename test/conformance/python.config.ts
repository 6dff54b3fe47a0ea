import { defineConfig } from 'vitest/config';
import { base } from '../../vitest.config.js';

// Apart from `npm test`, since it needs Python and downloads a package.
export default defineConfig({ ...base, test: { ...base.test, include: ['test/conformance/python-client.ts'] } });
