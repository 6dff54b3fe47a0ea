import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { plainName, plainType } from '#engine/net/bodies/file-names';
import { tooLarge } from '#engine/net/limits';
import { type Caller, mayOversee, maySee, type Owned } from '../domain/policy.js';
import { Cipher } from '../vault/cipher.js';
import { Config } from '../config/config.js';
import { ServiceError } from '../errors.js';
import { placeOf } from '../vault/sealed-columns.js';
import { inPieces, openPiece, PIECE_BYTES, sealPiece } from './pieces.js';

const PATH = '/v1/files/';
const ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export interface KeptFile {
  name: string;
  mediaType: string;
  size: number;
  sha256: string;
  url: string;
}

export interface OpenFile extends KeptFile {
  /** `from` and `to` are multiples of a piece's size. */
  read: (from?: number, to?: number) => AsyncIterable<Buffer>;
}

interface Facts extends Omit<KeptFile, 'url'> {
  key: string;
}

interface FileRow extends Owned {
  id: string;
  facts: Buffer;
}

/** Files that have been downloaded or wait to be uploaded. They lie in Postgres, where every process finds them. */
@Injectable()
export class Files {
  constructor(
    private readonly database: DataSource,
    private readonly cipher: Cipher,
    private readonly config: Config,
  ) {}

  /** Nobody can read it before its last byte has come, and nothing stays of one that fails. */
  async keep(
    owner: Owned,
    head: { name: string; mediaType?: string },
    bytes: AsyncIterable<Buffer> | Buffer[],
  ): Promise<KeptFile> {
    const { fileBytes, fileMs, fileSeconds } = this.config.limits;
    const [id, key, hash] = [randomUUID(), randomBytes(32), createHash('sha256')];
    await this.database.query(
      `INSERT INTO files (id, user_id, client_id, is_private, expires_at)
       VALUES ($1, $2, $3, $4, now() + make_interval(secs => $5))`,
      [id, owner.userId, owner.clientId, owner.isPrivate, (2 * fileMs) / 1000],
    );
    try {
      let [size, position, room] = [0, 0, 0];
      for await (const piece of inPieces(bytes)) {
        size += piece.length;
        if (size > fileBytes) throw tooLarge('The file', fileBytes);
        if (size > room) room = await this.takeRoom(id, owner, size);
        hash.update(piece);
        const sealed = sealPiece(piece, key, position);
        await this.database.query('INSERT INTO file_pieces VALUES ($1, $2, $3)', [id, position++, sealed]);
      }
      const name = plainName(head.name);
      const file = { name, mediaType: plainType(head.mediaType, name), size, sha256: hash.digest('hex') };
      const facts: Facts = { ...file, key: key.toString('base64') };
      await this.database.query(
        'UPDATE files SET facts = $2, size = $3, expires_at = now() + make_interval(secs => $4) WHERE id = $1',
        [id, await this.cipher.seal(facts, placeOf('files', 'facts', id)), size, fileSeconds],
      );
      return { ...file, url: PATH + id };
    } catch (error) {
      await this.drop([PATH + id]).catch(() => undefined);
      throw error;
    }
  }

  /** Another's file is as good as absent. */
  async open(caller: Caller, url: string): Promise<OpenFile> {
    return this.opened(await this.find(url, (row) => maySee(caller, row)));
  }

  /** For a call that was allowed to use the file when it was approved. */
  async openApproved(url: string): Promise<OpenFile> {
    return this.opened(await this.find(url, () => true));
  }

  async remove(caller: Caller, url: string): Promise<void> {
    await this.find(url, (row) => mayOversee(caller, row));
    await this.drop([url]);
  }

  async drop(urls: string[]): Promise<void> {
    if (urls.length > 0) await this.database.query('DELETE FROM files WHERE id = ANY ($1)', [urls.map(idIn)]);
  }

  async keepAtLeast(url: string, seconds: number): Promise<void> {
    await this.database.query(
      'UPDATE files SET expires_at = greatest(expires_at, now() + make_interval(secs => $2)) WHERE id = $1',
      [idIn(url), seconds],
    );
  }

  /** Notes the size so far, and gives the size at which to look again. */
  private async takeRoom(id: string, { userId }: Owned, size: number): Promise<number> {
    const { keptFileBytes } = this.config.limits;
    const [{ others }] = await this.database.query<[{ others: string }]>(
      `WITH noted AS (UPDATE files SET size = $3 WHERE id = $1)
       SELECT coalesce(sum(size), 0) AS others FROM files WHERE user_id = $2 AND id <> $1 AND expires_at > now()`,
      [id, userId, size],
    );
    const room = keptFileBytes - Number(others);
    if (size <= room) return Math.min(room, size + 32 * PIECE_BYTES);
    const detail = `Your files would take more than ${keptFileBytes / 1e6} MB. Delete some, or wait until they expire.`;
    throw new ServiceError('limit_exceeded', detail);
  }

  private async find(url: string, isAllowed: (row: FileRow) => boolean): Promise<FileRow> {
    const [row] = await this.database.query<FileRow[]>(
      `SELECT id, facts, user_id AS "userId", client_id AS "clientId", is_private AS "isPrivate"
       FROM files WHERE id = $1 AND facts IS NOT NULL AND expires_at > now()`,
      [idIn(url)],
    );
    if (row && isAllowed(row)) return row;
    throw noSuchFile();
  }

  private async opened({ id, facts }: FileRow): Promise<OpenFile> {
    const { key, ...file } = await this.cipher.open<Facts>(facts, placeOf('files', 'facts', id));
    return {
      ...file,
      url: PATH + id,
      read: (from = 0, to = Infinity) => this.read(id, Buffer.from(key, 'base64'), from, Math.min(to, file.size)),
    };
  }

  private async *read(id: string, key: Buffer, from: number, to: number): AsyncGenerator<Buffer> {
    for (let position = from / PIECE_BYTES; position * PIECE_BYTES < to; position++) {
      const [piece] = await this.database.query<{ bytes: Buffer }[]>(
        'SELECT bytes FROM file_pieces WHERE file_id = $1 AND position = $2',
        [id, position],
      );
      if (!piece) throw noSuchFile();
      yield openPiece(piece.bytes, key, position);
    }
  }
}

export function urlOfFile(id: string): string {
  return PATH + id;
}

function idIn(url: string): string | null {
  const id = url.startsWith(PATH) ? url.slice(PATH.length) : '';
  return ID.test(id) ? id : null;
}

function noSuchFile(): ServiceError {
  return new ServiceError('not_found', 'There is no such file, or it is no longer kept.');
}
