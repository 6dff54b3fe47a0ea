import { createHmac, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager, LessThan, MoreThan, Not, type Repository } from 'typeorm';
import { Config } from '../config.js';
import { PassEntity } from '../database/entities/pass.entity.js';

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

  async issue(kind: Kind, userId: string, lifeMs: number): Promise<Pass> {
    const token = PASS_PREFIXES[kind] + randomBytes(32).toString('base64url');
    const expiresAt = new Date(Date.now() + lifeMs);
    await this.passes.delete({ expiresAt: LessThan(new Date()) });
    await this.passes.insert({ tokenHash: this.hashOf(token), kind, userId, expiresAt });
    return { token, expiresAt };
  }

  /** Whose it was, if it was valid. Of several who spend one at once, one alone is told so. */
  async spend(kind: Kind, token: string): Promise<string | undefined> {
    const where = { kind, tokenHash: this.hashOf(token), expiresAt: MoreThan(new Date()) };
    const pass = await this.passes.findOneBy(where);
    return pass && (await this.passes.delete(where)).affected === 1 ? pass.userId : undefined;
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
