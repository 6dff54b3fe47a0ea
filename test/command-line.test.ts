import { shareStack } from './support/shared-stack.js';

shareStack({
  recorder: () => import('./command-line/recorder.js'),
  commands: () => import('./command-line/commands.js'),
  manual: () => import('./command-line/manual.js'),
});
