import { percentDecoded } from '#recipes';
import { wordsOf } from '../values/text.js';

const anyOf = (words: string): RegExp => new RegExp(`(^| )(${words.trim().replace(/\s*\|\s*/g, '|')})( |$)`);

/** Nothing else is meant when an address says one of these. */
const COMMANDS = `log ?(out|off)|sign ?(out|off)|end ?session|delete|del|destroy|remove|trash|untrash|purge|erase|wipe
  |(un)?subscribe|revoke|revert|restore|(de)?activate|disable|enable|approve|reject|cancel|reset|(up|down)?vote|toggle
  |un(star|like|follow|watch|pin|lock|publish|install)|add to|mark (as|all|read|unread|done)|restart|reboot|shutdown
  |abmelden|ausloggen|l(ö|oe)schen|d[ée]connexion|supprimer|cerrar sesi[óo]n|eliminar|borrar`;
/** These are nouns too, so they count only where a verb is expected. */
const VERBS = `add|create|save|update|edit|send|post|publish|upload|import|install|like|star|follow|watch|pin|lock|fork
  |mark|archive|close|reopen|move|merge|rename|assign|accept|confirm|decline|dismiss|clear|empty|block|ban|join|leave
  |invite|share|reply|comment|buy|pay|order|book|reserve|checkout|register|sign up|start|stop|retry|sync|set|insert`;

const COMMAND = anyOf(COMMANDS);
const WRITE = anyOf(`${COMMANDS}|${VERBS}`);
const STARTS_WITH_WRITE = new RegExp(WRITE.source.replace('(^| )', '^'));
const ENDS_WITH_WRITE = new RegExp(WRITE.source.replace('( |$)', '$'));
const LAST_VERB = /\/[^/]+\/(like|star|follow|watch|pin|lock|close|reopen|publish|accept|confirm|dismiss|clear)\/?$/i;
const ONE_TIME_TOKEN = anyOf('(wp)?nonce|sectok|csrf|xsrf|sesskey|token');
const LONGEST_COMMAND = 32;

/** The name of a parameter whose value says what to do. */
export const NAMES_ACTION = /^_?(action\d?|act|do|op|operation|operationName|cmd|command|task|mode|method|func|fn)$/i;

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
  const words = spelled(name);
  return COMMAND.test(words) || STARTS_WITH_WRITE.test(words);
}

/** As `soundsLikeWrite`, for the names of endpoints, which may put the verb last. */
export function namesWrite(name: string): boolean {
  return soundsLikeWrite(name) || ENDS_WITH_WRITE.test(spelled(name));
}

export function segmentsOf(address: string): string[] {
  return address.split('/').flatMap((segment) => percentDecoded(segment) || []);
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
  const inQuery = [...url.searchParams].some(([name, value]) => {
    if (NAMES_ACTION.test(name)) return isCommand(value) || (soundsLikeWrite(value) && !/^edit$/i.test(value));
    return isCommand(name) || (/^(log|sign)[ _-]?(out|off)$|[/:]delete$/i.test(value) && !data.includes(value));
  });
  return inPath || inQuery || LAST_VERB.test(url.pathname);
}

/** Links sign out and delete by GET too. A link that says so, or carries a one-time token, is never followed unasked. */
export function mayChangeSomething(url: URL, label: string, data: string[] = []): boolean {
  const opening = spelled(label).split(' ').slice(0, 3).join(' ');
  const saysSo = label.length <= LONGEST_COMMAND && !data.includes(label) && COMMAND.test(opening);
  const hasToken = [...url.searchParams.keys()].some(
    (name) => ONE_TIME_TOKEN.test(spelled(name)) && !/page|next|continu/i.test(name),
  );
  const hasCommandValue = [...url.searchParams.values()].some((value) => isCommand(value) && !data.includes(value));
  return saysSo || hasToken || hasCommandValue || isCommandAddress(url, data);
}
