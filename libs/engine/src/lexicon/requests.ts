import type { WordList } from './entries.js';

export const LONG_POLLS: WordList = {
  code: 'poll, socket, comet, bayeux, signalr, subscri, listen, stream, channel, \\b(wait|watch|live|push|hub)\\b',
};

export const TELEMETRY_NAMES: WordList = {
  code: `beacon, track(ing)?, analytics, telemetry, collect, heartbeat, ping, rum, log, seen, viewed, visit, hit,
    pageview`,
};

export const READ_NAMES: WordList = {
  code: 'search, query, find, filter, lookup, list, get, fetch, load, suggest(ions?)?, autocomplete, results?',
};

export const SEARCH_KEYS: WordList = {
  code: 'q, s, query, search, term, keywords?, filter, prefix, search ?(term|text|query)',
};

export const TOKEN_SOURCES: WordList = { code: 'csrf, xsrf, token, nonce' };

export const SIDE_REQUESTS: WordList = {
  code: 'auto ?save, draft, lock, unlock, heartbeat, keep ?alive, preview, validate, validation, check',
};

/** A name that begins so is no read, whatever follows. */
export const CREATING_PREFIXES: WordList = { code: 'add, save, create, update' };

export const CHANGING_WORDS: WordList = { code: 'delete, remove, clear, save, update, create' };
