import { defineConfig } from 'vitest/config';
import { base } from '../../vitest.config.js';

// Apart from `npm test`, since these take minutes, and one needs Python and downloads a package.
export default defineConfig({ ...base, test: { ...base.test, include: ['test/bad-input/*.long.ts'] } });
