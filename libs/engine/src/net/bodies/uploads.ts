import { Readable } from 'node:stream';
import { ToolError } from '#recipes';
import type { FileHead } from './file-names.js';
import { receive } from './receive.js';
import type { HttpRequest } from '../redirects.js';

/**
 * A file that a write is given. Wherever requests are made, compared or shown, its name stands in for it, and its bytes
 * join the request only as that leaves.
 */
export interface Upload extends FileHead {
  input: string;
  size: number;
  read(): AsyncIterable<Buffer> | Buffer[];
}

/** A file in a request: as a field of a multipart form or, without one, as the whole body. */
export interface Placed<File = Upload> {
  file: File;
  field?: string;
}

const FILE_PART = /^\r\ncontent-disposition: form-data; name="([^"]*)"; filename="([^"]+)"/i;

/** As browsers write names in a multipart form. */
const escaped = (name: string): string => name.replace(/["\r\n]/g, encodeURIComponent);

export function boundaryOf(type = ''): string | undefined {
  return /^multipart\/form-data.*boundary="?([^";]+)/i.exec(type)?.[1];
}

/** A multipart body with a plain field, which holds the file's name, for each of these files. */
export function withNamesOnly(body: string, boundary: string, uploads: readonly Upload[]): [string, Placed[]] {
  const placed: Placed[] = [];
  const parts = body.split(`--${boundary}`).map((part) => {
    const [, field, name] = FILE_PART.exec(part) ?? [];
    const file = uploads.find((each) => escaped(each.name) === name);
    if (!file) return part;
    placed.push({ file, field });
    return `\r\nContent-Disposition: form-data; name="${field}"\r\n\r\n${file.name}\r\n`;
  });
  return [parts.join(`--${boundary}`), placed];
}

function piecesOf(body: string, boundary: string, placed: Placed[]): (string | Upload)[] {
  const left = [...placed];
  const pieces = body.split(`--${boundary}`).flatMap((part, at) => {
    const lead = at === 0 ? '' : `--${boundary}`;
    const headOf = ({ field }: Placed): string => `\r\nContent-Disposition: form-data; name="${field}"`;
    const found = left.findIndex((each) => part === `${headOf(each)}\r\n\r\n${each.file.name}\r\n`);
    if (found < 0) return lead + part;
    const [own] = left.splice(found, 1) as [Placed];
    const { name, mediaType } = own.file;
    return [
      `${lead}${headOf(own)}; filename="${escaped(name)}"\r\nContent-Type: ${mediaType}\r\n\r\n`,
      own.file,
      '\r\n',
    ];
  });
  if (left[0]) throw new ToolError('recipe_failed', `the request has no field ${left[0].field} for the file`);
  return pieces;
}

/** Sends this request with the bytes of its files, which are streamed. Throws at once if it has no place for one. */
export function sendingWith(placed: Placed[], { headers, body = '' }: HttpRequest): typeof receive {
  const whole = placed.find(({ field }) => field === undefined)?.file;
  const pieces = whole ? [whole] : piecesOf(body, boundaryOf(headers['content-type']) ?? '', placed);
  const size = pieces.reduce((sum, each) => sum + (typeof each === 'string' ? Buffer.byteLength(each) : each.size), 0);
  async function* bytes(): AsyncGenerator<Buffer> {
    for (const piece of pieces) yield* typeof piece === 'string' ? [Buffer.from(piece)] : piece.read();
  }
  return (dispatcher, request, ...rest) => {
    const sent = { 'content-type': whole?.mediaType, ...(request.headers as object), 'content-length': String(size) };
    return receive(
      dispatcher,
      { ...request, headers: sent, body: Readable.from(bytes(), { objectMode: false }) },
      ...rest,
    );
  };
}
