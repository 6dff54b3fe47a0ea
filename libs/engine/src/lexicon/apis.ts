import type { WordList } from './entries.js';

export const API_LABELS: WordList = {
  en: '((rest|json|http|web|public|developer) )?(api|openapi|swagger)( (v\\d|ui|docs?|documentation|reference|spec\\w*|explorer))?',
};

export const DESCRIPTION_NAMES: WordList = { code: 'openapi, swagger, api-?docs?, \\/schema\\/?$, \\.ya?ml$' };

export const DESCRIPTION_KEYS: WordList = { code: 'url$, source, spec' };

export const PATH_FILLERS: WordList = { code: 'api, rest, v\\d+, \\d+, json, .{1,2}' };

export const SELECTION_PARAMETERS: WordList = { code: '[_$]?(fields?|select|columns?)(\\[\\])?' };

export const MARKUP_MEMBERS: WordList = { code: 'rendered, html' };

export const HEADER_MEMBERS: WordList = { code: 'col, field, head, name, key' };

export const SEARCH_PARAMETERS: WordList = { code: '_?(q|s|query|search\\w*|keywords?|terms?|text|filter)' };

export const IDENTITY_PARAMETERS: WordList = { code: 'id, index, number, no, key, slug, name, code' };

export const ORDER_PARAMETERS: WordList = { code: 'sort, order, dir' };

/** These change the form of an answer, not its rows. */
export const FORM_PARAMETERS: WordList = { code: '_?(format|context|fields?|expand|embed|pretty|callback)' };

export const NEUTRAL_VALUES: WordList = { code: 'all, any, relevan\\w+' };
