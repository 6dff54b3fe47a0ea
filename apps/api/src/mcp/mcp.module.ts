import { Module } from '@nestjs/common';
import { ServingModule } from '#services/serving.module';
import { BatchesController } from '../batches/batches.controller.js';
import { ChainsController } from '../chains/chains.controller.js';
import { CorrectionsController } from '../corrections/corrections.controller.js';
import { JobsController } from '../jobs/jobs.controller.js';
import { WatchesController } from '../watches/watches.controller.js';
import { WatchesModule } from '../watches/watches.module.js';
import { BatchTools } from './built-ins/batch-tools.js';
import { JobTools } from './built-ins/job-tools.js';
import { StoreTools } from './built-ins/store-tools.js';
import { WatchTools } from './built-ins/watch-tools.js';
import { DropletCalls } from './droplet-calls.js';
import { FileResources } from './file-resources.js';
import { McpController } from './mcp.controller.js';
import { McpSessions } from './mcp-sessions.js';
import { McpTools } from './mcp-tools.js';
import { Pages } from './pages.js';
import { StatelessRequests } from './stateless/stateless-requests.js';

/** With OAuth, the only part of the API that knows MCP's SDKs. Controllers are providers here, for their handlers. */
@Module({
  imports: [ServingModule, WatchesModule],
  controllers: [McpController],
  providers: [
    McpSessions,
    StatelessRequests,
    McpTools,
    DropletCalls,
    FileResources,
    Pages,
    JobTools,
    JobsController,
    CorrectionsController,
    BatchTools,
    BatchesController,
    ChainsController,
    StoreTools,
    WatchTools,
    WatchesController,
  ],
})
export class McpModule {}
