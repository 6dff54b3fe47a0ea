import { type DynamicModule, Module } from '@nestjs/common';
import { Owners } from '#services/access/owners';
import { BatchRunner } from '#services/batches/batch-runner';
import { CALL_PROVIDERS } from '#services/calls/call-providers';
import { CompiledDroplets } from '#services/tools/compiled-droplets';
import { DROPLET_SOURCES } from '#services/domain/droplet';
import type { Config } from '#services/config/config';
import { CoreModule } from '#services/core.module';
import { Messenger } from '#services/webhooks/messenger';
import { Readiness } from '#services/process/readiness';
import { Schedules } from '#services/watches/schedules';
import { WatchRunner } from '#services/watches/watch-runner';
import { WatchRepository } from '#services/events/watch.repository';
import { Courier } from '#services/webhooks/courier';
import { Recipients } from '#services/webhooks/recipients';
import { Correctors } from './builds/correctors.js';
import { UPKEEP_PROVIDERS } from './heals/upkeep.activities.js';
import { SharedQueues } from './shared-queues.js';
import { StageRunner } from './builds/stage-runner.js';
import { WatchKeeper } from './watches/watch-keeper.js';

@Module({
  providers: [
    ...CALL_PROVIDERS,
    // Only compiled tools and chains are watched or batched, so a worker starts no module's process.
    { provide: DROPLET_SOURCES, useFactory: (compiled: CompiledDroplets) => [compiled], inject: [CompiledDroplets] },
    BatchRunner,
    Correctors,
    Courier,
    Messenger,
    Owners,
    Readiness,
    Recipients,
    Schedules,
    SharedQueues,
    StageRunner,
    ...UPKEEP_PROVIDERS,
    WatchKeeper,
    WatchRepository,
    WatchRunner,
  ],
})
export class WorkerModule {
  static with(config: Config): DynamicModule {
    return { module: WorkerModule, imports: [CoreModule.with(config)] };
  }
}
