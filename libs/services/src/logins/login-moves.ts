import { Injectable } from '@nestjs/common';
import { areTwins } from '#engine/net/twins';
import type { Session } from '#engine/net/types';
import { Engine } from '#engine/runtime/engine';
import { landingOf } from '#engine/runtime/landing';
import { afterMoves } from '#engine/spec/moves';
import type { BuildRequest } from '#engine/spec/types';
import { SiteRepository } from '../catalog/site.repository.js';
import type { OpenedLogin } from '../domain/login.js';
import { LoginRepository } from '../access/login.repository.js';

/** A login goes to `www.` or `https` when its own address redirects there, and on no other evidence. */
@Injectable()
export class LoginMoves {
  constructor(
    private readonly engine: Engine,
    private readonly logins: LoginRepository,
    private readonly sites: SiteRepository,
  ) {}

  /** Gives the login as it is afterwards. */
  async follow(login: OpenedLogin, signal: AbortSignal): Promise<OpenedLogin> {
    const network = await this.sites.patientPolicy();
    // A login out of a file may be an app's. It has signed in by the time that its build lets go of it.
    // A personal one need not be an admin's.
    const isNamed =
      login.kind === 'password' && !login.signedInAt && !login.userId && !(await this.logins.isOfAnyBuild(login.id));
    const landing = await landingOf(login.url, this.engine, { network, signal, isNamed });
    if (!landing) return login;
    const { url, isNewlyAllowed } = landing;
    if (isNewlyAllowed) await this.sites.allow([url.origin]);
    const session = login.session && withCookiesAt(login.session, new URL(login.url).hostname, url.hostname);
    await this.logins.move(login, url.href, session);
    return (await this.logins.open(login.id)) ?? login;
  }

  /** The request at the login's site, if its start redirects there. */
  async startAt(site: string, request: BuildRequest, signal: AbortSignal): Promise<BuildRequest> {
    if (!areTwins(new URL(site), new URL(request.url))) return request;
    const landing = await landingOf(request.url, this.engine, { network: await this.sites.patientPolicy(), signal });
    return landing?.url.origin === site ? afterMoves(request, [{ from: request.url, to: landing.url.href }]) : request;
  }
}

/** A pasted `Cookie` header was filed under the address that was typed, but was copied where the site is. */
function withCookiesAt(session: Session, from: string, to: string): Session {
  const isThere = (name: string): boolean => session.cookies.some((each) => each.name === name && each.domain === to);
  const moved = session.cookies.filter(({ name, domain }) => domain === from && !isThere(name));
  return { ...session, cookies: [...session.cookies, ...moved.map((cookie) => ({ ...cookie, domain: to }))] };
}
