import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import type { JsonObject } from '#recipes';
import { Cipher } from '../vault/cipher.js';
import { AgreementEntity } from '../database/entities/agreement.entity.js';
import { SealedColumn } from '../vault/sealed-columns.js';
import { type FileContents, SITES_PATH } from './files.js';
import type { Bindings, Site } from './places.js';

/** A file as it was when the folder and this environment were last alike. */
export interface Agreement<File extends FileContents = FileContents> {
  file: File;
  /** Of a tool: what it was here then. While that holds, it is exported as `file`, byte for byte. */
  digest?: string;
  sites?: Site[];
  /** Of a tool: the inputs that it is tried with here, where the file's have no rows. */
  examples?: JsonObject[];
  watchId?: string;
}

/** By which a change in the folder is told from one that was made here. */
@Injectable()
export class Agreements {
  private readonly sealed: SealedColumn<'agreements', object>;

  constructor(
    private readonly database: DataSource,
    cipher: Cipher,
  ) {
    this.sealed = new SealedColumn(cipher, 'agreements', 'contents');
  }

  /** One under a lost key counts as none, so that any difference is a conflict. */
  async all(): Promise<{ bindings: Bindings; agreed: Map<string, Agreement> }> {
    const opened = new Map<string, object>();
    for (const { path, contents } of await this.database.manager.find(AgreementEntity)) {
      const value = await this.sealed.openOr(path, contents, undefined);
      if (value) opened.set(path, value);
    }
    const bindings = (opened.get(SITES_PATH) ?? { sites: [], logins: [] }) as Bindings;
    opened.delete(SITES_PATH);
    return { bindings, agreed: opened as Map<string, Agreement> };
  }

  async save(path: string, value: Agreement | Bindings, manager: EntityManager = this.database.manager): Promise<void> {
    await manager.upsert(AgreementEntity, { path, contents: (await this.sealed.seal(path, value))! }, ['path']);
  }

  async forget(path: string, manager: EntityManager = this.database.manager): Promise<void> {
    await manager.delete(AgreementEntity, { path });
  }
}
