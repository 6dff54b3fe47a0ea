import { Injectable } from '@nestjs/common';
import type { Access, NetworkPolicy, Session } from '#engine/net/types';
import type { Sought } from '#engine/picture/of-task';
import { pictureOfCall, wayToRows } from '#engine/picture/of-tool';
import type { Picture } from '#engine/picture/types';
import { Engine } from '#engine/runtime/engine';
import { landingOf } from '#engine/runtime/landing';
import { afterMoves } from '#engine/spec/moves';
import type { BuildRequest } from '#engine/spec/types';
import { type JsonObject, ToolError } from '#recipes';
import { type Caller, demandLogin, may } from '../domain/policy.js';
import { withinLimit } from '../execution/time-limit.js';
import { SiteRepository } from '../catalog/site.repository.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { isRead } from '../domain/health.js';
import { type BuildSources, readSources } from '../job-records/build-sources.js';
import { originsNamedIn } from '../job-records/named-origins.js';
import { Sessions } from '../logins/sessions.js';
import type { Version } from '../domain/version.js';

export interface PageOrder extends Pick<BuildSources, 'url' | 'inputs' | 'recording' | 'har' | 'curl'> {
  task?: string;
  login?: string;
}

interface Visit extends Pick<Access, 'site' | 'origins'> {
  login?: string | null;
  /** For want of a login: what a file holds. */
  session?: Session;
  /** Private origins that may be reached this once. */
  named?: string[];
}

/** Takes pictures of pages for a builder, who may point at them. None is part of a job's work. */
@Injectable()
export class Pictures {
  constructor(
    private readonly config: Config,
    private readonly engine: Engine,
    private readonly sites: SiteRepository,
    private readonly sessions: Sessions,
  ) {}

  /** Before a build. It may reach what an admin names, as the build will, but opens that to no app. */
  async ofPage(caller: Caller, { login, task = '', ...sources }: PageOrder, hangUp: AbortSignal): Promise<Picture> {
    const { request: given, found } = readSources({ ...sources, task });
    if (login !== undefined) demandLogin(caller, login);
    const request = login === undefined ? given : await this.sessions.checkStart(login, given);
    if (login === undefined && found?.credentials)
      throw new ServiceError('invalid_input', 'The recording signs in. Add a login for the site, and choose it.');
    const named = may(caller, 'admin') ? originsNamedIn(request) : undefined;
    return this.ofRequest(request, { login, session: found?.session, named }, hangUp);
  }

  /** At the twin of the request's site, if its start redirects there. */
  async ofRequest(
    request: BuildRequest,
    as: Omit<Visit, 'site' | 'origins'>,
    hangUp: AbortSignal,
    sought?: Sought,
  ): Promise<Picture> {
    const search = { network: await this.policyWith(as.named), signal: hangUp, isNamed: as.named !== undefined };
    const landing = await landingOf(request.url, this.engine, search);
    if (!landing) return this.ofStart(request, as, hangUp, sought);
    const { url, isNewlyAllowed } = landing;
    if (as.login) await this.sessions.check(as.login, url.origin);
    const moved = afterMoves(request, [{ from: request.url, to: url.href }]);
    return this.ofStart(moved, isNewlyAllowed ? { ...as, named: [...as.named!, url.origin] } : as, hangUp, sought);
  }

  private async ofStart(
    request: BuildRequest,
    as: Omit<Visit, 'site' | 'origins'>,
    hangUp: AbortSignal,
    sought?: Sought,
  ): Promise<Picture> {
    // It brings much of the compiler, for which the API has no other use.
    const { pictureOfTask } = await import('#engine/picture/of-task');
    const site = new URL(request.url).origin;
    let mayRenew = as.login ? (await this.sessions.of(as.login).read())?.kind === 'password' : false;
    return this.visit({ ...as, site, origins: [site] }, hangUp, async (access) => {
      const context = { engine: this.engine, network: access.network, signal: access.signal, report: () => undefined };
      const picture = await pictureOfTask(request, context, access, sought);
      // A site may answer a lapsed session with its public view.
      if (!picture.looksSignedOut || !mayRenew) return picture;
      mayRenew = false;
      throw new ToolError('signed_out', 'The page asks to sign in');
    });
  }

  /** The page on which a call finds its row at `position`, counted from 1. */
  async ofCall(version: Version, call: { input: JsonObject; position: number }, hangUp: AbortSignal): Promise<Picture> {
    const { definition, loginId: login } = version;
    const objection = objectionToPicture(version);
    if (objection) throw new ServiceError('invalid_input', objection);
    const { site, origins } = definition;
    return this.visit({ site, origins, login }, hangUp, (access) =>
      pictureOfCall(definition, wayToRows(definition)!, call, this.engine, access),
    );
  }

  private async policyWith(named: string[] = []): Promise<NetworkPolicy> {
    const allowed = await this.sites.networkPolicy();
    return { ...allowed, privateOrigins: [...allowed.privateOrigins, ...named] };
  }

  private async visit(
    { site, origins, login, session, named }: Visit,
    hangUp: AbortSignal,
    take: (access: Access) => Promise<Picture>,
  ): Promise<Picture> {
    const network = await this.policyWith(named);
    return withinLimit(this.config.callLimitMs, hangUp, (signal) => {
      if (!login) return take({ site, origins, network, signal, session });
      return this.sessions.use(login, signal, (current) => take({ site, origins, network, signal, session: current }));
    });
  }
}

export function objectionToPicture({ definition }: Version): string | undefined {
  if (!isRead(definition)) return 'This tool changes the site, so its page is not opened for a picture.';
  if (definition.marksRecords) return 'The site changes the records that this tool opens, and so would a picture.';
  return wayToRows(definition) ? undefined : 'This tool knows no way to its rows in a browser, so there is no picture.';
}
