// Three tiers, told by a file's name:
//   *.spec.ts          unit tests, which need no browser, no stack and no build
//   *.browser.spec.ts  the engine with Chromium
//   test/**/*.test.ts  the built product, end to end
import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.js';

const common = defineConfig({
  ssr: { resolve: { conditions: ['tooldrop-source'] } },
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // It takes this many to keep two cores busy, since a test spends much of its time waiting for a page or a schedule.
    maxWorkers: 5,
  },
});

const globalSetup = 'test/support/bundle-apps.ts';

/** For files that start a stack. */
export const base = defineConfig({ ...common, test: { ...common.test, globalSetup } });

const specsNamed = (name: string): string[] => [`{apps,libs,test}/**/${name}.spec.ts`];

/** Specs share their processes, since loading the same modules for each would take minutes. `alone` names those that cannot. */
function specs(name: string, alone: string[], test: TestProjectInlineConfiguration['test'] & { include: string[] }) {
  const include = alone.flatMap(specsNamed);
  const exclude = [...(test.exclude ?? []), ...include];
  return [
    { extends: true as const, test: { ...test, name: `${name}-alone`, include } },
    { extends: true as const, test: { ...test, name, exclude, isolate: false } },
  ];
}

export default defineConfig({
  ...common,
  test: {
    ...common.test,
    sequence: { sequencer: LongestFirst },
    projects: [
      { extends: true, test: { name: 'end-to-end', include: ['test/**/*.test.ts'], globalSetup } },
      // These two replace modules.
      ...specs('browser', ['outbound.browser', 'empty-lexicon.browser'], { include: specsNamed('*.browser') }),
      // This one counts what its process has done.
      ...specs('unit', ['observe-run'], {
        include: specsNamed('*'),
        exclude: specsNamed('*.browser'),
        env: { TOOLDROP_CHROMIUM: '/a test that needs Chromium belongs in a file named .browser.spec.ts' },
      }),
    ],
  },
});
