import { type AnyNode, type Element, isTag, isText } from 'domhandler';
import { textContent } from 'domutils';
import { collapse, type Page, selectAll, textOf } from '#recipes';
import { anyOf, withWord } from '../../lexicon/match.js';
import {
  DECORATION_CLASSES,
  ERROR_CLASSES,
  HIDING_CLASSES,
  NOTICE_CLASSES,
  OPEN_CLASSES,
  SUCCESS_CLASSES,
  WARNING_CLASSES,
} from '../../lexicon/outcomes.js';
import { spelled } from '../../net/safety.js';
import { lineage } from '../../page/dom.js';
import type { Pair } from '../parts.js';
import { controlsOf, hasType, untouchedFields } from '../request.js';
import { essence, marksOf, toneOf } from './tone.js';
import type { Attempt } from './types.js';

export interface Notice {
  /** `doubt` is a warning, or a message whose look and words disagree. */
  kind: 'error' | 'success' | 'doubt';
  text: string;
}

/** What a page says about a write. */
export interface View {
  page: Page;
  notices: Notice[];
  /** The title and main headings. */
  headings: string;
  /** How often each of the input's values is shown, outside form controls and messages. */
  counts: number[];
  /** The lines of text that show one. */
  mentions: string[];
  hasForm: boolean;
  /** For each of the write's fields that a visitor can set: whether the form has just what was sent in it. */
  held: Map<string, boolean>;
  /** Those fields are all empty. */
  isBlank: boolean;
  /** Whether each of the input's values is anywhere on the page, in a control too. */
  present: boolean[];
  asksForPassword: boolean;
}

const UNREAD = new Set(['head', 'script', 'style', 'template', 'noscript', 'svg', 'textarea', 'select', 'button']);
const NO_NOTICE = new Set(['html', 'body', 'main', 'form', 'a', 'input', 'table', 'tr', 'nav', 'code', 'pre']);
const HIDING_CLASS = new RegExp(`(^|\\s)(\\w+-)?(${anyOf(HIDING_CLASSES)})(\\s|$)`);
const MAX_NOTICE_LENGTH = 600;
const MAX_MENTIONS = 20;

function isClosedModal(classes: string): boolean {
  return /(^|\s)modal(\s|$)/.test(classes) && !new RegExp(`(^|[\\s-])(${anyOf(OPEN_CLASSES)})(\\s|$)`).test(classes);
}

export function isUnread({ name, attribs }: Element): boolean {
  if (UNREAD.has(name) || attribs.hidden !== undefined || (name === 'dialog' && attribs.open === undefined))
    return true;
  if (isClosedModal(attribs.class ?? '')) return true;
  return /display\s*:\s*none/i.test(attribs.style ?? '') || HIDING_CLASS.test(attribs.class ?? '');
}

function kindOf(look: string, text: string, values: string[]): Notice['kind'] | undefined {
  const tone = toneOf(text, values);
  if (tone === 'none' && /(^| )text danger( |$)/.test(look)) return 'doubt';
  if (withWord(ERROR_CLASSES).test(look)) return tone === 'good' || tone === 'mixed' ? 'doubt' : 'error';
  if (withWord(WARNING_CLASSES).test(look)) return tone === 'bad' ? 'error' : 'doubt';
  if (withWord(SUCCESS_CLASSES).test(look) && withWord(NOTICE_CLASSES).test(look))
    return tone === 'bad' ? 'doubt' : 'success';
  return ({ good: 'success', bad: 'error', mixed: 'doubt', none: undefined } as const)[tone];
}

function noticeAt(element: Element, values: string[]): Notice | undefined {
  const { class: classes = '', id = '', role = '' } = element.attribs;
  const look = spelled(`${classes} ${id} ${role === 'alert' || role === 'status' ? 'alert' : ''}`);
  const isMarked = [
    withWord(ERROR_CLASSES),
    withWord(SUCCESS_CLASSES),
    withWord(WARNING_CLASSES),
    withWord(NOTICE_CLASSES),
  ].some((pattern) => pattern.test(look));
  if (!isMarked || NO_NOTICE.has(element.name) || withWord(DECORATION_CLASSES).test(look)) return undefined;
  const text = textOf(element);
  if (!/\p{L}/u.test(text) || text.length > MAX_NOTICE_LENGTH) return undefined;
  const kind = kindOf(look, text, values);
  return kind && { kind, text };
}

/** Gathers the innermost notices below the nodes, and the text outside them. */
function scan(nodes: AnyNode[], values: string[], found: { notices: Notice[]; texts: string[] }): void {
  for (const node of nodes) {
    if (isText(node)) found.texts.push(node.data);
    if (!isTag(node) || isUnread(node)) continue;
    const [notices, texts] = [found.notices.length, found.texts.length];
    scan(node.children, values, found);
    const hasOwnText = found.texts.slice(texts).some((text) => text.trim() !== '');
    const notice = hasOwnText && found.notices.length === notices ? noticeAt(node, values) : undefined;
    if (!notice) continue;
    found.notices.push(notice);
    found.texts.length = texts;
  }
}

function heldBy(form: Element, page: Page, { fields, sent }: Attempt): View['held'] {
  const own = untouchedFields(form, page);
  const valuesOf = (pairs: Pair[], name: string): string =>
    JSON.stringify(pairs.flatMap(([each, value]) => (each === name ? collapse(value) : [])));
  const settable = controlsOf(form, page).filter(
    (each) => each.name !== 'button' && !hasType(each, 'hidden', 'submit'),
  );
  const names = fields.filter((name) => settable.some(({ attribs }) => attribs.name === name));
  return new Map(names.map((name) => [name, valuesOf(own, name) === valuesOf(sent, name)]));
}

export function viewOf(page: Page, attempt: Attempt): View {
  const { fields, values } = attempt;
  const found = { notices: [] as Notice[], texts: [] as string[] };
  scan(page.html.children, values, found);
  const marks = marksOf(values);
  const shown = essence(found.texts.join(''));
  const hasMark = (text: string): boolean => marks.some((mark) => essence(text).includes(mark));
  const forms = selectAll('form', page.html).filter((form) => {
    const names = selectAll('[name]', form).map(({ attribs }) => attribs.name);
    return fields.length > 0 && fields.every((name) => names.includes(name)) && !lineage(form).some(isUnread);
  });
  const controls = selectAll('input, option, textarea', page.html);
  const offered = essence(controls.map((each) => `${each.attribs.value ?? ''}${textContent(each)}`).join(''));
  return {
    page,
    notices: found.notices,
    headings: collapse(selectAll('title, h1', page.html).map(textOf).join(' ')),
    counts: marks.map((mark) => shown.split(mark).length - 1),
    mentions: found.texts.filter(hasMark).slice(0, MAX_MENTIONS).map(collapse),
    hasForm: forms.length > 0,
    // Of a form for each record, none is known to be the write's.
    held: forms.length === 1 ? heldBy(forms[0]!, page, attempt) : new Map<string, boolean>(),
    isBlank: forms
      .slice(0, 1)
      .every((form) => untouchedFields(form, page).every(([name, value]) => !fields.includes(name) || !value.trim())),
    present: marks.map((mark) => shown.includes(mark) || offered.includes(mark)),
    asksForPassword: selectAll('input[type="password" i]', page.html).length > 0,
  };
}
