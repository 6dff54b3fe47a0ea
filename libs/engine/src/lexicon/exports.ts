import type { WordList } from './entries.js';

/** In an address or a label. They only choose what is fetched; what comes back decides. */
export const EXPORT_NAMES: WordList = {
  code: 'csv, tsv, xlsx?, xml, rss2?, atom, feeds?, export\\p{L}*',
  en: 'excel, spreadsheet, download',
};

/** The task wants a feed's entries, however many more the site has. */
export const ASKS_FOR_FEED: WordList = {
  en: '(rss|atom)[ -]feeds?, (from|in|of|via) (its|their|the \\S+s) feed, (from|via) (its |their |the )?(rss|atom)',
};

export const ASKS_FOR_EXPORT: WordList = {
  en: '(csv|tsv|xlsx|excel|xml|spreadsheet)[ -](export|file|download|feed), (from|via) (its |their |the )?(export|csv|xlsx|spreadsheet|workbook)',
};

export const MENTIONS_FEED: WordList = { en: 'feeds?, rss, atom' };
