import type { WordList } from './entries.js';

export const NO: WordList = { en: 'no, false' };

export const YES: WordList = { en: 'yes, true' };

export const PUBLICATION: WordList = { en: 'publi, posted' };

export const LINK_NAMES: WordList = { en: 'url, link, href' };

export const OWN_PAGES: WordList = { en: '\\b(own|detail|details) page\\b' };

/** What follows one of these only says more of a field. */
export const PHRASE_ENDINGS: WordList = { en: 'that, which, named, shown, on the' };

/** A header may leave these out: "Ticket" for the ticket's number. */
export const IMPLIED_WORDS: WordList = { en: 'number, year' };

export const PLAIN_ENDINGS: WordList = { en: 'name, value' };

export const TIME_FILLERS: WordList = { en: 'last, at, on, of' };

export const STATES: WordList = { en: 'open, closed, merged, draft, active, inactive, pending, resolved, cancell?ed' };

export const ISO_DATES: WordList = { en: 'ISO(?: ?8601)?, YYYY-MM-DD' };

export const OMISSIONS: WordList = { en: 'without, excluding, except' };

export const FORM_INSTRUCTIONS: WordList = {
  en: `only, first, last, rounded, converted, translated, shortened, truncated, formatted, split,
    in (?:the )?\\w+ (?:form|format)`,
};

/** A field that is named so is a code, even if it has only digits. */
export const ID_NAMES: WordList = { en: 'id, code, ref, reference, zip, phone, isbn, sku, serial, version' };

export const NO_CHOICE: WordList = { en: '^\\W*(all|any|choose|select|pick|none|please)\\b, ^\\W*$' };

/** Under such a header, all of a cell's lines are the value. */
export const LONG_TEXT_HEADERS: WordList = {
  en: 'address, location, description, details?, notes?, remarks?, comment, text, date, time',
};

export const NUMBER_HEADERS: WordList = { en: '#, no\\., nr\\.?' };

export const AUTHORING_VERBS: WordList = {
  en: `posted, published, created, added, opened, started, submitted, reported, asked, authored, uploaded, filed`,
};

export const LATEST: WordList = { en: 'last, latest' };

/** Before "by", a word that ends so names someone other than the author. */
export const OTHER_DEEDS: WordList = { en: 'ed, sold, reply' };

/** Such a heading is the same on each record's page. */
export const PAGE_HEADINGS: WordList = {
  en: '^(change|edit|view|viewing) \\p{L}+( details)?$, ^(\\p{L}+ ){0,2}details$',
};

export const NEUTRAL_WORDS: WordList = {
  en: 'name, text, value, label, date, at, on, by, to, of, the, is, link, col, column, field, cell, str',
};

export const FORM_WORDS: WordList = { en: 'name, number, title, text, label, page' };

export const DATE_NAMES: WordList = { en: 'date, time, when, timestamp' };

export const MENTIONED_THINGS: WordList = {
  en: 'author, owner, project, category, customer, company, team, group, tag, parent, first, last',
};

export const COUNT_NAMES: WordList = { en: 'count, num' };

export const HEADING_NAMES: WordList = { en: 'title, name, subject, heading, headline' };

/** Words that sites and people use for the same thing. One is weaker evidence than the word itself. */
export const SYNONYMS: WordList[] = [
  { en: 'title, name, subject, heading, headline' },
  { en: 'author, byline, poster, creator, user, reporter, writer' },
  // Who edited a page is its user too, but a book's editor is not its author.
  { en: 'editor, user' },
  { en: 'description, summary, excerpt, body, abstract' },
  { en: 'text, body, content' },
  { en: 'sender, from' },
  { en: 'price, cost' },
  { en: 'number, index, id' },
  { en: 'state, status' },
  { en: 'quantity, qty' },
  { en: 'url, link, address, href' },
  { en: 'phone, telephone, tel' },
  { en: 'email, mail' },
  { en: 'assignee, assigned' },
  { en: 'license, licence' },
  { en: 'colour, color' },
];

/** The spellings of each unit. */
export const UNITS: Record<string, WordList> = {
  eur: { en: '€, eur, euro, euros' },
  gbp: { en: '£, gbp, pound, pounds' },
  usd: { en: '$, usd, dollar, dollars' },
  jpy: { en: '¥, jpy, yen' },
  cent: { en: 'cent, cents, pence' },
  kg: { en: 'kg, kilo, kilos, kilogram, kilograms' },
  g: { en: 'g, gram, grams' },
  t: { en: 'tonne, tonnes, ton, tons' },
  lb: { en: 'lb, lbs' },
  km: { en: 'km, kilometre, kilometres, kilometer, kilometers' },
  m: { en: 'm, metre, metres, meter, meters' },
  cm: { en: 'cm, centimetre, centimetres' },
  mm: { en: 'mm, millimetre, millimetres' },
  mile: { en: 'mi, mile, miles' },
  ft: { en: 'ft, foot, feet' },
  ms: { en: 'ms, millisecond, milliseconds' },
  s: { en: 's, sec, secs, second, seconds' },
  min: { en: 'min, mins, minute, minutes' },
  h: { en: 'h, hr, hrs, hour, hours' },
  day: { en: 'day, days' },
  byte: { en: 'byte, bytes' },
  kb: { en: 'kb, kib, kilobyte, kilobytes' },
  mb: { en: 'mb, mib, megabyte, megabytes' },
  gb: { en: 'gb, gib, gigabyte, gigabytes' },
  litre: { en: 'l, litre, litres, liter, liters' },
  ml: { en: 'ml' },
};

/** What a date may be the date of. */
export const EVENTS: WordList[] = [
  { en: 'created, creation, added, opened, posted, published, publication' },
  { en: 'updated, update, modified, modification, changed, edited' },
  { en: 'closed, resolved' },
  { en: 'due, deadline' },
];
