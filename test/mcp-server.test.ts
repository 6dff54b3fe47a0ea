import { shareStack } from './support/shared-stack.js';
import { IS_FLEET } from './support/stack.js';

shareStack(
  {
    ...(!IS_FLEET && { clients: () => import('./mcp/clients.js') }),
    protocol: () => import('./mcp/protocol.js'),
  },
  { TOOLDROP_MCP_PAGE_SIZE: '5000', TOOLDROP_MCP_WAIT_SECONDS: '3' },
);
