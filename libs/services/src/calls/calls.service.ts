import { Injectable } from '@nestjs/common';
import { nextTurn } from '#engine/net/next-turn';
import { withSpelledOutRead } from '#recipes';
import { type Caller, clientIdOf, demandLoginOfCall } from '../access/policy.js';
import type { HeldCall } from '../approvals/approval.js';
import { ApprovalRequests } from '../approvals/approval-requests.js';
import { Catalog } from '../catalog/catalog.js';
import { type DropletTool, needsApproval } from '../catalog/droplet.js';
import { ServiceError } from '../errors.js';
import { Healing, isHealable } from '../heals/healing.js';
import { Admission } from './admission.js';
import type { CallAnswer, CallRequest } from './call.js';
import { ToolRunner } from './tool-runner.js';

export type { CallAnswer, CallRequest };

/** The one way to call a tool. A read whose recipe works waits for neither Postgres nor Temporal. */
@Injectable()
export class CallsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly runner: ToolRunner,
    private readonly healing: Healing,
    private readonly approvals: ApprovalRequests,
    private readonly admission: Admission,
  ) {}

  async call(caller: Caller, given: CallRequest): Promise<CallAnswer | HeldCall> {
    await nextTurn();
    const tool = this.permitted(caller, given);
    const request = typedFor(tool, given);
    const module = tool.definition ? undefined : tool.droplet;
    this.admission.enter(clientIdOf(caller), module);
    try {
      return await (needsApproval(tool) ? this.approvals.ask(caller, tool, request) : this.run(caller, tool, request));
    } finally {
      this.admission.leave(clientIdOf(caller), module);
    }
  }

  /** For a caller that cannot wait for an approval, such as a watch. */
  async read(caller: Caller, request: CallRequest): Promise<CallAnswer> {
    const tool = this.permitted(caller, request);
    if (needsApproval(tool)) throw new ServiceError('forbidden', `${tool.name} needs approval for each call.`);
    return this.run(caller, tool, typedFor(tool, request));
  }

  /** The tool, if the caller may call it with that login. */
  permitted(caller: Caller, { tool: name, login }: Pick<CallRequest, 'tool' | 'login'>): DropletTool {
    const tool = this.catalog.callable(caller, name);
    demandLoginOfCall(caller, tool, login);
    return tool;
  }

  private run(caller: Caller, tool: DropletTool, request: CallRequest): Promise<CallAnswer> {
    const order = Object.assign({}, request, { clientId: clientIdOf(caller) });
    if (!isHealable(tool)) return this.runner.run(tool, order);
    const { input, signal, limit, fields, login, healWaitMs, onWaiting } = request;
    // A watch compares readings, so each must be its own.
    const maxAge = request.via === 'watch' ? 0 : request.maxAge;
    const current = (): DropletTool => this.permitted(caller, request);
    return this.runner.logged(tool, order, (onStep) => {
      const options = { signal, limit, fields, login, maxAge, onStep, clientId: order.clientId };
      return this.healing.run(tool, { input, options, healWaitMs, onWaiting, current });
    });
  }
}

/** "12" and 12 are one call to the cache, to approvals and to a heal. */
function typedFor({ inputSchema }: DropletTool, request: CallRequest): CallRequest {
  return Object.assign({}, request, { input: withSpelledOutRead(inputSchema, request.input) });
}
