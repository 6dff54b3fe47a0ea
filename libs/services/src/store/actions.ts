import { Injectable } from '@nestjs/common';
import { type Caller, callerIdOf, demandWholeDroplet, mayUseWholeDroplet, ownerOf } from '../domain/policy.js';
import { Audit } from '../audit/audit.js';
import { Admission } from '../calls/admission.js';
import { withinLimit } from '../execution/time-limit.js';
import { Catalog } from '../catalog/catalog.js';
import type { TaskOptions, ToolAnswer } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { ServiceError, switchedOff } from '../errors.js';

export interface OfferedAction {
  droplet: string;
  title: string;
}

/** The one way to run a droplet's action. */
@Injectable()
export class Actions {
  constructor(
    private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly audit: Audit,
    private readonly admission: Admission,
  ) {}

  offeredTo(caller: Caller): OfferedAction[] {
    const droplets = this.catalog
      .dropletsFor(caller)
      .filter(({ id, enabled }) => enabled && mayUseWholeDroplet(caller, id));
    return droplets.flatMap(({ id, actions }) => actions.map(({ title }) => ({ droplet: id, title })));
  }

  async run(caller: Caller, { droplet: id, title }: OfferedAction, options: TaskOptions): Promise<ToolAnswer> {
    const { enabled, actions } = this.catalog.dropletFor(caller, id);
    demandWholeDroplet(caller, id);
    if (!enabled) throw switchedOff(id);
    const action = actions.find((each) => each.title === title);
    if (!action) {
      const titles = actions.map((each) => `"${each.title}"`).join(', ') || 'none';
      throw new ServiceError('not_found', `The droplet ${id} has no action "${title}". It has ${titles}.`);
    }
    const callerId = callerIdOf(ownerOf(caller));
    this.admission.enter(callerId, id);
    try {
      await this.audit.record(caller, 'action.started', { droplet: id, title });
      return await withinLimit(this.config.callLimitMs, options.signal, (signal) => action.run({ ...options, signal }));
    } finally {
      this.admission.leave(callerId, id);
    }
  }
}
