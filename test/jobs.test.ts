import { shareStack } from './support/shared-stack.js';

shareStack({
  heals: () => import('./jobs/heals.js'),
  builds: () => import('./jobs/builds.js'),
});
