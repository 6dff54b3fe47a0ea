import type { WordList } from './entries.js';

export const MEANINGLESS_CLASSES: WordList = {
  code: `text, item, value, label, link, content, col\\d*, cell, row, muted, small, left, right, flex.*, ui, tw-.*`,
};

export const DETAIL_BUTTONS: WordList = { en: 'view, detail, more, open, show' };

/** A link that is called so leads to something that its row only mentions. */
export const MENTION_CLASSES: WordList = { code: 'category, tag, label, badge, author, user, username' };

export const NAME_KEYS: WordList = {
  code: 'name, title, label, login, username, value, text, rendered, display_?name',
};

export const ENVELOPE_KEYS: WordList = {
  code: 'data, result, record, item, node, attributes, fields, latest, current',
};

export const ASIDE_CLASSES: WordList = {
  code: 'nav, navbar, menu, breadcrumbs?, pagination, pager, facets?, toc, widget',
};

export const UNSEEN_CLASSES: WordList = {
  code: '(^|[\\s-])hidden(\\s|$), \\b(sr-only|d-none|screen-reader-text|visually-hidden|a11y)\\b',
};

export const ACTION_CLASSES: WordList = { code: 'actions, buttons, toolbar' };

export const ROW_OPENERS: WordList = { en: 'view, preview, details?, open, more, read more, continue reading\\b.*' };

export const NOTE_CLASSES: WordList = { code: 'badge, count, counter' };

export const CURRENT_CLASSES: WordList = { code: 'active, current, selected' };

export const LAYOUT_CLASSES: WordList = {
  code: `tw-, d-, [mp][trblxy]?-, text-, bg-, flex$, grid$, col(-\\w\\w)?(-\\d+)?$, row$, w-, h-, gap-, font-,
    float-, align-, justify-, ui$, clearfix$, container$`,
};

export const STATE_CLASSES: WordList = {
  code: `odd, even, first, last, active, selected, current, open, closed, show, hidden, focus, hover, success,
    danger, warning, red, green`,
};
