import { asSentence, faultOf, messageOf, withRowsInWords } from '../format.js';

/** For the codes whose `detail` gives only the evidence. */
const MEANINGS: Record<string, string> = {
  site_unavailable: 'The site is down, or did not answer properly.',
  blocked:
    'The site keeps programs out with a challenge, which toolDrop does not solve. Try later and less often, or ask the site’s owner to let toolDrop in.',
  recipe_failed: 'The tool could not read the site.',
  signed_out: 'toolDrop is not signed in to the site.',
  browser_unavailable: 'toolDrop’s browser could not run.',
};

/** What went wrong, and on a line of its own what showed it. */
export function causeOf(error: unknown): string {
  const code = faultOf(error)?.code ?? '';
  const meaning = MEANINGS[code];
  const detail = asSentence(code === 'build_failed' ? withRowsInWords(messageOf(error)) : messageOf(error));
  return meaning ? `${meaning}\n${detail}` : detail;
}
