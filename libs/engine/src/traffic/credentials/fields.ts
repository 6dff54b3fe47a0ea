import { percentDecoded } from '#recipes';

/** A named value in an address or a body. */
export interface Field {
  name: string;
  value: string;
  /** The value as the text spells it, and where. */
  written: string;
  start: number;
}

interface Syntax {
  /** Captures the name and the value, and ends with the value. */
  pattern: RegExp;
  decode(written: string): string;
}

const asWritten = (written: string): string => written;
const formDecoded = (written: string): string => percentDecoded(written.replaceAll('+', ' '));

function jsonDecoded(written: string): string {
  try {
    return JSON.parse(`"${written}"`) as string;
  } catch {
    return written;
  }
}

// Patterns rather than parsers, so that a body stays as it was, byte for byte, around what is replaced.
const ADDRESS: Syntax = { pattern: /[?&#;]([^=?&#;/]{1,200})=([^?&#;]*)/g, decode: formDecoded };
const FORM: Syntax = { pattern: /(?:^|&)([^=&]{1,200})=([^&]*)/g, decode: formDecoded };
const JSON_MEMBER: Syntax = {
  pattern: /"([\w$.:[\]-]{1,200})"\s*:\s*"((?:[^"\\]|\\.){1,16384})(?=")/g,
  decode: jsonDecoded,
};
const GRAPHQL_ARGUMENT: Syntax = { pattern: /\b(\w{1,200}): ?\\"([^"\\]+)/g, decode: asWritten };
const MULTIPART: Syntax = {
  pattern: /; name="([^"\r\n]{1,200})"\r?\n(?:Content-[^\n]{1,200}\n){0,2}\r?\n([^\r\n]*)/gi,
  decode: asWritten,
};
const XML_ELEMENT: Syntax = { pattern: /<([\w:-]{1,200})(?: [^<>]{0,500})?>([^<]+)/g, decode: asWritten };

function fieldsIn(text: string, syntax: Syntax): Field[] {
  return Array.from(text.matchAll(syntax.pattern), ({ 0: whole, 1: name = '', 2: written = '', index }) => ({
    name: syntax.decode(name),
    value: syntax.decode(written),
    written,
    start: index + whole.length - written.length,
  }));
}

export function addressFields(url: string): Field[] {
  return fieldsIn(url, ADDRESS);
}

export function jsonFields(body: string): Field[] {
  return /^\s*[[{]/.test(body) ? fieldsIn(body, JSON_MEMBER) : [];
}

/** Goes by the look of a request's body, since scripts often send it under the wrong type. */
export function bodyFields(body = ''): Field[] {
  if (/^\s*[[{]/.test(body)) return [...jsonFields(body), ...fieldsIn(body, GRAPHQL_ARGUMENT)];
  if (/^\s*</.test(body)) return fieldsIn(body, XML_ELEMENT);
  return fieldsIn(body, body.startsWith('--') ? MULTIPART : FORM);
}

/** The members of JSON that is itself the value of a field, as in `variables={"token":"…"}`. */
export function nestedFields(fields: Field[]): Field[] {
  return fields.flatMap(({ value }) => jsonFields(value));
}
