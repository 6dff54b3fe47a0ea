import { Agent, type buildConnector, type Dispatcher } from 'undici';
import { KeptPages } from './kept-pages.js';
import { DEFAULT_LIMITS } from '../limits.js';
import { Outbound } from '../connecting/outbound.js';
import { SiteQueues } from '../pacing/site-queues.js';
import type { NetworkPolicy } from '../types.js';

/** Keep-alive connections, in two pools so that one opened to a private address never serves a policy without it. */
export class Connections {
  readonly keptPages = new KeptPages();
  readonly anywhere: Agent;
  readonly publicOnly: Agent;

  constructor(
    readonly outbound = new Outbound(),
    readonly queues = new SiteQueues(DEFAULT_LIMITS),
  ) {
    this.anywhere = createAgent(outbound.connector(true));
    this.publicOnly = createAgent(outbound.connector(false));
  }

  to(origin: string, policy: NetworkPolicy): Dispatcher {
    return policy.privateOrigins.includes(origin) ? this.anywhere : this.publicOnly;
  }

  /** Other pools, with the same way out and the same queues. */
  fresh(): Connections {
    return new Connections(this.outbound, this.queues);
  }

  async close(): Promise<void> {
    await Promise.all([this.anywhere.destroy(), this.publicOnly.destroy()]);
  }
}

function createAgent(connect: buildConnector.connector): Agent {
  // The call's own deadline bounds a slow answer.
  return new Agent({ connect, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 });
}
