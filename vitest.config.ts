// Three tiers, told by a file's name:
//   *.spec.ts          unit tests, which need no browser, no stack and no build
//   *.browser.spec.ts  the engine with Chromium
//   test/**/*.test.ts  the built product, end to end
import { defineConfig, type TestUserConfig, type ViteUserConfig } from 'vitest/config';
import { LongestFirst } from './test/support/longest-first.js';
import { SHORT_LIVED } from './test/support/node-flags.js';

const NO_BROWSER = { TOOLDROP_CHROMIUM: '/a test that needs Chromium belongs in a file named .browser.spec.ts' };

const project = (test: TestUserConfig): ViteUserConfig => ({
  ssr: { resolve: { conditions: ['tooldrop-source'] } },
  test: { testTimeout: 180_000, hookTimeout: 180_000, execArgv: SHORT_LIVED, ...test },
});

/** For files that start a stack. */
export const endToEnd = (test: TestUserConfig): ViteUserConfig =>
  project({ globalSetup: 'test/support/bundle-apps.ts', ...test });

const specsNamed = (name: string): string[] => [`{apps,libs,test}/**/${name}.spec.ts`];

/** Specs share their processes, since loading the same modules for each would take minutes. Those in `alone` cannot. */
function specs(name: string, alone: string[], test: TestUserConfig): ViteUserConfig[] {
  const include = alone.flatMap(specsNamed);
  const exclude = [...(test.exclude ?? []), ...include];
  return [project({ ...test, name: `${name}-alone`, include }), project({ ...test, name, exclude, isolate: false })];
}

export default defineConfig({
  test: {
    // It takes this many to keep two cores busy, since a test spends much of its time waiting for a page or a schedule.
    maxWorkers: 5,
    sequence: { sequencer: LongestFirst },
    projects: [
      endToEnd({ name: 'end-to-end', include: ['test/**/*.test.ts'] }),
      // These two replace modules.
      ...specs('browser', ['outbound.browser', 'empty-lexicon.browser'], { include: specsNamed('*.browser') }),
      // This one counts what its process has done.
      ...specs('unit', ['observe-run'], {
        include: specsNamed('*'),
        exclude: specsNamed('*.browser'),
        env: NO_BROWSER,
        // These compute for long enough to gain by the optimizer.
        execArgv: [],
      }),
    ],
  },
});
