import { isUtf8 } from 'node:buffer';
import { parse } from 'content-disposition';
import { lookup } from 'mime-types';
import { percentDecoded } from '#recipes';

export const ANY_BYTES = 'application/octet-stream';
const MAX_NAME_BYTES = 240;
const MAX_EXTENSION = 16;

export interface FileHead {
  name: string;
  mediaType: string;
}

/** One name, which is no path, hides no file and cannot be shown as another. */
export function plainName(given: string): string {
  const name = given
    .slice(Math.max(given.lastIndexOf('/'), given.lastIndexOf('\\')) + 1)
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}]/gu, '')
    .replace(/^[\s.]+/, '')
    .trimEnd();
  if (Buffer.byteLength(name) <= MAX_NAME_BYTES) return name || 'download';
  const extension = /\.\w+$/.exec(name.slice(-MAX_EXTENSION))?.[0] ?? '';
  const stem = Buffer.from(name).toString('utf8', 0, MAX_NAME_BYTES - extension.length);
  return stem.replace(/\ufffd$/, '') + extension;
}

/** Without parameters. A file that has no valid type has that of its name. */
export function plainType(given: string | undefined, name: string): string {
  const type = given?.split(/[;,]/)[0]!.trim().toLowerCase() ?? '';
  return /^[\w.+-]{1,127}\/[\w.+-]{1,127}$/.test(type) ? type : lookup(name) || ANY_BYTES;
}

/** What `Content-Disposition` calls the file. As in browsers, a plain `filename` may be UTF-8 or percent-encoded. */
export function statedName(disposition: string | undefined): string | undefined {
  if (!disposition) return undefined;
  const { filename, 'filename*': extended } = parse(
    /^\s*filename/i.test(disposition) ? `;${disposition}` : disposition,
  ).parameters;
  if (!filename || extended !== undefined) return filename || undefined;
  const bytes = Buffer.from(filename, 'latin1');
  return percentDecoded(bytes.toString('latin1') === filename && isUtf8(bytes) ? bytes.toString() : filename);
}

export function isAttachment(disposition = ''): boolean {
  return /^\s*attachment/i.test(disposition);
}

/** `suggested` is the name that the page gives it. */
export function headOf(headers: Record<string, string | undefined>, url: URL, suggested?: string): FileHead {
  const inAddress = percentDecoded(url.pathname.split('/').at(-1)!);
  const name = plainName(statedName(headers['content-disposition']) ?? (suggested || inAddress));
  return { name, mediaType: plainType(headers['content-type'], name) };
}
