import { Commands, matchAt, unclosedQuote } from './commands.js';

/*
 * Browsers have quoted for cmd.exe in three ways:
 *   ^"a^&b ^\^"c^\^" ^%^20^"   carets throughout
 *    "a^&b ^\^"c^\^" ^%^20"    carets inside plain quotes
 *    "a&b ""c"" "%"20"         doubled quotes
 * All three double every backslash. cmd.exe itself would garble some of these, so what is read here is what the
 * browser meant, not what curl would have been given.
 */

const DOUBLED_QUOTES = /"%"|[^\s^]""|\s""\S|"\^\n+"/;
const CONTINUATION = /\^[ \t]*(?:\n|$)/y;
const QUOTED_LINE_BREAK = /\^\n\n?/y;
const LINE_BREAKS_BETWEEN_QUOTES = /(?<=")\^\n+(?=")/y;
const ESCAPED_BY_BACKSLASH = /\^?[\\"]/y;
const NEVER_ESCAPED = /[\w\s]/;
const SEPARATOR = /;[ \t]*(?:\n|$)/y;

export function hasCmdEscapes(text: string): boolean {
  return /\^[ \t]*\n|\^[%&"\\{]/.test(text) || DOUBLED_QUOTES.test(text.replaceAll('\\"', '_'));
}

/** Splits cmd.exe text, whose lines end in LF, into the words of each command. */
export function cmdWords(text: string): string[][] {
  const commands = new Commands();
  const hasDoubledQuotes = !/^[^"]*\^"|\^\\\^"/.test(text) && DOUBLED_QUOTES.test(text);

  /** Reads from after an opening quote, and returns the place of the closing one. */
  function readQuoted(start: number): number {
    commands.add('');
    for (let at = start; at < text.length; at++) {
      if (text[at] === '^' && !hasDoubledQuotes) {
        const lineBreak = matchAt(QUOTED_LINE_BREAK, text, at);
        if (lineBreak) {
          commands.add('\n');
          at += lineBreak.length - 1;
          continue;
        }
        if (text[at - 1] === '%' || !NEVER_ESCAPED.test(text.charAt(at + 1))) at++;
      }
      const char = text.charAt(at);
      const escaped = char === '\\' ? matchAt(ESCAPED_BY_BACKSLASH, text, at + 1) : undefined;
      if (escaped && !(hasDoubledQuotes && escaped.length > 1)) at += escaped.length;
      else if (char === '"' && hasDoubledQuotes && text[at + 1] === '"') at++;
      else if (char === '"') return at;
      commands.add(text.charAt(at));
    }
    throw unclosedQuote(text, start);
  }

  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    const lineBreaks = matchAt(LINE_BREAKS_BETWEEN_QUOTES, text, at);
    const skipped = lineBreaks ?? matchAt(CONTINUATION, text, at);
    if (lineBreaks) commands.add('\n');
    if (skipped) at += skipped.length - 1;
    else if (char === '"') at = readQuoted(at + 1);
    else if (text.startsWith('^"', at)) at = readQuoted(at + 2);
    else if (char === '^') commands.add(text.charAt(++at));
    else if (matchAt(SEPARATOR, text, at)) commands.endCommand();
    else commands.addBare(char);
  }
  return commands.finish();
}
