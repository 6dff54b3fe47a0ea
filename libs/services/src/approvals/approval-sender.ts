import { Injectable, Logger } from '@nestjs/common';
import { messageOf, ToolError } from '#recipes';
import { Gate } from '../access/gate.js';
import type { CallAnswer } from '../execution/call.js';
import { ToolRunner } from '../execution/tool-runner.js';
import { Catalog } from '../catalog/catalog.js';
import type { DropletTool } from '../domain/droplet.js';
import { type ErrorCode, type Failure, failureOf, ServiceError, traceOf } from '../errors.js';
import type { OnDrain } from '../drain.js';
import { pausedError } from '../logins/renewals.js';
import { Sessions } from '../logins/sessions.js';
import { isBoundTo, type Outcome } from './approval.js';
import { ApprovalRepository, type ApprovalRow, type Consent, outdatedError } from './approval.repository.js';
import { Presence } from './presence.js';

const RECORD_AGAIN_AFTER_MS = 1000;
const MAX_RECORD_ATTEMPTS = 600;

/** These say only that toolDrop stopped listening, and nothing of what the other side did. */
const INCONCLUSIVE: readonly ErrorCode[] = ['timeout', 'cancelled', 'internal_error'];

/** What has a call sent. */
type Occasion = Consent & { requestId?: string };

/** Claims an approval, runs its call at most once, and records what came of it. */
@Injectable()
export class ApprovalSender implements OnDrain {
  private readonly logger = new Logger(ApprovalSender.name);
  private readonly underWay = new Set<Promise<unknown>>();
  private isClosing = false;

  constructor(
    private readonly approvals: ApprovalRepository,
    private readonly presence: Presence,
    private readonly gate: Gate,
    private readonly catalog: Catalog,
    private readonly runner: ToolRunner,
    private readonly sessions: Sessions,
  ) {}

  /** Undefined if the approval could not be claimed. It takes no signal: a write cut short would have no known outcome. */
  async send(id: string, occasion: Occasion): Promise<CallAnswer | undefined> {
    if (this.isClosing) throw new ServiceError('service_unavailable', 'toolDrop is stopping, and sent nothing.');
    const sending = this.claimAndSend(id, occasion);
    this.underWay.add(sending);
    return sending.finally(() => this.underWay.delete(sending));
  }

  /** What would refuse the call if it were approved now. The site is not asked. */
  async obstacleTo(row: ApprovalRow): Promise<Failure | undefined> {
    try {
      this.stillPermitted(row);
      if (row.loginId === null) return undefined;
      const login = await this.sessions.of(row.loginId).read();
      if (!login) return { code: 'signed_out', detail: 'The login that it would be sent as has been deleted.' };
      return login.status === 'paused' ? failureOf(pausedError(login.id)) : undefined;
    } catch (error) {
      return failureOf(error);
    }
  }

  /** A write goes on after its caller has hung up, so no open connection stands for it. */
  async onDrain(): Promise<void> {
    this.isClosing = true;
    await Promise.allSettled(this.underWay);
  }

  private async claimAndSend(id: string, { requestId, ...consent }: Occasion): Promise<CallAnswer | undefined> {
    await this.presence.show();
    const row = await this.approvals.claim(id, this.presence.id, consent);
    if (!row) return undefined;
    try {
      const answer = await this.run(row, requestId);
      await this.record(id, { status: 'succeeded', answer });
      return answer;
    } catch (error) {
      const { code, detail } = failureOf(error);
      const isOutdated = code === 'conflict' && detail === outdatedError().detail;
      const status = code === 'outcome_unknown' ? 'unknown' : isOutdated ? 'expired' : 'failed';
      await this.record(id, { status, error: { code, detail } });
      throw error;
    }
  }

  private async run(row: ApprovalRow, requestId?: string): Promise<CallAnswer> {
    const { input, preview, files } = await this.approvals.openCall(row);
    const tool = this.stillPermitted(row);
    let mayHaveLeft = false;
    let hasFailed = false;

    const beforeSending = async (): Promise<void> => {
      // Signing in and fetching a form's token take time, in which the operator may have thought better of it.
      this.stillPermitted(row);
      if (!(await this.approvals.markSent(row.id))) {
        throw new ServiceError('conflict', 'The approval has been used or given up, so nothing more was sent.');
      }
      if (hasFailed) throw new ToolError('cancelled', 'The call ended before its write left.');
      mayHaveLeft = true;
    };
    const interpret = (error: unknown): unknown => {
      hasFailed = true;
      const { code, detail } = failureOf(error);
      if (!mayHaveLeft || !INCONCLUSIVE.includes(code)) return error;
      if (code === 'internal_error') this.logger.error(traceOf(error));
      return new ToolError('outcome_unknown', `It was sent, and may or may not have been done. ${detail}`);
    };

    // A tool without a preview does not tell when its effect begins.
    if (!tool.preview) await beforeSending();
    const { userId, clientId, isPrivate, via, loginId } = row;
    const signal = new AbortController().signal;
    return this.runner.run(tool, {
      input,
      files,
      owner: { userId, clientId, isPrivate },
      via,
      requestId,
      login: loginId ?? undefined,
      signal,
      beforeSending,
      shown: preview.changes,
      callable: this.catalog.toolsFor(this.gate.readmit(row)),
      interpret,
    });
  }

  /** The call is judged by the grants, the switch and the version of now, not of when it was asked for. */
  private stillPermitted(row: ApprovalRow): DropletTool {
    const caller = this.gate.readmit(row);
    const tool = this.catalog.callable(caller, row.tool);
    if (!isBoundTo(row, tool)) throw new ServiceError('conflict', outdatedError().detail);
    const named = row.loginId ?? undefined;
    if (this.catalog.loginFor(caller, tool, named) !== named) {
      throw new ServiceError('conflict', "The droplet acts with its caller's account now. Call again.");
    }
    return tool;
  }

  /** Never throws: the caller is told the outcome even if Postgres is away, and the row is brought up to date later. */
  private async record(id: string, outcome: Outcome, attempt = 1): Promise<void> {
    try {
      await this.approvals.end(id, outcome);
    } catch (error) {
      if (attempt === 1) this.logger.warn(`Approval ${id} is ${outcome.status}, but unrecorded: ${messageOf(error)}`);
      if (attempt === MAX_RECORD_ATTEMPTS) return;
      setTimeout(() => void this.record(id, outcome, attempt + 1), RECORD_AGAIN_AFTER_MS).unref();
    }
  }
}
