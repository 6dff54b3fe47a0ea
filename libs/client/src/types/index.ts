// The client's names for the API's types, which are generated from its OpenAPI document.
import type { ChainDefinition, JsonObject, Row, ToolDefinition } from '#recipes';
import type * as Api from './api.gen.js';

export type {
  Authority,
  Chain,
  ChainDefinition,
  ChainFile,
  ChainStep,
  Correction,
  Json,
  JsonObject,
  Reading,
  ProposedReader,
  Recipe,
  Remedy,
  RemedyAction,
  Row,
  Step,
  StepChange,
  Strategy,
  ToolDefinition,
  ToolFile,
} from '#recipes';

export type {
  AboutDto as About,
  ActionAnswerDto as ActionAnswer,
  ApprovalDto as Approval,
  ApprovedClientDto as AppWithKey,
  AskedQuestionDto as AskedQuestion,
  AuditEntryDto as AuditEntry,
  BatchItemDto as BatchItem,
  BatchResultsDto as BatchResults,
  BoxDto as Box,
  BuildRequestDto as BuildRequest,
  CallMetaDto as CallMeta,
  ChainDto as ChainOrder,
  ClientDto as App,
  ClientRequestDto as AppRequest,
  ComparisonDto as Comparison,
  ConnectionDto as SiteConnection,
  DeliveryDetailDto as Delivery,
  DeliveryProblemDto as DeliveryProblem,
  DependentsDto as Dependents,
  DropletDto as Droplet,
  DropletFileDto as DropletFile,
  ExportedDto as ExportedFolder,
  FailureDto as Fault,
  FileDto as KeptFile,
  HealthDto as HealthReport,
  HeldCallDto as HeldCall,
  InvitationDto as Invitation,
  JobDto as Job,
  JobPictureDto as JobPicture,
  JoinedUserDto as JoinedUser,
  KeyedUserDto as UserWithKey,
  LoginDto as Login,
  MeDto as Me,
  MissingValueDto as MissingValue,
  ModelDto as ModelStatus,
  NewFieldDto as NewField,
  NewUserDto as UserDetails,
  OAuthAnswerDto as OAuthAnswer,
  OAuthRequestDto as OAuthRequest,
  OpenOptionDto as QuestionOption,
  PictureDto as Picture,
  PlanDto as FolderPlan,
  PlanStepDto as FolderStep,
  ProgressDto as BatchProgress,
  QuestionDto as Question,
  ReceiverDto as Receiver,
  RejectionDto as Rejection,
  ReportDto as Report,
  ResultChangeDto as ResultChange,
  RevokedClientDto as RevokedApp,
  RollBackDto as RollBack,
  RotatedDto as Rotation,
  RowChangeDto as RowChange,
  RunDto as Run,
  RunStepDto as RunStep,
  ScreenshotDto as Screenshot,
  SecretDto as WebhookSecret,
  SessionDto as Session,
  SettingsDto as Settings,
  SignInLinkDto as SignInLink,
  SiteDto as Site,
  StandingApprovalDto as StandingApproval,
  StandingOrderDto as StandingOrder,
  StatisticsDto as Statistics,
  TokensDto as Tokens,
  ToolFailureDto as ToolFailure,
  UserDto as User,
  UserNameDto as UserName,
  VaultDto as Vault,
  VersionDto as Version,
  WatchDto as Watch,
  WatchRunDto as WatchRun,
  WebhookDto as Webhook,
} from './api.gen.js';

type With<Base, Changes> = Omit<Base, keyof Changes> & Changes;
type Query<Request extends { query?: object }> = NonNullable<Request['query']>;

/** ISO 8601, in UTC. */
export type Time = string;

export interface Listing<Item> {
  items: Item[];
  /** The `cursor` of the next page, if there is one. */
  next?: string;
}

