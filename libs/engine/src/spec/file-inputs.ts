import { isObject, type Json, ToolError } from '#recipes';
import { type FileHead, plainName, plainType } from '../net/bodies/file-names.js';

/** Whether an example stands for a file. */
export function isFileValue(value: Json): boolean {
  return isObject(value) && 'base64' in value;
}

/** A file as a caller gives it. `where` names it in a refusal. */
export function fileIn(value: Json | undefined, where: string): FileHead & { bytes: Buffer } {
  const refuse = (why: string): never => {
    throw new ToolError('invalid_input', `${where}${why}`);
  };
  const { name, mediaType, base64 } = isObject(value) ? value : refuse(' must be a file: {name, mediaType?, base64}');
  if (typeof name !== 'string' || plainName(name) !== name)
    return refuse('.name must be the name of a file: at most 240 bytes, without a folder or a dot at its start');
  const given = mediaType ?? undefined;
  if (given !== undefined && (typeof given !== 'string' || !given.toLowerCase().startsWith(plainType(given, ''))))
    return refuse('.mediaType must be a type such as application/pdf');
  if (typeof base64 !== 'string') return refuse('.base64 must be the bytes of the file in base64');
  // Node skips what is no base64, which would change the file without a word.
  const text = base64.replace(/\s+/g, '').replace(/={1,2}$/, '');
  if (/[^\w+/-]/.test(text) || text.length % 4 === 1) return refuse('.base64 is not valid base64');
  return { name, mediaType: plainType(given, name), bytes: Buffer.from(text, 'base64') };
}
