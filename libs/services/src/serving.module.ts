import { Module } from '@nestjs/common';
import { AccessService } from './accounts/access.service.js';
import { ClientRequests } from './accounts/client-requests.js';
import { Owners } from './access/owners.js';
import { UsersService } from './accounts/users.service.js';
import { BatchesService } from './batches/batches.service.js';
import { CALL_PROVIDERS } from './calls/call-providers.js';
import { CompiledDroplets } from './tools/compiled-droplets.js';
import { DROPLET_SOURCES, type DropletSource } from './domain/droplet.js';
import { Politeness } from './tools/politeness.js';
import { ToolsService } from './tools/tools.service.js';
import { ChainsService } from './chains/chains.service.js';
import { CorrectionsService } from './corrections/corrections.service.js';
import { HealthService } from './tools/health.service.js';
import { BuildsService } from './jobs/builds.service.js';
import { Housekeeper } from './jobs/housekeeper.js';
import { KeepAlive } from './logins/keep-alive.js';
import { JobsService } from './jobs/jobs.service.js';
import { ModuleDroplets } from './modules/module-droplets.js';
import { ModuleRepository } from './modules/module.repository.js';
import { Peers } from './process/peers.js';
import { Answers } from './questions/answers.js';
import { Readiness } from './process/readiness.js';
import { Actions } from './store/actions.js';
import { Installer } from './store/installer.js';
import { Store } from './store/store.js';
import { Connections } from './logins/connections.js';
import { LoginsService } from './logins/logins.service.js';
import { Rotation } from './vault/rotation.js';
import { EditsService } from './versions/edits.service.js';
import { VersionsService } from './versions/versions.service.js';
import { WatchRepository } from './events/watch.repository.js';

const SERVICES = [
  ...CALL_PROVIDERS,
  AccessService,
  Actions,
  BatchesService,
  BuildsService,
  ChainsService,
  ClientRequests,
  Connections,
  CorrectionsService,
  Installer,
  EditsService,
  HealthService,
  JobsService,
  LoginsService,
  Peers,
  Politeness,
  Readiness,
  Rotation,
  Store,
  ToolsService,
  UsersService,
  VersionsService,
  WatchRepository,
];

/** What it takes to serve callers, whatever protocol they speak. Needs `CoreModule`. */
@Module({
  providers: [
    ...SERVICES,
    Answers,
    Housekeeper,
    KeepAlive,
    Owners,
    ModuleDroplets,
    ModuleRepository,
    {
      provide: DROPLET_SOURCES,
      useFactory: (...sources: DropletSource[]) => sources,
      inject: [ModuleDroplets, CompiledDroplets],
    },
  ],
  exports: SERVICES,
})
export class ServingModule {}
