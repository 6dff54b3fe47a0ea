import { Agent, buildConnector, type Dispatcher } from 'undici';
import { lookupPublic, refusalOfLiteral } from './address-guard.js';
import type { NetworkPolicy } from './types.js';

export const CONNECT_TIMEOUT_MS = 10_000;

/** Keep-alive connections, in two pools so that one opened to a private address never serves a policy without it. */
export class Connections {
  private readonly anywhere = createAgent(buildConnector({ timeout: CONNECT_TIMEOUT_MS }));
  private readonly publicOnly = createAgent(publicConnector());

  to(origin: string, policy: NetworkPolicy): Dispatcher {
    return policy.privateOrigins.includes(origin) ? this.anywhere : this.publicOnly;
  }

  async close(): Promise<void> {
    await Promise.all([this.anywhere.destroy(), this.publicOnly.destroy()]);
  }
}

function createAgent(connect: buildConnector.connector): Agent {
  // The call's own deadline bounds a slow answer.
  return new Agent({ connect, headersTimeout: 0, bodyTimeout: 0, maxHeaderSize: 256 * 1024 });
}

function publicConnector(): buildConnector.connector {
  const connect = buildConnector({ timeout: CONNECT_TIMEOUT_MS, lookup: lookupPublic });
  return (options, callback) => {
    const refusal = refusalOfLiteral(options.hostname);
    if (refusal) queueMicrotask(() => callback(refusal, null));
    else connect(options, callback);
  };
}
