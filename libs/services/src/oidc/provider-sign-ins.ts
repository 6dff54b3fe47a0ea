import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Gate } from '../access/gate.js';
import { type Pass, PassRepository } from '../access/pass.repository.js';
import { SignIns } from '../accounts/sign-ins.js';
import { UserRepository } from '../access/user.repository.js';
import { UsersService } from '../accounts/users.service.js';
import { TOOLDROP } from '../audit/audit.js';
import { ServiceError } from '../errors.js';
import type { Identity } from './identity.js';
import { standingOf } from './standing.js';

/** Finds or adds the person whom the provider has signed in, and gives them the roles of their groups. */
@Injectable()
export class ProviderSignIns {
  constructor(
    private readonly database: DataSource,
    private readonly users: UserRepository,
    private readonly people: UsersService,
    private readonly passes: PassRepository,
    private readonly signIns: SignIns,
    private readonly gate: Gate,
  ) {}

  async open(identity: Identity): Promise<Pass> {
    const { id, name, email } = identity;
    const known = (await this.users.findByIdentity(id)) ?? (email ? await this.users.findByEmail(email) : null);
    const { refusal, roles } = standingOf(identity, known);
    if (known && roles && roles.join() !== known.roles.join()) {
      const unheld = roles.includes('admin') && { droplets: null, tools: null };
      await this.people.change(TOOLDROP, known.id, { roles, ...unheld });
    }
    if (refusal) {
      if (known && roles) await this.passes.endAll(known.id).then(this.gate.refresh);
      throw new ServiceError('forbidden', refusal);
    }

    const link = { identity: id, hasGroupRoles: roles !== undefined };
    if (known) await this.users.change(known.id, link, this.database.manager);
    // An address that anybody can claim would pass them off as its holder, and shut the holder out.
    const details = { name, email: identity.isEmailVerified ? email : undefined, roles };
    const user = known ?? (await this.people.addWithoutKey(TOOLDROP, details, link));
    return this.signIns.open(user.id, 'provider');
  }
}
