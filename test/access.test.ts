import { shareStack } from './support/shared-stack.js';

shareStack({
  apps: () => import('./access/apps.js'),
  grants: () => import('./access/grants.js'),
  approvals: () => import('./access/approvals.js'),
});
