import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import isutf8 from 'isutf8';

/** Node's own is not in the dashboard. This one's types take a CommonJS module for an ES one. */
const isUtf8 = isutf8 as unknown as (bytes: Uint8Array) => boolean;

/** Editors, shells and spreadsheets save text in one of these. The files start with ASCII, so a zero byte shows UTF-16. */
export function encodingOfFile(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252' {
  if (bytes[0] === 0) return 'utf-16be';
  return getBOMEncoding(bytes) ?? (bytes[1] === 0 ? 'utf-16le' : isUtf8(bytes) ? 'utf-8' : 'windows-1252');
}

/** The text of any file that a user gives. */
export function textOfFile(bytes: Uint8Array, encoding = encodingOfFile(bytes)): string {
  return legacyHookDecode(bytes, encoding);
}
