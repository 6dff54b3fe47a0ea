import { Injectable } from '@nestjs/common';
import { Audit } from '../audit/audit.js';
import { ServiceError } from '../errors.js';
import { Gate } from '../access/gate.js';
import { type Pass, PASS_PREFIXES, PassRepository } from '../access/pass.repository.js';
import type { Caller } from '../domain/policy.js';

const LINK_LIFE_MS = 15 * 60_000;
const SESSION_LIFE_MS = 7 * 24 * 60 * 60_000;
/** Shorter, since groups are read only at a sign-in. */
const PROVIDER_SESSION_LIFE_MS = 12 * 60 * 60_000;

/** Lets a browser act as a person without keeping their key. */
@Injectable()
export class SignIns {
  constructor(
    private readonly passes: PassRepository,
    private readonly gate: Gate,
    private readonly audit: Audit,
  ) {}

  /** A session cannot prolong itself by a link: what the link opens ends when that session would. */
  makeLink(caller: Caller, key: string | undefined): Promise<Pass> {
    const makerHash = key?.startsWith(PASS_PREFIXES.session) ? this.passes.hashOf(key) : null;
    return this.passes.issue('link', caller.id, LINK_LIFE_MS, makerHash);
  }

  async redeem(token: string | undefined): Promise<Pass> {
    const link = token?.startsWith(PASS_PREFIXES.link) && (await this.passes.spend('link', token));
    if (!link) throw new ServiceError('unauthorized', 'This sign-in link has been used, or has expired.');
    return this.open(link.userId, 'link', link.makerHash);
  }

  /** For a caller who has shown their key. A session cannot prolong itself this way. */
  async openWithKey(caller: Caller, key: string | undefined): Promise<Pass> {
    if (key && this.gate.isSession(key)) throw new ServiceError('forbidden', 'This needs your key itself.');
    return this.open(caller.id, 'key');
  }

  async close(caller: Caller, token: string | undefined): Promise<void> {
    if (!token || !(await this.passes.spend('session', token))) {
      throw new ServiceError('not_found', 'The request was not made with a session.');
    }
    await this.audit.record(caller, 'session.closed', {});
    await this.gate.refresh();
  }

  /** For a person who has proved who they are. */
  async open(userId: string, by: 'link' | 'key' | 'invitation' | 'provider', makerHash?: string | null): Promise<Pass> {
    const lifeMs = by === 'provider' ? PROVIDER_SESSION_LIFE_MS : SESSION_LIFE_MS;
    const session = await this.passes.issue('session', userId, lifeMs, makerHash);
    await this.audit.record({ kind: 'person', id: userId }, 'session.opened', { by });
    await this.gate.refresh();
    return session;
  }
}
