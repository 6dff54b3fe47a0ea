import { defineConfig } from 'vitest/config';

export const base = defineConfig({
  ssr: { resolve: { conditions: ['tooldrop-source'] } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI has cores, since a test spends much of its time waiting for a page or a schedule.
    maxWorkers: 3,
  },
});

const ENGINE = ['libs/{engine,recipes}/**/*.spec.ts'];
const REPLACING_MODULES = ['libs/engine/src/net/outbound.spec.ts', 'libs/engine/src/stages/empty-lexicon.spec.ts'];
const OTHERS = ['apps/**/*.spec.ts', 'libs/!(engine|recipes)/**/*.spec.ts', 'test/**/*.test.ts'];

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: [
      { extends: true, test: { name: 'product', include: [...OTHERS, ...REPLACING_MODULES] } },
      // These share their processes: loading the engine anew for each file would take minutes in all.
      { extends: true, test: { name: 'engine', include: ENGINE, exclude: REPLACING_MODULES, isolate: false } },
    ],
  },
});
