import { DataSource } from 'typeorm';
import { messageOf } from '#recipes';
import type { Cipher } from '../vault/cipher.js';
import { poolLimits } from './connection.js';
import { ClientEntity, RevokedClientEntity, SettingEntity } from './entities/access.entities.js';
import { AgreementEntity } from './entities/agreement.entity.js';
import { BatchEntity, BatchInputsEntity, BatchResultEntity } from './entities/batch.entities.js';
import {
  DropletEntity,
  GoodResultsEntity,
  SiteEntity,
  ToolEntity,
  VersionEntity,
} from './entities/catalog.entities.js';
import { CONSENT_ENTITIES } from './entities/consent.entities.js';
import { ExamEntity } from './entities/exam.entity.js';
import { CaptureEntity, JobEntity } from './entities/job.entities.js';
import { LoginEntity } from './entities/login.entity.js';
import { OAUTH_ENTITIES } from './entities/oauth.entities.js';
import { PassEntity } from './entities/pass.entity.js';
import { RunEntity } from './entities/run.entity.js';
import { OwnSwitchEntity, UserEntity } from './entities/user.entities.js';
import { WatchEntity, WatchRunEntity } from './entities/watch.entity.js';
import { EventEntity, ReceiverEntity, WebhookEntity } from './entities/webhook.entities.js';
import { FolderAgreements } from './migrations/agreements.js';
import { Batches } from './migrations/batches.js';
import { Confirmations } from './migrations/confirmations.js';
import { Consent } from './migrations/consent.js';
import { Dashboard } from './migrations/dashboard.js';
import { Files } from './migrations/files.js';
import { Healing } from './migrations/healing.js';
import { InitialSchema } from './migrations/initial-schema.js';
import { InstallationId } from './migrations/installation.js';
import { SealedInterviews } from './migrations/interviews.js';
import { Limits } from './migrations/limits.js';
import { LinkMakers } from './migrations/link-makers.js';
import { Logins } from './migrations/logins.js';
import { Messages } from './migrations/messages.js';
import { Modules } from './migrations/modules.js';
import { OAuth } from './migrations/oauth.js';
import { OwnQueues } from './migrations/own-queues.js';
import { People } from './migrations/people.js';
import { Pictures } from './migrations/pictures.js';
import { JobQuestions } from './migrations/questions.js';
import { Providers } from './migrations/providers.js';
import { finishReleasedForms, releasedForms } from './migrations/released-forms.js';
import { RequestIds } from './migrations/request-ids.js';
import { ResumedBuilds } from './migrations/resumed-builds.js';
import { RevokedClients } from './migrations/revoked-clients.js';
import { sealedRecords } from './migrations/sealed-records.js';
import { UncheckedRows } from './migrations/unchecked-rows.js';
import { Upkeep } from './migrations/upkeep.js';
import { VerifiedTools } from './migrations/verified-tools.js';
import { Watches } from './migrations/watches.js';
import { demandKeyOfDatabase } from '../vault/demand-key.js';
import { isRestored, settleRestore } from '../vault/settle-restore.js';

/** Any number that other users of the database are unlikely to pick. */
const MIGRATION_LOCK = 4747_0001;

/** Connects and brings the schema up to date. Any number of processes may do so at once. */
export async function openDatabase(url: string, cipher: Cipher, limitMs?: number): Promise<DataSource> {
  // Without the pool's limits, since a migration takes as long as its tables are large.
  const migrator = await connect(url, cipher, { entities: [] });
  await migrate(migrator, cipher).finally(() => migrator.destroy());
  return connect(url, cipher, { extra: poolLimits(limitMs) });
}

async function connect(url: string, cipher: Cipher, options: { entities?: []; extra?: object }): Promise<DataSource> {
  const database = new DataSource({
    type: 'postgres',
    url,
    applicationName: 'tooldrop',
    connectTimeoutMS: 10_000,
    installExtensions: false,
    entities: [
      SiteEntity,
      DropletEntity,
      ToolEntity,
      VersionEntity,
      GoodResultsEntity,
      AgreementEntity,
      JobEntity,
      CaptureEntity,
      BatchEntity,
      BatchInputsEntity,
      BatchResultEntity,
      LoginEntity,
      RunEntity,
      UserEntity,
      OwnSwitchEntity,
      ClientEntity,
      RevokedClientEntity,
      SettingEntity,
      PassEntity,
      ExamEntity,
      ...CONSENT_ENTITIES,
      ...OAUTH_ENTITIES,
      WatchEntity,
      WatchRunEntity,
      WebhookEntity,
      EventEntity,
      ReceiverEntity,
    ],
    migrations: [
      InitialSchema,
      Logins,
      JobQuestions,
      Healing,
      Consent,
      Modules,
      Watches,
      Dashboard,
      Limits,
      RequestIds,
      SealedInterviews,
      sealedRecords(cipher),
      InstallationId,
      Confirmations,
      VerifiedTools,
      Providers,
      ResumedBuilds,
      RevokedClients,
      Upkeep,
      Pictures,
      OwnQueues,
      People,
      Batches,
      Files,
      Messages,
      FolderAgreements,
      OAuth,
      LinkMakers,
      UncheckedRows,
      releasedForms(cipher),
    ],
    ...options,
  });
  try {
    return await database.initialize();
  } catch (cause) {
    throw new Error(`Postgres at TOOLDROP_DATABASE_URL cannot be used: ${messageOf(cause)}`, { cause });
  }
}

async function migrate(database: DataSource, cipher: Cipher): Promise<void> {
  await database.transaction(async (lockHolder) => {
    await lockHolder.query('SELECT pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    // A restore has asked for the key already. `lockHolder` must read no table yet, since its locks would stop a migration.
    if ((await database.showMigrations()) && !(await isRestored(lockHolder)))
      await demandKeyOfDatabase(database, cipher);
    await database.runMigrations();
    await finishReleasedForms(lockHolder, cipher);
    await settleRestore(lockHolder, cipher);
  });
}
