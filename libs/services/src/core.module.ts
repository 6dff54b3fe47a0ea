import { type DynamicModule, Module, type OnApplicationShutdown } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { DataSource } from 'typeorm';
import { Engine } from '#engine/runtime/engine';
import { ClientRepository } from './access/client.repository.js';
import { OAuthTokenRepository } from './access/oauth-token.repository.js';
import { PassRepository } from './access/pass.repository.js';
import { SettingsRepository } from './access/settings.repository.js';
import { UserRepository } from './access/user.repository.js';
import { Audit } from './audit/audit.js';
import { BatchRepository } from './batches/batch.repository.js';
import { RunRepository } from './runs/run.repository.js';
import { searchLock } from './execution/search-lock.js';
import { DropletRepository } from './catalog/droplet.repository.js';
import { SiteRepository } from './catalog/site.repository.js';
import { ToolRepository } from './catalog/tool.repository.js';
import { Cipher } from './vault/cipher.js';
import { Config } from './config/config.js';
import { ChangeFeed } from './database/change-feed.js';
import { openDatabase } from './database/open-database.js';
import { Files } from './files/files.js';
import { GoodResults } from './heals/good-results.js';
import { Heals } from './heals/heals.js';
import { StateRepository } from './heals/state.repository.js';
import { ToolStates } from './heals/tool-states.js';
import { ToolTests } from './heals/tool-tests.js';
import { Installation } from './temporal/installation.js';
import { BuildQueue } from './temporal/build-queue.js';
import { CaptureRepository } from './job-records/capture.repository.js';
import { JobRepository } from './job-records/job.repository.js';
import { Questions } from './questions/questions.js';
import { Screenshots } from './jobs/screenshots.js';
import { exemptLoopback } from './config/machine-proxy.js';
import { Interviews } from './jobs/interviews.js';
import { ModelService } from './questions/model.service.js';
import { QuestionRepository } from './questions/question.repository.js';
import { Temporal } from './temporal/temporal.js';
import { LoginRepository } from './access/login.repository.js';
import { LoginMoves } from './logins/login-moves.js';
import { Renewals } from './logins/renewals.js';
import { Sessions } from './logins/sessions.js';
import { Ancestry } from './versions/ancestry.js';
import { EventRepository } from './events/event.repository.js';
import { Notices } from './events/notices.js';
import { Receivers } from './webhooks/receivers.js';
import { WebhookRepository } from './events/webhook.repository.js';

const REPOSITORIES = [
  BatchRepository,
  CaptureRepository,
  ClientRepository,
  DropletRepository,
  EventRepository,
  JobRepository,
  LoginRepository,
  OAuthTokenRepository,
  PassRepository,
  QuestionRepository,
  RunRepository,
  SettingsRepository,
  SiteRepository,
  StateRepository,
  ToolRepository,
  UserRepository,
  WebhookRepository,
];

const HEALING = [Ancestry, BuildQueue, GoodResults, Heals, ToolStates, ToolTests];

/** What the API and the worker both need: their configuration, storage, sessions and the engine. */
@Module({})
export class CoreModule implements OnApplicationShutdown {
  constructor(private readonly engine: Engine) {}

  static with(config: Config): DynamicModule {
    const { chromiumPath, browserUrl, outbound } = config;
    const { queueLength, queueMs, fileBytes, fileMs } = config.limits;
    exemptLoopback(process.env);
    const cipher = new Cipher(config.vaultKeys);
    const providers = [
      { provide: Config, useValue: config },
      { provide: Cipher, useValue: cipher },
      {
        provide: Engine,
        useFactory: () =>
          new Engine({
            chromiumPath,
            browserUrl,
            outbound,
            limits: { queueLength, queueMs, fileBytes, fileMs },
            lockAmongProcesses: searchLock(config.databaseUrl),
          }),
      },
      { provide: Installation, useFactory: (database: DataSource) => Installation.of(database), inject: [DataSource] },
      ...REPOSITORIES,
      ...HEALING,
      Audit,
      ChangeFeed,
      Files,
      Interviews,
      ModelService,
      Notices,
      Questions,
      Receivers,
      LoginMoves,
      Renewals,
      Screenshots,
      Sessions,
      Temporal,
    ];
    const database = TypeOrmModule.forRootAsync({
      useFactory: () => ({ type: 'postgres', retryAttempts: 10, retryDelay: 1000, verboseRetryLog: true }),
      dataSourceFactory: () => openDatabase(config.databaseUrl, cipher),
    });
    return { module: CoreModule, global: true, imports: [database], providers, exports: providers };
  }

  async onApplicationShutdown(): Promise<void> {
    await this.engine.close();
  }
}
