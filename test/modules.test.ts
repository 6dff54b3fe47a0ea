import { shareStack } from './support/shared-stack.js';
import { IS_FLEET } from './support/stack.js';

shareStack(
  {
    store: () => import('./modules/store.js'),
    ...(!IS_FLEET && { running: () => import('./modules/running.js') }),
  },
  { TOOLDROP_CALL_SECONDS: '4', TOOLDROP_DROPLET_START_SECONDS: '6', OTHER_TOKEN: 'hush' },
);
