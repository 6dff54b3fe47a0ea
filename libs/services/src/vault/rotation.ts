import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { Cipher } from './cipher.js';
import { Config } from '../config/config.js';
import { placeOf, SEALED_TABLES, type SealedTable } from './sealed-columns.js';

export interface VaultState {
  /** Tells keys apart without giving anything of them away. */
  keyId: string;
  /** Where the keys are read, unless the environment holds them. */
  keyFile?: string;
}

export interface Rotated extends VaultState {
  reencrypted: number;
  /** Values that none of the keys opens. */
  unreadable: number;
}

/** Moves what older keys sealed to the newest, one value at a time, so that it can be interrupted at any point. */
@Injectable()
export class Rotation {
  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly config: Config,
  ) {}

  state(): VaultState {
    return { keyId: this.cipher.header().toString('hex', 1), keyFile: this.config.vaultKeyFile };
  }

  async rotate(): Promise<Rotated> {
    const outcome = { ...this.state(), reencrypted: 0, unreadable: 0 };
    const header = this.cipher.header();
    for (const table of Object.keys(SEALED_TABLES) as SealedTable[]) {
      const { key, columns } = SEALED_TABLES[table];
      for (const column of columns) {
        const outdated = await this.database.query<{ id: string }[]>(
          `SELECT ${key} AS id FROM ${table} WHERE substring(${column} FOR ${header.length}) <> $1`,
          [header],
        );
        for (const { id } of outdated) {
          const isReadable = await this.reseal(table, column, id, placeOf(table, column, id));
          outcome[isReadable ? 'reencrypted' : 'unreadable']++;
        }
      }
    }
    return outcome;
  }

  private reseal(table: SealedTable, column: string, id: string, place: string): Promise<boolean> {
    const row = `${SEALED_TABLES[table].key} = $1`;
    return this.database.transaction(async (transaction) => {
      const [found] = await transaction.query<{ envelope: Buffer | null }[]>(
        `SELECT ${column} AS envelope FROM ${table} WHERE ${row} FOR NO KEY UPDATE`,
        [id],
      );
      if (!found?.envelope) return true;
      const envelope = this.cipher.reseal(found.envelope, place);
      if (envelope) await transaction.query(`UPDATE ${table} SET ${column} = $2 WHERE ${row}`, [id, envelope]);
      return envelope !== undefined;
    });
  }
}
