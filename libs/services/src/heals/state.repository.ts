import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { Cipher } from '../vault/cipher.js';
import { ToolEntity } from '../database/entities/catalog.entities.js';
import { SealedColumn, UNREADABLE } from '../vault/sealed-columns.js';
import type { Problem, ToolState } from '../domain/health.js';

/** A condition on a row of `tools`. */
export const HAS_LOST_LOGIN = `EXISTS (SELECT FROM versions WHERE tool_name = tools.name AND number = tools.version
  AND login_id IS NOT NULL AND NOT EXISTS (SELECT FROM logins WHERE logins.id = login_id))`;

export interface LockedTool {
  state: ToolState;
  transaction: EntityManager;
  save(changes: Partial<ToolState>): Promise<void>;
}

@Injectable()
export class StateRepository {
  private readonly problems: SealedColumn<'tools', Problem>;

  constructor(
    private readonly database: DataSource,
    cipher: Cipher,
  ) {
    this.problems = new SealedColumn(cipher, 'tools', 'problem');
  }

  async all(): Promise<ToolState[]> {
    const rows = await this.database.manager.find(ToolEntity);
    const orphans = await this.database.query<{ name: string }[]>(`SELECT name FROM tools WHERE ${HAS_LOST_LOGIN}`);
    const names = new Set(orphans.map(({ name }) => name));
    return Promise.all(rows.map(async (row) => ({ ...(await this.open(row)), isLoginGone: names.has(row.name) })));
  }

  /** The tools whose heal has ended, and is still noted as running. */
  async withEndedHeals(): Promise<string[]> {
    const rows = await this.database.query<{ name: string }[]>(
      `SELECT name FROM tools WHERE heal_job_id IS NOT NULL
         AND NOT EXISTS (SELECT FROM jobs WHERE id = heal_job_id AND ended_at IS NULL)`,
    );
    return rows.map(({ name }) => name);
  }

  /** Runs `decide` while no process can change the tool or publish over it. Undefined if there is no such tool. */
  withLock<T>(name: string, decide: (tool: LockedTool) => Promise<T>): Promise<T | undefined> {
    return this.database.transaction(async (transaction) => {
      const row = await transaction.findOne(ToolEntity, { where: { name }, lock: { mode: 'for_no_key_update' } });
      if (!row) return undefined;
      const save = async ({ problem, ...changes }: Partial<ToolState>): Promise<void> => {
        const sealed = problem === undefined ? {} : { problem: await this.problems.seal(name, problem) };
        await transaction.update(ToolEntity, { name }, { ...changes, ...sealed });
      };
      return decide({ state: await this.open(row), transaction, save });
    });
  }

  private async open(row: ToolEntity): Promise<ToolState> {
    return { ...row, problem: (await this.problems.openOr(row.name, row.problem, UNREADABLE)) ?? null };
  }
}
