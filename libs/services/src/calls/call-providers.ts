import { Gate } from '../access/gate.js';
import { ApprovalRepository } from '../approvals/approval.repository.js';
import { ApprovalRequests } from '../approvals/approval-requests.js';
import { ApprovalSender } from '../approvals/approval-sender.js';
import { Approvals } from '../approvals/approvals.js';
import { Presence } from '../approvals/presence.js';
import { StandingApprovals } from '../approvals/standing-approvals.js';
import { Catalog } from '../catalog/catalog.js';
import { CompiledDroplets } from '../tools/compiled-droplets.js';
import { ChainCalls } from '../chains/chain-calls.js';
import { Uploads } from '../files/uploads.js';
import { Attempts } from '../execution/attempts.js';
import { Healing } from '../execution/healing.js';
import { EngineGauges } from '../metrics/engine-gauges.js';
import { Admission } from './admission.js';
import { CallsService } from './calls.service.js';
import { ReadCache } from '../execution/read-cache.js';
import { RunLog } from '../runs/run-log.js';
import { SharedReads } from '../execution/shared-reads.js';
import { SiteChanges } from '../execution/site-changes.js';
import { ToolRunner } from '../execution/tool-runner.js';

/** What a module must provide to call tools, besides its own `DROPLET_SOURCES`. Needs `CoreModule`. */
export const CALL_PROVIDERS = [
  Admission,
  ApprovalRepository,
  ApprovalRequests,
  Approvals,
  ApprovalSender,
  Attempts,
  CallsService,
  Catalog,
  ChainCalls,
  CompiledDroplets,
  EngineGauges,
  Gate,
  Healing,
  Presence,
  ReadCache,
  RunLog,
  SharedReads,
  SiteChanges,
  StandingApprovals,
  ToolRunner,
  Uploads,
];
