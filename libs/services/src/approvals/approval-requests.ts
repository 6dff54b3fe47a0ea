import { createHmac } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { compileInputCheck } from '#engine/runtime/schemas';
import { isObject, type JsonObject } from '#recipes';
import { hashKey } from '../access/keys.js';
import { type Caller, callerIdOf, isOwnLogin, may, ownerOf } from '../domain/policy.js';
import type { CallAnswer, CallRequest } from '../execution/call.js';
import { withinLimit } from '../execution/time-limit.js';
import type { DropletTool } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { failureOf, ServiceError } from '../errors.js';
import { type Admitted, Uploads } from '../files/uploads.js';
import { Sessions } from '../logins/sessions.js';
import { Notices } from '../events/notices.js';
import { type Approval, bindingOf, type HeldCall, type Preview } from './approval.js';
import { ApprovalRepository, type ApprovalRow } from './approval.repository.js';
import { ApprovalSender } from './approval-sender.js';
import { Approvals } from './approvals.js';
import { StandingApprovals } from './standing-approvals.js';

export const MAX_PENDING_PER_APP = 100;
/** Twice the time after which MCP's clients give up on an answer. */
const RETRY_SECONDS = 120;
const LOOK_LIMIT_MS = 20_000;
const IDEMPOTENCY_KEY = /^[\x20-\x7e]{1,255}$/;

/** Turns a call that needs consent into an approval: a new one, or the one that the same call already has. */
@Injectable()
export class ApprovalRequests {
  private readonly inputChecks = new WeakMap<DropletTool, (input: unknown) => object>();

  constructor(
    private readonly config: Config,
    private readonly rows: ApprovalRepository,
    private readonly approvals: Approvals,
    private readonly standing: StandingApprovals,
    private readonly sender: ApprovalSender,
    private readonly sessions: Sessions,
    private readonly notices: Notices,
    private readonly uploads: Uploads,
  ) {}

  /** The caller may call `tool` with the request's login. */
  async ask(caller: Caller, tool: DropletTool, request: CallRequest): Promise<CallAnswer | HeldCall> {
    if (request.login !== undefined && tool.definition) await this.sessions.check(request.login, tool.definition.site);
    await this.approvals.endStale();
    const { row, isNew, isRetry } = await this.uploads.admit(caller, tool, request, (admitted) =>
      this.rows.inTurn(caller, (turn) => this.findOrAdd(caller, tool, { ...request, ...admitted }, turn)),
    );
    if (isRetry) return answerToRetry(await this.approvals.describe(caller, row));

    const standingId = row.status === 'pending' ? await this.standing.findFor(row) : undefined;
    if (standingId) {
      const answer = await this.sender.send(row.id, { standingApprovalId: standingId, requestId: request.requestId });
      if (answer) return answer;
    }
    const shown = isNew && !standingId && tool.changes ? await this.withChanges(row, tool, request.signal) : row;
    const approval = await (standingId ? this.approvals.get(caller, row.id) : this.approvals.describe(caller, shown));
    if (isNew && approval.status === 'pending') await this.announce(approval, row);
    return answerOf(approval);
  }

  private async findOrAdd(
    caller: Caller,
    tool: DropletTool,
    { input = {}, login, via, idempotencyKey, files }: CallRequest & Admitted,
    turn: EntityManager,
  ): Promise<{ row: ApprovalRow; isNew: boolean; isRetry?: boolean }> {
    const keyHash = hashOfKey(caller, idempotencyKey);
    const first = keyHash && (await this.rows.findByKey(keyHash, turn));
    if (first) {
      const asked = await this.rows.openCall(first);
      if (canonical([first.tool, asked.input, asked.login]) !== canonical([tool.name, input, login])) {
        throw new ServiceError('invalid_input', 'This Idempotency-Key was used with another tool, input or login.');
      }
      return { row: first, isNew: false };
    }

    const preview = this.previewOf(tool, input);
    const binding = bindingOf(tool, login);
    const identity = canonical([callerIdOf(ownerOf(caller)), binding, input]);
    // Under every key, so that a call still finds its twin while the keys are being rotated.
    const fingerprints = this.config.vaultKeys().map((key) => createHmac('sha256', key).update(identity).digest('hex'));
    const twin = await this.rows.join(fingerprints, keyHash, turn);
    if (twin) return { row: twin, isNew: false };
    // An agent repeats a call whose answer was lost, and under a standing approval nobody would stop the second write.
    const sent = via === 'mcp' && !keyHash && (await this.rows.findJustSent(fingerprints, RETRY_SECONDS, turn));
    if (sent) return { row: sent, isNew: false, isRetry: true };

    if (!may(caller, 'admin') && (await this.rows.countPending(ownerOf(caller), turn)) >= MAX_PENDING_PER_APP) {
      const detail = `This ${caller.kind} has ${MAX_PENDING_PER_APP} calls that wait for approval. Wait until some are decided.`;
      throw new ServiceError('rate_limited', detail);
    }
    const isPrivate = isOwnLogin(caller, binding.loginId);
    const columns = {
      ...binding,
      via,
      isPrivate,
      keyHash,
      isDestructive: tool.isDestructive,
      fingerprint: fingerprints[0] ?? '',
    };
    const lifeSeconds = this.config.approvalSeconds;
    const row = await this.rows.add(caller, { ...columns, lifeSeconds, call: { input, login, preview, files } }, turn);
    return { row, isNew: true };
  }

