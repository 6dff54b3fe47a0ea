import type { WordList } from './entries.js';

/** What only a request for consent to being tracked speaks of. */
export const COOKIE_TOPICS: WordList = {
  en: 'cookie, tracking technolog, trackers',
  fr: 'traceurs, témoins de connexion',
  pl: 'ciastecz',
  sv: 'kakor',
};

/** What any request for consent speaks of. */
export const CONSENT_TOPICS: WordList = {
  en: 'consent, your privacy, our partners',
  de: 'einwilligung, zustimm',
  nl: 'toestemming',
  code: 'gdpr',
};

/** Captions that give the least consent. */
export const CONSENT_REFUSALS: WordList = {
  en: `(reject|decline|refuse|deny)( all)?( optional| non-? ?essential| additional| unnecessary| analytics)?( cookies)?( (and|&) (close|continue))?,
    no,? thanks, (accept |allow |use )?(only |just )?(strictly )?(necessary|essential|required)( cookies)?( only)?,
    continue without (accepting|agreeing|cookies), (i )?(do not|don['’]t) (agree|accept|consent|allow), (i )?(disagree|decline)`,
  de: '(alles? )?(cookies )?ablehnen, nur (technisch )?(notwendige|essenzielle|erforderliche)( cookies)?( akzeptieren| zulassen)?',
  fr: '(tout |je )?refuser?( tout)?, continuer sans accepter',
  es: 'rechazar( todo| todas)?( las)?( cookies)?, solo (las )?necesarias',
  it: 'rifiuta( tutto| tutti)?, continua senza accettare',
  nl: '(alles )?(weigeren|afwijzen), alleen noodzakelijke( cookies)?',
  pl: 'odrzuć( wszystk(ie|o))?',
  pt: '(rejeitar|recusar)( tudo| todos)?',
  sv: '(avvisa|neka)( alla)?, endast nödvändiga',
};

/** Never chosen. */
export const CONSENT_GRANTS: WordList = {
  en: '(yes,? )?(i )?(accept|allow|agree|consent)( to)?( all)?( cookies)?( (and|&) (close|continue|proceed))?',
  de: '(alle[ns]? )?(cookies )?(akzeptieren|zustimmen|zulassen), einverstanden',
  fr: "(tout )?accepter( tout| et fermer)?, j['’]accepte",
  es: 'aceptar( todo| todas)?( las)?( cookies)?',
  it: 'accett[ao]( tutto| tutti)?',
  nl: '(alles )?accepteren, akkoord',
  pl: '(za)?akceptuj[eę]?( wszystk(ie|o))?',
  pt: 'aceitar( tudo| todos)?',
  sv: '(acceptera|godkänn)( alla)?',
};

/** Captions that open a notice's further choices, or keep them. */
export const CONSENT_SETTINGS: WordList = {
  en: `(manage |change |show )?(my )?(cookies? |privacy )?(settings|preferences|options|choices), manage( cookies)?,
    customi[sz]e( cookies)?, more options`,
  de: '(cookie-)?einstellungen( verwalten)?, anpassen',
  fr: 'personnaliser, paramétrer',
  es: 'configurar, personalizar',
};

export const ACKNOWLEDGEMENTS: WordList = {
  en: 'ok(ay)?, (i )?understand, understood, (save|confirm) (my )?(settings|preferences|choices|selection)',
  de: 'verstanden, auswahl (speichern|bestätigen)',
};

/** Captions that send a dialog away, and do nothing else. */
export const DISMISSALS: WordList = {
  en: 'close( dialog| popup| banner)?, dismiss, (ok,? )?got it, not now, (maybe )?later, no,? thanks',
  de: 'schließen, nein,? danke',
  fr: 'fermer, non,? merci',
  es: 'cerrar',
};

export const CLOSING_SIGNS: WordList = { code: '[×✕✖x]' };
