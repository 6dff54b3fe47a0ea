import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, LessThan, MoreThan, Not, type Repository } from 'typeorm';
import { Config } from '../config/config.js';
import { PassEntity } from '../database/entities/pass.entity.js';
import { ServiceError } from '../errors.js';

type Kind = PassEntity['kind'];

export interface Pass {
  token: string;
  expiresAt: Date;
}

export const PASS_PREFIXES: Record<Kind, string> = { link: 'tdl_', invitation: 'tdi_', session: 'tds_' };

/** Sign-in links, invitations and browsers' sessions. */
@Injectable()
export class PassRepository {
  private readonly passes: Repository<PassEntity>;

  constructor(
    database: DataSource,
    private readonly config: Config,
  ) {
    this.passes = database.getRepository(PassEntity);
  }

  /** Keyed with the operator's key, so that replacing the key ends every link and session. */
  hashOf(token: string): string {
    return createHmac('sha256', this.config.operatorKey).update(token).digest('hex');
  }

  /** With a `makerHash`, it ends no later than that session. */
  async issue(kind: Kind, userId: string, lifeMs: number, makerHash: string | null = null): Promise<Pass> {
    const token = PASS_PREFIXES[kind] + randomBytes(32).toString('base64url');
    await this.passes.delete({ expiresAt: LessThan(new Date()) });
    const maker = makerHash === null ? undefined : await this.passes.findOneBy({ tokenHash: makerHash });
    if (maker === null) throw new ServiceError('unauthorized', 'The session that made this sign-in link has ended.');
    const expiresAt = new Date(Math.min(Date.now() + lifeMs, maker?.expiresAt.getTime() ?? Infinity));
    await this.passes.insert({ tokenHash: this.hashOf(token), kind, userId, expiresAt, makerHash });
    return { token, expiresAt };
  }

  /** Gives it, if it was valid. Of several who spend one at once, one alone gets it. */
  async spend(kind: Kind, token: string): Promise<PassEntity | undefined> {
    const where = { kind, tokenHash: this.hashOf(token), expiresAt: MoreThan(new Date()) };
    const pass = await this.passes.findOneBy(where);
    return pass && (await this.passes.delete(where)).affected === 1 ? pass : undefined;
  }

  async endOthers(userId: string, keptToken: string, transaction: EntityManager): Promise<void> {
    await transaction.delete(PassEntity, { userId, tokenHash: Not(this.hashOf(keptToken)) });
  }

  async endAll(userId: string): Promise<void> {
    await this.passes.delete({ userId });
  }

  /** By their tokens' hashes. */
  async sessions(): Promise<Map<string, Pick<PassEntity, 'userId' | 'expiresAt'>>> {
    const sessions = await this.passes.findBy({ kind: 'session' });
    return new Map(sessions.map((session) => [session.tokenHash, session]));
  }
}
