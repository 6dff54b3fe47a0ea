import { percentDecoded } from '#recipes';
import { anyOf, containing, endingWith, exactly, startingWith, withWord } from '../lexicon/match.js';
import * as words from '../lexicon/writes.js';
import { wordsOf } from '../values/text.js';

const COMMAND = withWord(words.COMMANDS);
const STARTS_WITH_WRITE = startingWith(words.COMMANDS, words.WRITE_VERBS);
const ENDS_WITH_WRITE = endingWith(words.COMMANDS, words.WRITE_VERBS);
const LAST_VERB = new RegExp(`/[^/]+/${anyOf(words.RECORD_VERBS)}/?$`, 'i');
const OPENS_FORM = exactly(words.FORM_OPENERS);
const COMMAND_VALUE = exactly(words.COMMAND_VALUES);
const ONE_TIME_TOKEN = withWord(words.ONE_TIME_TOKENS);
const CURSOR_TOKEN = containing(words.CURSOR_TOKENS);
const LONGEST_COMMAND = 32;

/** The name of a parameter whose value says what to do. */
export const NAMES_ACTION = exactly(words.ACTION_PARAMETERS);

/** `deleteItem`, `delete-item` and `item.delete` alike, as words with spaces between. */
export function spelled(name: string): string {
  return name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** A button, link or operation with this name changes something. */
export function soundsLikeWrite(name: string): boolean {
  const text = spelled(name);
  return COMMAND.test(text) || STARTS_WITH_WRITE.test(text);
}

/** As `soundsLikeWrite`, for the names of endpoints, which may put the verb last. */
export function namesWrite(name: string): boolean {
  return soundsLikeWrite(name) || ENDS_WITH_WRITE.test(spelled(name));
}

export function segmentsOf(address: string): string[] {
  return address.split('/').flatMap((segment) => percentDecoded(segment) || []);
}

/** Every parameter that a site could read: after `&` or `;`, in the query or in a segment of the path. */
function parametersOf({ pathname, search, searchParams }: URL): [string, string][] {
  const afterSemicolons = [...pathname.split('/').map((segment) => segment.replace(/^[^;]*/, '')), search]
    .filter((text) => text.includes(';'))
    .flatMap((text) => [...new URLSearchParams(text.replaceAll(';', '&'))]);
  return [...searchParams, ...afterSemicolons];
}

/** A longer piece is a title, such as `how-to-delete-a-branch`. */
function isCommand(piece: string): boolean {
  return piece.length <= LONGEST_COMMAND && wordsOf(piece).length <= 4 && COMMAND.test(spelled(piece));
}

/**
 * The address tells the site to sign out, delete or the like. `data` are the user's own values: a record may be called
 * `reset-button`, though none is taken to be called just `delete`.
 */
export function isCommandAddress(url: URL, data: string[] = []): boolean {
  const isData = (piece: string): boolean => data.includes(piece) && wordsOf(piece).length > 1;
  const route = url.hash.includes('/') ? segmentsOf(url.hash.slice(1).split('?')[0]!) : [];
  const inPath = [...segmentsOf(url.pathname), ...route].some((piece) => isCommand(piece) && !isData(piece));
  const inQuery = parametersOf(url).some(([name, value]) => {
    if (NAMES_ACTION.test(name)) return isCommand(value) || (soundsLikeWrite(value) && !OPENS_FORM.test(value));
    return isCommand(name) || (COMMAND_VALUE.test(value) && !data.includes(value));
  });
  return inPath || inQuery || LAST_VERB.test(url.pathname);
}

/** Links sign out and delete by GET too. A link that says so, or carries a one-time token, is never followed unasked. */
export function mayChangeSomething(url: URL, label: string, data: string[] = []): boolean {
  const opening = spelled(label).split(' ').slice(0, 3).join(' ');
  const saysSo = label.length <= LONGEST_COMMAND && !data.includes(label) && COMMAND.test(opening);
  const hasToken = parametersOf(url).some(([name]) => ONE_TIME_TOKEN.test(spelled(name)) && !CURSOR_TOKEN.test(name));
  const hasCommandValue = parametersOf(url).some(([, value]) => isCommand(value) && !data.includes(value));
  return saysSo || hasToken || hasCommandValue || isCommandAddress(url, data);
}
