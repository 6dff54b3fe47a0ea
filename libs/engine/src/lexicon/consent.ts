import type { WordList } from './entries.js';

/** What a page speaks of when it asks for consent. */
export const CONSENT_TOPICS: WordList = {
  en: 'cookie, consent',
  de: 'einwilligung, zustimm',
  fr: 'traceurs',
  nl: 'toestemming',
};

/** Captions that give the least consent. */
export const CONSENT_REFUSALS: WordList = {
  en: `(reject|decline|refuse|deny)( all| optional| non-essential| additional)?( cookies)?, no thanks,
    (accept |allow |use )?(only )?(strictly )?(necessary|essential|required)( cookies)?( only)?,
    continue without (accepting|agreeing), (i )?(do not agree|disagree)`,
  de: '(alle )?ablehnen, nur (notwendige|essenzielle|erforderliche)( cookies)?( akzeptieren)?',
  fr: '(tout )?refuser, continuer sans accepter',
  es: 'rechazar( todo| todas)?, solo (las )?necesarias',
  it: 'rifiuta( tutto| tutti)?',
  nl: '(alles )?weigeren, alleen noodzakelijke( cookies)?',
};

/** Never chosen by exploring; a recording may have one. */
export const CONSENT_GRANTS: WordList = {
  en: '(accept|allow)( all)?( cookies)?, (i )?agree',
  de: '(alle )?akzeptieren, zustimmen',
  fr: '(tout )?accepter',
  es: 'aceptar( todo| todas)?',
};
