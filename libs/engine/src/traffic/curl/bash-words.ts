import { isUtf8 } from 'node:buffer';
import { Commands, matchAt, refusalAt, unclosedQuote } from './commands.js';

const CONTINUATION = /\\[ \t]*(?:\n|$)/y;
const COMMENT = /#[^\n]*/y;
/** `$filter` and the like are left alone: they are far more often part of an address than a variable. */
const EXPANSION = /\$[A-Z_({]|`/y;
const ESCAPE =
  /((?:\\x[\da-fA-F]{1,2}|\\[0-7]{1,3}){1,4096})|\\(?:u([\da-fA-F]{1,4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([^]))/g;
const NAMED_ESCAPES = new Map(
  Object.entries({ a: '\x07', b: '\b', e: '\x1b', E: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }),
);

/** To bash these are bytes, but Firefox writes the characters up to U+00FF in this way. */
function decodeBytes(escapes: string): string {
  const codes = escapes.split('\\').slice(1);
  const bytes = Buffer.from(
    codes.map((code) => (code.startsWith('x') ? parseInt(code.slice(1), 16) : parseInt(code, 8))),
  );
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

function decodeEscapes(quoted: string): string {
  return quoted.replace(ESCAPE, (whole, bytes?: string, short?: string, long?: string, char: string = '') => {
    if (bytes) return decodeBytes(bytes);
    const code = short ?? long;
    if (code) return String.fromCodePoint(parseInt(code, 16));
    return NAMED_ESCAPES.get(char) ?? (`\\'"?`.includes(char) ? char : whole);
  });
}

function refuseExpansion(text: string, at: number): void {
  if (!matchAt(EXPANSION, text, at)) return;
  throw refusalAt(text, at, 'shell variables and commands are not expanded; write the value itself, in single quotes');
}

/** Where the quote that opens at `start` closes, for the two kinds in which a backslash escapes. */
function closingQuote(text: string, start: number): number {
  const quote = text[start];
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === quote) return at;
    if (text[at] === '\\') at++;
    else if (quote === '"') refuseExpansion(text, at);
  }
  throw unclosedQuote(text, start);
}

/** Splits bash text, whose lines end in LF, into the words of each command. Nothing is expanded or run. */
export function bashWords(text: string): string[][] {
  const commands = new Commands();
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    const skipped = matchAt(CONTINUATION, text, at) ?? (commands.isInWord ? undefined : matchAt(COMMENT, text, at));
    if (skipped) {
      at += skipped.length - 1;
    } else if (char === '\\') {
      commands.add(text.charAt(++at));
    } else if (char === "'") {
      const end = text.indexOf("'", at + 1);
      if (end < 0) throw unclosedQuote(text, at);
      commands.add(text.slice(at + 1, end));
      at = end;
    } else if (text.startsWith("$'", at)) {
      const end = closingQuote(text, at + 1);
      commands.add(decodeEscapes(text.slice(at + 2, end)));
      at = end;
    } else if (char === '"') {
      const end = closingQuote(text, at);
      commands.add(text.slice(at + 1, end).replace(/\\(?:\n|([$`"\\]))/g, '$1'));
      at = end;
    } else if (char === ';') {
      commands.endCommand();
    } else {
      if (/[‘’“”]/.test(char)) throw refusalAt(text, at, 'an editor has made the quotes curly; copy the command again');
      refuseExpansion(text, at);
      commands.addBare(char);
    }
  }
  return commands.finish();
}
