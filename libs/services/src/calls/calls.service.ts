import { Injectable } from '@nestjs/common';
import { nextTurn } from '#engine/net/http/next-turn';
import { withSpelledOutRead } from '#recipes';
import { type Caller, callerIdOf, isOwnLogin, type Owned, ownerOf } from '../domain/policy.js';
import type { HeldCall } from '../approvals/approval.js';
import { ApprovalRequests } from '../approvals/approval-requests.js';
import { Catalog } from '../catalog/catalog.js';
import { type DropletTool, isOfModule, needsApproval } from '../domain/droplet.js';
import { ChainCalls } from '../chains/chain-calls.js';
import { ServiceError } from '../errors.js';
import { Healing, isHealable } from '../execution/healing.js';
import { Sessions } from '../logins/sessions.js';
import { Admission } from './admission.js';
import type { CallAnswer, CallRequest } from '../execution/call.js';
import { ToolRunner } from '../execution/tool-runner.js';

/** A call that its caller may make. */
export interface Permit {
  tool: DropletTool;
  /** In place of the tool's own: the one that the call names, or the caller's personal one. */
  login?: string;
  /** Of a chain: the login that each part uses, unless `login` is for its site. */
  partLogins?: (string | undefined)[];
  owner: Owned;
}

/** The one way to call a tool. A read whose recipe works waits for neither Postgres nor Temporal. */
@Injectable()
export class CallsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly runner: ToolRunner,
    private readonly healing: Healing,
    private readonly approvals: ApprovalRequests,
    private readonly admission: Admission,
    private readonly chains: ChainCalls,
    private readonly sessions: Sessions,
  ) {}

  async call(caller: Caller, given: CallRequest): Promise<CallAnswer | HeldCall> {
    await nextTurn();
    const permit = this.permit(caller, given);
    const { tool, owner } = permit;
    const request = settledBy(permit, given);
    const module = isOfModule(tool) ? tool.droplet : undefined;
    this.admission.enter(callerIdOf(owner), module);
    try {
      return await (needsApproval(tool)
        ? this.approvals.ask(caller, tool, request)
        : this.run(caller, permit, request));
    } finally {
      this.admission.leave(callerIdOf(owner), module);
    }
  }

  /** For a caller that cannot wait for an approval, such as a watch. */
  async read(caller: Caller, request: CallRequest): Promise<CallAnswer> {
    const permit = this.permit(caller, request);
    if (needsApproval(permit.tool))
      throw new ServiceError('forbidden', `${request.tool} needs approval for each call.`);
    return this.run(caller, permit, settledBy(permit, request));
  }

  /** Whatever keeps the call's rows must be stored with its `owner`. */
  permit(caller: Caller, request: Pick<CallRequest, 'tool' | 'login'>): Permit {
    const tool = this.catalog.callable(caller, request.tool);
    const login = this.catalog.loginFor(caller, tool, request.login);
    const { userId, clientId } = ownerOf(caller);
    const partLogins = tool.chain && this.chains.permitParts(caller, tool, login);
    const isPrivate =
      isOwnLogin(caller, login ?? tool.login) || partLogins?.some((id) => isOwnLogin(caller, id)) === true;
    return { tool, login, partLogins, owner: { userId, clientId, isPrivate } };
  }

  /** For work that starts later: refuses now a login that does not exist, or is for none of the tool's sites. */
  async checkLogin(caller: Caller, tool: DropletTool, login: string | undefined): Promise<void> {
    if (login && tool.chain) await this.chains.loginsFor(caller, tool, login);
    else if (login && tool.definition) await this.sessions.check(login, tool.definition.site);
  }

  private run(caller: Caller, { tool, owner }: Permit, request: CallRequest): Promise<CallAnswer> {
    const order = Object.assign({}, request, { owner });
    if (tool.chain) {
      const read = (part: CallRequest): Promise<CallAnswer> => this.read(caller, part);
      return this.runner.logged(tool, order, () => this.chains.run(caller, tool, request, read));
    }
    if (!isHealable(tool)) return this.runner.run(tool, order);
    const { input, signal, limit, fields, login, healWaitMs, onWaiting } = request;
    // A watch compares readings, so each must be its own.
    const isWatch = request.via === 'watch';
    const maxAge = isWatch ? 0 : request.maxAge;
    const current = (): DropletTool => {
      const next = this.permit(caller, request);
      if (next.login === login && next.owner.isPrivate === owner.isPrivate) return next.tool;
      throw new ServiceError('conflict', 'The tool acts with another login since this call began. Call again.');
    };
    return this.runner.logged(tool, order, (onStep) => {
      const options = {
        signal,
        limit,
        fields,
        login,
        maxAge,
        isWatch,
        onStep,
        callerId: callerIdOf(owner),
        isPrivate: owner.isPrivate,
        // A new url in each run would be a change.
        owner: isWatch ? undefined : owner,
      };
      return this.healing.run(tool, { input, options, healWaitMs, onWaiting, current });
    });
  }
}

/** "12" and 12 are one call to the cache, to approvals and to a heal. */
function settledBy({ tool, login }: Permit, request: CallRequest): CallRequest {
  return Object.assign({}, request, { login, input: withSpelledOutRead(tool.inputSchema, request.input) });
}
