import { storedTexts } from '#recipes';
import { SESSION_SECRETS } from '../../lexicon/credentials.js';
import { containing } from '../../lexicon/match.js';

export const MIN_TOKEN_LENGTH = 16;

/** The tokens in a site's storage, also inside its JSON values, by the names that `{{session.…}}` knows them by. */
export function storedTokens(values: Record<string, string>): Map<string, string> {
  const isToken = ([name, text]: [string, string]): boolean =>
    text.length >= MIN_TOKEN_LENGTH &&
    /^((bearer|token) )?[\w.~+/=|-]+$/i.test(text) &&
    /\d/.test(text) &&
    containing(SESSION_SECRETS).test(name.replace(/\.value$/, '').replace(/^.*\./, ''));
  return new Map([...storedTexts(values)].filter(isToken));
}
