import { type DynamicModule, Module } from '@nestjs/common';
import type { Config } from '#services/config/config';
import { CoreModule } from '#services/core.module';
import { ServingModule } from '#services/serving.module';
import { AuditController } from './access/audit.controller.js';
import { ClientRequestsController } from './access/client-requests.controller.js';
import { ClientsController } from './access/clients.controller.js';
import { RevokedClientsController } from './access/revoked-clients.controller.js';
import { SettingsController } from './access/settings.controller.js';
import { UsersController } from './access/users.controller.js';
import { ApprovalsController } from './approvals/approvals.controller.js';
import { StandingApprovalsController } from './approvals/standing-approvals.controller.js';
import { BatchesController } from './batches/batches.controller.js';
import { SitesController } from './catalog/sites.controller.js';
import { ChainsController } from './chains/chains.controller.js';
import { CorrectionsController } from './corrections/corrections.controller.js';
import { DashboardModule } from './dashboard/dashboard.module.js';
import { FilesController } from './files/files.controller.js';
import { FolderModule } from './folder/folder.module.js';
import { JobsController } from './jobs/jobs.controller.js';
import { CacheController } from './limits/cache.controller.js';
import { ConnectionsController } from './logins/connections.controller.js';
import { LoginsController } from './logins/logins.controller.js';
import { VaultController } from './logins/vault.controller.js';
import { McpModule } from './mcp/mcp.module.js';
import { ModelController } from './model/model.controller.js';
import { OAuthModule } from './oauth/oauth.module.js';
import { OperationModule } from './operation/operation.module.js';
import { RunsController } from './runs/runs.controller.js';
import { ServiceController } from './service.controller.js';
import { StoreController } from './store/store.controller.js';
import { ToolsController } from './tools/tools.controller.js';
import { HealthController } from './versions/health.controller.js';
import { VersionsController } from './versions/versions.controller.js';
import { WatchesModule } from './watches/watches.module.js';

@Module({
  imports: [ServingModule, McpModule, OAuthModule, WatchesModule, FolderModule, DashboardModule, OperationModule],
  controllers: [
    JobsController,
    ToolsController,
    BatchesController,
    ChainsController,
    FilesController,
    VersionsController,
    CorrectionsController,
    HealthController,
    CacheController,
    LoginsController,
    ConnectionsController,
    VaultController,
    RunsController,
    StoreController,
    SitesController,
    ApprovalsController,
    StandingApprovalsController,
    UsersController,
    ClientsController,
    RevokedClientsController,
    ClientRequestsController,
    AuditController,
    SettingsController,
    ModelController,
    ServiceController,
  ],
})
export class ApiModule {
  static with(config: Config): DynamicModule {
    return { module: ApiModule, imports: [CoreModule.with(config)] };
  }
}
