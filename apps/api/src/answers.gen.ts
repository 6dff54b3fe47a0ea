// Generated from the OpenAPI document by `npm run generate:api-types`. Do not edit.
// An error here means that a route's method returns what its decorators do not describe.
import type * as Api from '#client/api';
import type { AnswerOf, Fits } from './http/answer-types.js';
import type { AuditController } from './access/audit.controller.js';
import type { ClientRequestsController } from './access/client-requests.controller.js';
import type { ClientsController } from './access/clients.controller.js';
import type { RevokedClientsController } from './access/revoked-clients.controller.js';
import type { SettingsController } from './access/settings.controller.js';
import type { UsersController } from './access/users.controller.js';
import type { ApprovalsController } from './approvals/approvals.controller.js';
import type { StandingApprovalsController } from './approvals/standing-approvals.controller.js';
import type { BatchesController } from './batches/batches.controller.js';
import type { SitesController } from './catalog/sites.controller.js';
import type { ChainsController } from './chains/chains.controller.js';
import type { CorrectionsController } from './corrections/corrections.controller.js';
import type { InsightsController } from './dashboard/insights.controller.js';
import type { InvitationsController } from './dashboard/invitations.controller.js';
import type { ManualController } from './dashboard/manual.controller.js';
import type { PicturesController } from './dashboard/pictures.controller.js';
import type { ProviderController } from './dashboard/provider.controller.js';
import type { SignInController } from './dashboard/sign-in.controller.js';
import type { UpkeepController } from './dashboard/upkeep.controller.js';
import type { FilesController } from './files/files.controller.js';
import type { FolderController } from './folder/folder.controller.js';
import type { JobsController } from './jobs/jobs.controller.js';
import type { CacheController } from './limits/cache.controller.js';
import type { ConnectionsController } from './logins/connections.controller.js';
import type { LoginsController } from './logins/logins.controller.js';
import type { VaultController } from './logins/vault.controller.js';
import type { ModelController } from './model/model.controller.js';
import type { ConsentsController } from './oauth/consents.controller.js';
import type { RunsController } from './runs/runs.controller.js';
import type { ServiceController } from './service.controller.js';
import type { StoreController } from './store/store.controller.js';
import type { ToolsController } from './tools/tools.controller.js';
import type { HealthController } from './versions/health.controller.js';
import type { VersionsController } from './versions/versions.controller.js';
import type { FeedsController } from './watches/feeds.controller.js';
import type { WatchDeliveriesController } from './watches/watch-deliveries.controller.js';
import type { WatchesController } from './watches/watches.controller.js';
import type { ReceiversController } from './webhooks/receivers.controller.js';