  /** An edit's preview has what the record holds now. A site that does not tell holds up no approval. */
  private async withChanges(row: ApprovalRow, tool: DropletTool, hangUp: AbortSignal): Promise<ApprovalRow> {
    const call = await this.rows.openCall(row);
    const options = { login: row.loginId ?? undefined, callerId: callerIdOf(row) };
    const found = await withinLimit(LOOK_LIMIT_MS, hangUp, (signal) =>
      tool.changes!(call.input, { ...options, signal }),
    ).then(
      (changes) => ({ changes }),
      (error: unknown) => ({
        notes: [
          `What the record holds now could not be read.${row.isPrivate ? '' : ` ${failureOf(error).detail}`}`,
          ...(call.preview.notes ?? []),
        ],
      }),
    );
    return this.rows.amend(row, { ...call, preview: { ...call.preview, ...found } });
  }

  /** The operator is never asked about an input that the tool would refuse. */
  private previewOf(tool: DropletTool, input: unknown): Preview {
    if (tool.preview) return tool.preview(input);
    const check = tool.checkInput ?? this.inputChecks.get(tool) ?? compileInputCheck(tool.inputSchema);
    this.inputChecks.set(tool, check);
    return { tool: tool.name, title: tool.title, summary: tool.summary, input: check(input) as JsonObject };
  }

  private announce(
    { id, tool, version, isDestructive, client, user, expiresAt }: Approval,
    row: ApprovalRow,
  ): Promise<void> {
    const caller = { client: client?.id ?? null, clientName: client?.name ?? null, user: user.id, userName: user.name };
    const data = { approval: id, tool, version, isDestructive, ...caller, expiresAt: expiresAt.toISOString() };
    return this.notices.send('approval.pending', data, (person) => !this.approvals.objectionTo(person, row));
  }
}

/** A call that has run answers as it did the first time. */
function answerOf(approval: Approval): CallAnswer | HeldCall {
  const { status, result, meta, error } = approval;
  if (status === 'succeeded' && meta) return { result: result ?? null, meta };
  if ((status === 'failed' || status === 'unknown') && error) throw new ServiceError(error.code, error.detail);
  return { approval };
}

function answerToRetry(approval: Approval): CallAnswer | HeldCall {
  const notice =
    `The same call was sent within the last ${RETRY_SECONDS} seconds, so nothing was sent now, and this is that call's ` +
    'outcome. To make the change once more, call run_tool with a new idempotencyKey.';
  const { id, error } = approval;
  if (error) throw new ServiceError(error.code, `${notice} ${error.detail}`);
  const answer = answerOf(approval);
  return 'approval' in answer ? answer : { ...answer, meta: { ...answer.meta, repeatOf: id, notice } };
}

function hashOfKey(caller: Caller, key: string | undefined): string | null {
  if (key === undefined) return null;
  if (!IDEMPOTENCY_KEY.test(key)) {
    throw new ServiceError('invalid_input', 'Idempotency-Key must be 1 to 255 printable ASCII characters.');
  }
  return hashKey(`${callerIdOf(ownerOf(caller))} ${key}`);
}

/** The order of an object's keys makes no other call. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, each: unknown) =>
    isObject(each) ? Object.fromEntries(Object.entries(each).sort(([one], [other]) => (one < other ? -1 : 1))) : each,
  );
}
