import type { WordList } from './entries.js';

/** A text with one of these says that there are no rows, and not merely that something cannot be done. */
export const ABSENCE_WORDS: WordList = {
  en: 'no(?!\\.? ?\\d), nothing, none, nobody, empty, zero, (?<![.,])0 \\p{L}+, unknown, (?:\\p{L}*n.t|(?:can)?not|unable to)(?: \\p{L}+){0,2} (?:found|find|match\\p{L}*|exists?|any\\p{L}*|yet)',
  de: 'kein(?:e[nrms]?)?, nichts, leer, nicht (?:gefunden|vorhanden), existiert (?:noch )?nicht',
  fr: 'aucune?, introuvable, rien, vide, pas d(?:e|.\\p{L}+), n.existe pas',
  es: 'ning[uú]n\\p{L}*, nada, sin resultados, vac[ií][oa]',
  it: 'nessun\\p{L}*, niente, non ci sono, non trovat\\p{L}',
  nl: 'geen, niets, niet gevonden',
  pt: 'nenhuma?, sem resultados',
};

/** A text with one of these may be about the site itself, whatever else it says. */
export const TROUBLE_WORDS: WordList = {
  en: 'error, failed, temporar\\p{L}*, unavailable, maintenance, connect(?:ion)?, timed? ?out, server, database, overloaded, too many, went wrong',
  de: 'fehler, wartung\\p{L}*, vorübergehend, verbindung',
  fr: 'erreur, temporairement, indisponible, connexion',
  es: 'mantenimiento, temporalmente, conexión',
};
