import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import { type Caller, loginOfCall } from '../domain/policy.js';
import type { CallAnswer, CallRequest } from '../execution/call.js';
import { cancelled, timeLimitOf, withinLimit } from '../execution/time-limit.js';
import { Catalog } from '../catalog/catalog.js';
import type { DropletTool } from '../domain/droplet.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import type { HealedAnswer } from '../execution/healing.js';
import { Sessions } from '../logins/sessions.js';
import { blamed, type CallPart, ChainRun } from './chain-run.js';
import { chainIsBroken } from './chain-tool.js';

/** Of the chain's time. Its caller then learns of the heal, and not only that the time is up. */
const HEAL_WAIT_SHARE = 3 / 4;

/** Calls a chain. Each call of a part is authorised, limited, healed and logged as a call of that part alone is. */
@Injectable()
export class ChainCalls {
  constructor(
    private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly sessions: Sessions,
  ) {}

  /**
   * Refuses unless the caller may call every part, also one that a call's rows would never reach. Gives the login that
   * each uses. One that a call has `named` may stand in for one that is lacking, which `loginsFor` settles.
   */
  permitParts(caller: Caller, tool: DropletTool, named: string | undefined): (string | undefined)[] {
    if (tool.fault) throw chainIsBroken(tool);
    return eachPart(tool, (part) => {
      this.catalog.callable(caller, part.name);
      try {
        return this.loginOf(caller, tool, part) ?? part.login;
      } catch (error) {
        if (named === undefined) throw error;
        return undefined;
      }
    });
  }

  /** For each part, the login in place of its own. One that a call has `named` is for the parts of its site. */
  async loginsFor(caller: Caller, tool: DropletTool, named: string | undefined): Promise<(string | undefined)[]> {
    const site = named && (await this.sessions.siteOf(named));
    const isOfSite = ({ definition }: DropletTool): boolean => definition!.site === site;
    if (named !== undefined && !tool.parts!.some(isOfSite)) {
      throw new ServiceError('invalid_input', 'There is no login with that id for any site of the chain.');
    }
    return eachPart(tool, (part) => this.loginOf(caller, tool, part, isOfSite(part) ? named : undefined));
  }

  async run(
    caller: Caller,
    tool: DropletTool,
    request: CallRequest,
    read: (part: CallRequest) => Promise<CallAnswer>,
  ): Promise<HealedAnswer> {
    const logins = await this.loginsFor(caller, tool, request.login);
    const { via, requestId, maxAge, onWaiting, healWaitMs = Infinity } = request;
    const healsUntil = performance.now() + Math.min(healWaitMs, this.config.callLimitMs * HEAL_WAIT_SHARE);
    const ending = new AbortController();
    setMaxListeners(0, ending.signal);
    try {
      const { result, meta } = await withinLimit(
        timeLimitOf({ movesFiles: tool.parts?.some((part) => part.movesFiles) }, this.config),
        request.signal,
        (limit) => {
          limit.addEventListener('abort', () => ending.abort(cancelled()));
          const callPart: CallPart = async (part, input, cut) => {
            const { signal } = ending;
            signal.throwIfAborted();
            const waiting = { onWaiting, healWaitMs: Math.max(0, healsUntil - performance.now()) };
            const login = logins[tool.parts!.indexOf(part)];
            return read({ tool: part.name, input, login, signal, via, requestId, maxAge, ...cut, ...waiting });
          };
          return new ChainRun(tool, callPart).answer(request.input, request);
        },
      );
      return { result, meta: { ...meta, version: tool.version } };
    } finally {
      // A limit leaves calls behind that were begun ahead.
      ending.abort(cancelled());
    }
  }

  /** A chain whose droplet acts as its caller does so wherever it signs in. */
  private loginOf(caller: Caller, chain: DropletTool, part: DropletTool, named?: string): string | undefined {
    const rules = this.catalog.rulesOf(chain.droplet);
    const followsChain = rules.actsAs === 'caller' && part.login !== undefined;
    return followsChain ? loginOfCall(caller, part, rules, named) : this.catalog.loginFor(caller, part, named);
  }
}

function eachPart<T>({ chain, parts }: DropletTool, look: (part: DropletTool) => T): T[] {
  return parts!.map((part, at) => {
    try {
      return look(part);
    } catch (error) {
      throw blamed(error, at, chain!.chain[at]!);
    }
  });
}
