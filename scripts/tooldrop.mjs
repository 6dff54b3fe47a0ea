#!/usr/bin/env node
// The `tooldrop` command, which `npm start` and `npm run demo` use too.
import { setUp } from './setup/index.mjs';

await setUp();
await import('../dist/apps/cli/src/main.js');
