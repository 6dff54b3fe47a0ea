import { defineConfig } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.js';

const common = defineConfig({
  ssr: { resolve: { conditions: ['tooldrop-source'] } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI has cores, since a test spends much of its time waiting for a page or a schedule.
    maxWorkers: 3,
  },
});

const globalSetup = 'test/support/bundle-apps.ts';

/** For files that start a stack. */
export const base = defineConfig({ ...common, test: { ...common.test, globalSetup } });

const SPECS = ['{apps,libs}/**/*.spec.ts'];
/** These replace modules, or count what their process has done. */
const SOLITARY = [
  'libs/engine/src/net/connecting/outbound.spec.ts',
  'libs/engine/src/stages/empty-lexicon.spec.ts',
  'libs/services/src/runs/observe-run.spec.ts',
];

/** A spec that drives a browser leaves a core idle for two thirds of its time. */
const specs = { maxWorkers: 6, sequence: { groupOrder: 1 } };

export default defineConfig({
  ...common,
  test: {
    ...common.test,
    sequence: { sequencer: LongestFirst },
    projects: [
      { extends: true, test: { name: 'end-to-end', include: ['test/**/*.test.ts'], globalSetup } },
      { extends: true, test: { ...specs, name: 'solitary', include: SOLITARY } },
      // These share their processes: loading the same modules anew for each file would take minutes in all.
      { extends: true, test: { ...specs, name: 'unit', include: SPECS, exclude: SOLITARY, isolate: false } },
    ],
  },
});
