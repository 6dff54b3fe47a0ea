import { shareStack } from './support/shared-stack.js';
import { IS_FLEET } from './support/stack.js';

shareStack({
  ...(!IS_FLEET && { secrets: () => import('./vault/secrets.js') }),
  logins: () => import('./vault/logins.js'),
});