export type Answers = [
  Fits<AnswerOf<AuditController['list']>, Api.AuditControllerListResponse>,
  Fits<AnswerOf<AuditController['export']>, Api.AuditControllerExportResponse>,
  Fits<AnswerOf<AuditController['get']>, Api.AuditControllerGetResponse>,
  Fits<AnswerOf<ClientRequestsController['list']>, Api.ClientRequestsControllerListResponse>,
  Fits<AnswerOf<ClientRequestsController['ask']>, Api.ClientRequestsControllerAskResponse>,
  Fits<AnswerOf<ClientRequestsController['collect']>, Api.ClientRequestsControllerCollectResponse>,
  Fits<AnswerOf<ClientRequestsController['get']>, Api.ClientRequestsControllerGetResponse>,
  Fits<AnswerOf<ClientRequestsController['decide']>, Api.ClientRequestsControllerDecideResponse>,
  Fits<AnswerOf<ClientsController['list']>, Api.ClientsControllerListResponse>,
  Fits<AnswerOf<ClientsController['approve']>, Api.ClientsControllerApproveResponse>,
  Fits<AnswerOf<ClientsController['revoke']>, Api.ClientsControllerRevokeResponse>,
  Fits<AnswerOf<ClientsController['get']>, Api.ClientsControllerGetResponse>,
  Fits<AnswerOf<ClientsController['setRights']>, Api.ClientsControllerSetRightsResponse>,
  Fits<AnswerOf<ClientsController['replaceKey']>, Api.ClientsControllerReplaceKeyResponse>,
  Fits<AnswerOf<ClientsController['confirm']>, Api.ClientsControllerConfirmResponse>,
  Fits<AnswerOf<RevokedClientsController['list']>, Api.RevokedClientsControllerListResponse>,
  Fits<AnswerOf<SettingsController['read']>, Api.SettingsControllerReadResponse>,
  Fits<AnswerOf<SettingsController['change']>, Api.SettingsControllerChangeResponse>,
  Fits<AnswerOf<UsersController['me']>, Api.UsersControllerMeResponse>,
  Fits<AnswerOf<UsersController['replaceKey']>, Api.UsersControllerReplaceKeyResponse>,
  Fits<AnswerOf<UsersController['list']>, Api.UsersControllerListResponse>,
  Fits<AnswerOf<UsersController['add']>, Api.UsersControllerAddResponse>,
  Fits<AnswerOf<UsersController['remove']>, Api.UsersControllerRemoveResponse>,
  Fits<AnswerOf<UsersController['get']>, Api.UsersControllerGetResponse>,
  Fits<AnswerOf<UsersController['change']>, Api.UsersControllerChangeResponse>,
  Fits<AnswerOf<UsersController['confirm']>, Api.UsersControllerConfirmResponse>,
  Fits<AnswerOf<ApprovalsController['list']>, Api.ApprovalsControllerListResponse>,
  Fits<AnswerOf<ApprovalsController['get']>, Api.ApprovalsControllerGetResponse>,
  Fits<AnswerOf<ApprovalsController['decide']>, Api.ApprovalsControllerDecideResponse>,
  Fits<AnswerOf<StandingApprovalsController['list']>, Api.StandingApprovalsControllerListResponse>,
  Fits<AnswerOf<StandingApprovalsController['give']>, Api.StandingApprovalsControllerGiveResponse>,
  Fits<AnswerOf<StandingApprovalsController['revoke']>, Api.StandingApprovalsControllerRevokeResponse>,
  Fits<AnswerOf<StandingApprovalsController['get']>, Api.StandingApprovalsControllerGetResponse>,
  Fits<AnswerOf<BatchesController['start']>, Api.BatchesControllerStartResponse>,
  Fits<AnswerOf<BatchesController['results']>, Api.BatchesControllerResultsResponse>,
  Fits<AnswerOf<BatchesController['retry']>, Api.BatchesControllerRetryResponse>,
  Fits<AnswerOf<SitesController['list']>, Api.SitesControllerListResponse>,
  Fits<AnswerOf<SitesController['add']>, Api.SitesControllerAddResponse>,
  Fits<AnswerOf<SitesController['get']>, Api.SitesControllerGetResponse>,
  Fits<AnswerOf<SitesController['allow']>, Api.SitesControllerAllowResponse>,
  Fits<AnswerOf<SitesController['limit']>, Api.SitesControllerLimitResponse>,
  Fits<AnswerOf<ChainsController['save']>, Api.ChainsControllerSaveResponse>,
  Fits<AnswerOf<CorrectionsController['list']>, Api.CorrectionsControllerListResponse>,
  Fits<AnswerOf<CorrectionsController['correct']>, Api.CorrectionsControllerCorrectResponse>,
  Fits<AnswerOf<InsightsController['about']>, Api.InsightsControllerAboutResponse>,
  Fits<AnswerOf<InsightsController['count']>, Api.InsightsControllerCountResponse>,
  Fits<AnswerOf<InsightsController['screenshot']>, Api.InsightsControllerScreenshotResponse>,
  Fits<AnswerOf<InsightsController['schedule']>, Api.InsightsControllerScheduleResponse>,
  Fits<AnswerOf<InvitationsController['add']>, Api.InvitationsControllerAddResponse>,
  Fits<AnswerOf<InvitationsController['renew']>, Api.InvitationsControllerRenewResponse>,
  Fits<AnswerOf<InvitationsController['accept']>, Api.InvitationsControllerAcceptResponse>,
  Fits<AnswerOf<ManualController['get']>, Api.ManualControllerGetResponse>,
  Fits<AnswerOf<PicturesController['ofPage']>, Api.PicturesControllerOfPageResponse>,
  Fits<AnswerOf<PicturesController['ofCall']>, Api.PicturesControllerOfCallResponse>,
  Fits<AnswerOf<PicturesController['ofJob']>, Api.PicturesControllerOfJobResponse>,
  Fits<AnswerOf<ProviderController['get']>, Api.ProviderControllerGetResponse>,
  Fits<AnswerOf<ProviderController['begin']>, Api.ProviderControllerBeginResponse>,
  Fits<AnswerOf<ProviderController['finish']>, Api.ProviderControllerFinishResponse>,
  Fits<AnswerOf<SignInController['makeLink']>, Api.SignInControllerMakeLinkResponse>,
  Fits<AnswerOf<SignInController['redeem']>, Api.SignInControllerRedeemResponse>,
  Fits<AnswerOf<SignInController['close']>, Api.SignInControllerCloseResponse>,
  Fits<AnswerOf<SignInController['open']>, Api.SignInControllerOpenResponse>,
  Fits<AnswerOf<UpkeepController['failures']>, Api.UpkeepControllerFailuresResponse>,
  Fits<AnswerOf<UpkeepController['ofTool']>, Api.UpkeepControllerOfToolResponse>,
  Fits<AnswerOf<UpkeepController['ofLogin']>, Api.UpkeepControllerOfLoginResponse>,
  Fits<AnswerOf<FilesController['remove']>, Api.FilesControllerRemoveResponse>,
  Fits<AnswerOf<FilesController['read']>, Api.FilesControllerReadResponse>,
  Fits<AnswerOf<FilesController['add']>, Api.FilesControllerAddResponse>,
  Fits<AnswerOf<FolderController['export']>, Api.FolderControllerExportResponse>,
  Fits<AnswerOf<FolderController['plan']>, Api.FolderControllerPlanResponse>,
  Fits<AnswerOf<FolderController['startTrials']>, Api.FolderControllerStartTrialsResponse>,
  Fits<AnswerOf<FolderController['apply']>, Api.FolderControllerApplyResponse>,
  Fits<AnswerOf<JobsController['build']>, Api.JobsControllerBuildResponse>,
  Fits<AnswerOf<JobsController['list']>, Api.JobsControllerListResponse>,
  Fits<AnswerOf<JobsController['cancel']>, Api.JobsControllerCancelResponse>,
  Fits<AnswerOf<JobsController['get']>, Api.JobsControllerGetResponse>,
  Fits<AnswerOf<JobsController['answer']>, Api.JobsControllerAnswerResponse>,
  Fits<AnswerOf<JobsController['request']>, Api.JobsControllerRequestResponse>,
  Fits<AnswerOf<JobsController['resume']>, Api.JobsControllerResumeResponse>,
  Fits<AnswerOf<CacheController['set']>, Api.CacheControllerSetResponse>,
  Fits<AnswerOf<ConnectionsController['list']>, Api.ConnectionsControllerListResponse>,
  Fits<AnswerOf<LoginsController['list']>, Api.LoginsControllerListResponse>,
  Fits<AnswerOf<LoginsController['add']>, Api.LoginsControllerAddResponse>,
  Fits<AnswerOf<LoginsController['remove']>, Api.LoginsControllerRemoveResponse>,
  Fits<AnswerOf<LoginsController['get']>, Api.LoginsControllerGetResponse>,
  Fits<AnswerOf<LoginsController['replace']>, Api.LoginsControllerReplaceResponse>,
  Fits<AnswerOf<LoginsController['confirm']>, Api.LoginsControllerConfirmResponse>,
  Fits<AnswerOf<LoginsController['signIn']>, Api.LoginsControllerSignInResponse>,
  Fits<AnswerOf<VaultController['get']>, Api.VaultControllerGetResponse>,
  Fits<AnswerOf<VaultController['rotate']>, Api.VaultControllerRotateResponse>,
  Fits<AnswerOf<ModelController['status']>, Api.ModelControllerStatusResponse>,
  Fits<AnswerOf<ModelController['examine']>, Api.ModelControllerExamineResponse>,
  Fits<AnswerOf<ConsentsController['get']>, Api.ConsentsControllerGetResponse>,
  Fits<AnswerOf<ConsentsController['decide']>, Api.ConsentsControllerDecideResponse>,
  Fits<AnswerOf<RunsController['list']>, Api.RunsControllerListResponse>,
  Fits<AnswerOf<RunsController['get']>, Api.RunsControllerGetResponse>,
  Fits<AnswerOf<ServiceController['health']>, Api.ServiceControllerHealthResponse>,
  Fits<AnswerOf<ServiceController['ready']>, Api.ServiceControllerReadyResponse>,
  Fits<AnswerOf<ServiceController['recipeSchema']>, Api.ServiceControllerRecipeSchemaResponse>,
  Fits<AnswerOf<StoreController['search']>, Api.StoreControllerSearchResponse>,
  Fits<AnswerOf<StoreController['list']>, Api.StoreControllerListResponse>,
  Fits<AnswerOf<StoreController['install']>, Api.StoreControllerInstallResponse>,
  Fits<AnswerOf<StoreController['uninstall']>, Api.StoreControllerUninstallResponse>,
  Fits<AnswerOf<StoreController['get']>, Api.StoreControllerGetResponse>,
  Fits<AnswerOf<StoreController['switch']>, Api.StoreControllerSwitchResponse>,
  Fits<AnswerOf<StoreController['export']>, Api.StoreControllerExportResponse>,
  Fits<AnswerOf<StoreController['runAction']>, Api.StoreControllerRunActionResponse>,
  Fits<AnswerOf<ToolsController['list']>, Api.ToolsControllerListResponse>,
  Fits<AnswerOf<ToolsController['remove']>, Api.ToolsControllerRemoveResponse>,
  Fits<AnswerOf<ToolsController['get']>, Api.ToolsControllerGetResponse>,
  Fits<AnswerOf<ToolsController['switch']>, Api.ToolsControllerSwitchResponse>,
  Fits<AnswerOf<ToolsController['run']>, Api.ToolsControllerRunResponse>,
  Fits<AnswerOf<ToolsController['export']>, Api.ToolsControllerExportResponse>,
  Fits<AnswerOf<ToolsController['import']>, Api.ToolsControllerImportResponse>,
  Fits<AnswerOf<HealthController['get']>, Api.HealthControllerGetResponse>,
  Fits<AnswerOf<HealthController['unpin']>, Api.HealthControllerUnpinResponse>,
  Fits<AnswerOf<HealthController['pin']>, Api.HealthControllerPinResponse>,
  Fits<AnswerOf<HealthController['heal']>, Api.HealthControllerHealResponse>,
  Fits<AnswerOf<HealthController['test']>, Api.HealthControllerTestResponse>,
  Fits<AnswerOf<HealthController['testSite']>, Api.HealthControllerTestSiteResponse>,
  Fits<AnswerOf<VersionsController['list']>, Api.VersionsControllerListResponse>,
  Fits<AnswerOf<VersionsController['get']>, Api.VersionsControllerGetResponse>,
  Fits<AnswerOf<VersionsController['compare']>, Api.VersionsControllerCompareResponse>,
  Fits<AnswerOf<VersionsController['rollBack']>, Api.VersionsControllerRollBackResponse>,
  Fits<AnswerOf<VersionsController['reword']>, Api.VersionsControllerRewordResponse>,
  Fits<AnswerOf<VersionsController['addField']>, Api.VersionsControllerAddFieldResponse>,
  Fits<AnswerOf<VersionsController['importFile']>, Api.VersionsControllerImportFileResponse>,
  Fits<AnswerOf<FeedsController['read']>, Api.FeedsControllerReadResponse>,
  Fits<AnswerOf<WatchDeliveriesController['test']>, Api.WatchDeliveriesControllerTestResponse>,
  Fits<AnswerOf<WatchDeliveriesController['rotateSecret']>, Api.WatchDeliveriesControllerRotateSecretResponse>,
  Fits<AnswerOf<WatchDeliveriesController['list']>, Api.WatchDeliveriesControllerListResponse>,
  Fits<AnswerOf<WatchDeliveriesController['get']>, Api.WatchDeliveriesControllerGetResponse>,
  Fits<AnswerOf<WatchDeliveriesController['redeliver']>, Api.WatchDeliveriesControllerRedeliverResponse>,
  Fits<AnswerOf<WatchDeliveriesController['giveUp']>, Api.WatchDeliveriesControllerGiveUpResponse>,
  Fits<AnswerOf<WatchesController['list']>, Api.WatchesControllerListResponse>,
  Fits<AnswerOf<WatchesController['create']>, Api.WatchesControllerCreateResponse>,
  Fits<AnswerOf<WatchesController['remove']>, Api.WatchesControllerRemoveResponse>,
  Fits<AnswerOf<WatchesController['get']>, Api.WatchesControllerGetResponse>,
  Fits<AnswerOf<WatchesController['change']>, Api.WatchesControllerChangeResponse>,
  Fits<AnswerOf<WatchesController['pause']>, Api.WatchesControllerPauseResponse>,
  Fits<AnswerOf<WatchesController['resume']>, Api.WatchesControllerResumeResponse>,
  Fits<AnswerOf<WatchesController['runNow']>, Api.WatchesControllerRunNowResponse>,
  Fits<AnswerOf<WatchesController['changes']>, Api.WatchesControllerChangesResponse>,
  Fits<AnswerOf<WatchesController['runs']>, Api.WatchesControllerRunsResponse>,
  Fits<AnswerOf<ReceiversController['list']>, Api.ReceiversControllerListResponse>,
  Fits<AnswerOf<ReceiversController['remove']>, Api.ReceiversControllerRemoveResponse>,
];