export type ApprovalStatus = Api.ApprovalDto['status'];
export type ChangeKind = Api.WatchDto['only'][number];
export type DeliveryStatus = Api.DeliveryDto['status'];
export type FieldType = NonNullable<Api.NewFieldDto['type']>;
export type FileKind = NonNullable<Api.BuildRequestDto['file']>;
export type Grant = Api.ClientDto['grants'][number];
export type Health = Api.ToolDto['health'];
export type JobKind = Api.JobDto['kind'];
export type JobStage = Api.JobDto['stage'];
export type JobStatus = Api.JobDto['status'];
export type Period = NonNullable<Query<Api.InsightsControllerCountData>['period']>;
export type ReceiverFormat = Api.WebhookDto['format'];
export type Role = Api.UserDto['roles'][number];
export type RunStatus = Api.RunDto['status'];

export type ApprovalsQuery = Query<Api.ApprovalsControllerListData>;
export type AuditQuery = Query<Api.AuditControllerListData>;
export type AuditFilter = Omit<AuditQuery, keyof PageQuery>;
export type ChangesQuery = Query<Api.WatchesControllerChangesData>;
export type JobsQuery = Query<Api.JobsControllerListData>;
export type PageQuery = Pick<JobsQuery, 'limit' | 'cursor'>;
export type ResultsQuery = Query<Api.BatchesControllerResultsData>;
export type RunsQuery = Query<Api.RunsControllerListData>;
export type WaitQuery = Query<Api.JobsControllerGetData>;

export type DropletRules = Required<Pick<Api.DropletDto, 'actsAs' | 'approver'>>;
export type Figures = Omit<Api.TimeStepDto, 'at'>;
export type Owned = Pick<Api.JobDto, 'user' | 'client' | 'isPrivate'>;
export type Reach = Pick<Api.UserDto, 'logins' | 'droplets' | 'tools'>;
export type Rights = Required<Api.RightsDto>;
export type RowChanges = Pick<Api.WatchedRowsDto, ChangeKind>;
export type RowCondition = Api.WatchDto['where'][number];
export type SiteLimits = With<Api.SiteLimitsDto, Api.LimitsInForceDto>;
export type WatchEvent = Api.RowsEventDto | Api.FailuresEventDto;
export type WritePreview = Api.RequestPreviewDto & With<Api.PreviewDto, { notes: string[] }>;

// Where the API takes any JSON, the client also takes a value whose type is an interface or unknown.
type Files = { recording?: unknown; har?: unknown };
type BuildFiles = Files & { openapi?: object | string };
export type BatchOrder = With<Api.BatchDto, { inputs: object[] }>;
export type BuildChanges = With<Api.ResumeDto, BuildFiles>;
export type BuildOrder = With<Api.BuildDto, BuildFiles>;
export type FolderOrder = With<
  Api.FolderOrderDto,
  { files: Record<string, unknown>; examples?: Record<string, unknown> }
>;
export type Installation = With<Api.InstallDto, { file?: unknown }>;
export type LoginContents = With<Api.LoginChangesDto, { session?: unknown }>;
export type PageOrder = With<Api.PageOrderDto, Files>;
export type WatchSettings = With<Api.WatchChangesDto, { input?: object }>;

export interface Call extends Omit<Api.RunToolDto, 'input'> {
  input?: object;
  /** Makes a write safe to repeat. It is sent as a header. */
  idempotencyKey?: string;
}

/** A module's tool may give any JSON. */
export type CallAnswer<Result = Row | Row[]> = With<Api.CallAnswerDto, { result: Result }>;

/** The keywords of an input's JSON Schema that every tool's has in this form. */
export interface InputSchema {
  type?: string;
  properties?: Record<string, JsonObject>;
  required?: string[];
}

export type Tool = With<Api.ToolDto, { inputSchema: InputSchema }>;
export type ToolDetails = With<Api.ToolDetailDto, { inputSchema: InputSchema }>;
export type VersionDetails = With<Api.VersionDetailDto, { tool: ToolDefinition | ChainDefinition }>;
