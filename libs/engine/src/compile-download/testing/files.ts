import { createHash } from 'node:crypto';
import { Reply } from '../../runtime/testing/site.js';

export const bytesOf = (seed: string, size = 400_000) => Buffer.alloc(size, createHash('sha512').update(seed).digest());
export const digest = (bytes: Buffer | string) => createHash('sha256').update(bytes).digest('hex');
export const saved = (name: string, body: Buffer | string = bytesOf(name), type = 'application/pdf', more = {}) =>
  new Reply(200, body, { 'content-type': type, 'content-disposition': `attachment; filename="${name}"`, ...more });
