import { extension, lookup } from 'mime-types';
import type { Download } from '#recipes';
import { decodeText, isText } from '../../net/bodies/charset.js';
import { ANY_BYTES, type FileHead } from '../../net/bodies/file-names.js';

/** The start of an answer that may be a file. */
export interface Opening extends FileHead {
  /** The site says that it is to be saved, or under which name. */
  isOffered: boolean;
  start: Buffer;
}

const MARKUP =
  /^\s*(<\?xml[^>]*>\s*)?(<!--[^]*?-->\s*){0,9}<(!doctype html|(html|head|body|title|meta|script|form|div|h1|p|br|b)[\s>/])/i;
const PASSWORD_FIELD = /<input\b[^<>]*\btype\s*=\s*["']?password/i;

const isPageType = (type: string): boolean => /^(text\/html|application\/xhtml)/.test(type);
const isWritten = (type: string): boolean => /^text\/|[/+](json|xml|javascript|yaml|sql)$/.test(type);

/** Whether an answer is a page or a message in the place of the file, whatever its status and headers claim. */
export function standsIn({ name, mediaType, isOffered, start }: Opening, example: Download): boolean {
  const text = decodeText(start, isText(mediaType) ? mediaType : '');
  const named = lookup(name) || undefined;
  if (MARKUP.test(text)) {
    if (PASSWORD_FIELD.test(text)) return true;
    // Source code is served as plain text, and some exports for spreadsheets are tables in HTML.
    const isSource = mediaType === 'text/plain' && (!named || (isWritten(named) && named !== 'text/csv'));
    const isTable = example.isDisguised === true && /<table/i.test(text);
    return !(isSource || (isOffered && (isPageType(named ?? '') || isTable)));
  }
  const isMessage = start.length > 0 && !/[^\P{Cc}\t\r\n]/u.test(text) && !text.startsWith('%PDF');
  if (!isMessage) return false;
  const isData = /^\s*(\{\s*"|<\?xml)/.test(text);
  if (named && named !== ANY_BYTES && /^(image\/(?!svg)|application\/(pdf|zip|gzip|vnd\.openxml))/.test(named))
    return isData || isWritten(mediaType) || !example.isDisguised;
  if (named === 'text/csv' && isData) return true;
  if (isOffered || !isWritten(mediaType)) return false;
  // Nothing calls it a file, so its name or the example must speak for its type.
  const fitsName = named === mediaType || (mediaType === 'text/plain' && /.\.\w+$/.test(name));
  return isPageType(mediaType) || !(fitsName || mediaType === example.mediaType || extension(mediaType) === 'csv');
}
