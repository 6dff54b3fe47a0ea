import { checkSize, LIMITS, refusal, webAddress, type Entry } from '../entry.js';
import { bashWords } from './bash-words.js';
import { cmdWords, hasCmdEscapes } from './cmd-words.js';
import { optionsOf } from './options.js';
import { entryOf } from './request.js';

const USE_MENU = 'in the Network panel, right-click the request and choose Copy > Copy as cURL (bash or cmd)';
const PROMPT = /^[$%>❯][ \t]+|^[A-Z]:\\[^>\n]*>/;
const PROGRAM = /(^|[/\\])curl(\.exe)?$/i;
const OTHER_FORMATS: [RegExp, string][] = [
  [/^(\$session\s*=|Invoke-(WebRequest|RestMethod)\b|curl(\.exe)? [^\n]* `\n)/i, `it is PowerShell; ${USE_MENU}`],
  [/^(await\s+)?fetch\s*\(/, `it is a fetch() call; ${USE_MENU}`],
  [/^\{\s*"log"/, 'it is a HAR file; give it as har'],
];

function isCmd(text: string): boolean {
  const firstQuote = /\^?"|'/.exec(text)?.[0];
  if (firstQuote === '^"') return true;
  if (firstQuote === "'" || / \\\n/.test(text)) return false;
  return /^curl\.exe/i.test(text) || hasCmdEscapes(text);
}

/** The web requests of one or more curl commands. None has an answer. */
export function readCurl(file: string): Entry[] {
  checkSize('curl', file.length, LIMITS.curlCharacters);
  const text = file
    .replace(/\r\n?/g, '\n')
    .replace(/^\ufeff/, '')
    .trimEnd()
    .replace(/^[^\S\n]+/, '');
  const start = text.trimStart().replace(PROMPT, '');
  const [, otherFormat] = OTHER_FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  if (otherFormat) throw refusal('curl', otherFormat);

  // Blank lines at the start stay, so that messages count lines as an editor does.
  const script = text.slice(0, text.length - text.trimStart().length) + start;
  const commands = isCmd(start) ? cmdWords(script) : bashWords(script);
  if (commands.length === 0) throw refusal('curl', `it is empty; ${USE_MENU}`);
  return commands.flatMap((words, index) => {
    const where = commands.length > 1 ? `curl, command ${index + 1}` : 'curl';
    const [program = '', ...rest] = words[0] === '$' ? words.slice(1) : words;
    if (program.startsWith('-')) throw refusal(where, 'it starts with an option; the line before must end in \\ or ^');
    if (!PROGRAM.test(program)) throw refusal(where, `it does not start with "curl"; ${USE_MENU}`);
    const entry = entryOf(optionsOf(rest, where), where);
    return webAddress(entry.url) ? [entry] : [];
  });
}
