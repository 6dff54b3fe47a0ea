import { Injectable } from '@nestjs/common';
import { Audit } from '../audit/audit.js';
import { ServiceError } from '../errors.js';
import { type Pass, PassRepository } from '../access/pass.repository.js';
import type { Caller } from '../domain/policy.js';
import { SignIns } from './sign-ins.js';
import { isInvited, type User, UserRepository } from '../access/user.repository.js';
import { type KeyedUser, UsersService } from './users.service.js';

const LIFE_MS = 7 * 24 * 60 * 60_000;

/** One-time links by which people make their own key, which no admin then sees. */
@Injectable()
export class Invitations {
  constructor(
    private readonly users: UserRepository,
    private readonly people: UsersService,
    private readonly passes: PassRepository,
    private readonly signIns: SignIns,
    private readonly audit: Audit,
  ) {}

  /** Ends their earlier link. There is none for somebody who has joined, since it would open their personal logins. */
  async invite(caller: Caller, user: User): Promise<Pass> {
    if (!isInvited(user)) throw new ServiceError('conflict', `${user.name} has already joined.`);
    await this.passes.endAll(user.id);
    await this.audit.record(caller, 'user.invited', { user: user.id, name: user.name });
    return this.passes.issue('invitation', user.id, LIFE_MS);
  }

  async accept(token = ''): Promise<KeyedUser & { session: Pass }> {
    const pass = await this.passes.spend('invitation', token);
    const user = pass && (await this.users.find(pass.userId));
    if (!user || !isInvited(user)) {
      throw new ServiceError(
        'unauthorized',
        'This invitation has been used, or has expired. Ask an admin for another.',
      );
    }
    const keyed = await this.people.replaceKey({ kind: 'person', id: user.id });
    return { ...keyed, session: await this.signIns.open(user.id, 'invitation') };
  }
}
