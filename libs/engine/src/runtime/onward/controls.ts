import type { AnyNode, Element } from 'domhandler';
import { collapse, formFields, formOf, isDisabled, isElement, parentOf, queryOf, textOf, type Page } from '#recipes';
import { LOOK_ATTRIBUTE } from '../../browser/document/rendered-markup.js';
import { anyOf, exactly } from '../../lexicon/match.js';
import { FORWARD_SIGNS, MORE_CAPTIONS, NEXT_CAPTIONS, NEXT_MARKS } from '../../lexicon/paging.js';
import { changesOfPairs, changesOfPath, isCount, isToken, type Change } from './positions.js';

/** Something outside a list's rows that a visitor or the page's script could use. */
export interface Control {
  element: Element;
  /** `address` is one that the page keeps in an attribute for its script. */
  kind: 'link' | 'address' | 'form' | 'script';
  attribute?: string;
  caption: string;
  /** What it asks for, where the markup tells. */
  request?: { method: string; url: URL; fields: [string, string][] };
  /** It asks for the page's own path, but for a number at the end. */
  keepsPath: boolean;
  changes: Change[];
  /** How many elements lie between the last row and it. Undefined above that row, and 0 where no rows are known. */
  distance?: number;
  /** How many lie between it and the nearest row above, which may end a section of the list. */
  gap?: number;
}

/** A pager this many elements below the rows still belongs to them. */
export const NEAR = 40;
/** A button of which nothing else is known must follow them more closely. */
export const ADJOINING = 15;
const SKIPPED = new Set(['script', 'style', 'template', 'svg', 'select', 'dialog']);
const SAYS_NEXT = new RegExp(`^[^\\p{L}\\p{N}]*${anyOf(NEXT_CAPTIONS, MORE_CAPTIONS)}[^\\p{L}\\p{N}]*$`, 'iu');
const POINTS_FORWARD = exactly(FORWARD_SIGNS);
const NEXT_MARK = exactly(NEXT_MARKS);

export function namesOf(element: Element): string[] {
  const { title, value, 'aria-label': label } = element.attribs;
  const shown = element.name === 'input' ? value : textOf(element);
  return [shown, label, title].map((name) => (name ? collapse(name) : '')).filter(Boolean);
}

function nextMarkIn(names: string | undefined): string | undefined {
  return names
    ? collapse(names)
        .split(' ')
        .find((name) => NEXT_MARK.test(name))
    : undefined;
}

/** The class or relation by which the element or its parent is called the next. */
export function nextMarkOf({ attribs }: Element): string | undefined {
  return nextMarkIn(attribs.rel) ?? nextMarkIn(attribs.class);
}

/** A hint from the lexicon. It orders tries, and its absence shows nothing. */
export function soundsLikeNext({ element }: Control): boolean {
  if (namesOf(element).some((name) => SAYS_NEXT.test(name) || POINTS_FORWARD.test(name))) return true;
  const parent = parentOf(element);
  return Boolean(nextMarkOf(element) ?? (parent && nextMarkOf(parent)));
}

/** The 2 in a row of page numbers. */
export function followsFirstNumber({ element, caption }: Control): boolean {
  if (caption !== '2') return false;
  const before = (node: AnyNode | null): AnyNode | null =>
    node && (/[\p{L}\d]/u.test(textOf([node])) ? node : before(node.prev));
  const first = before(element.prev) ?? before(element.parent?.prev ?? null);
  return first !== null && /(^|\D)1\D{0,12}$/.test(textOf([first]));
}

type Use = Pick<Control, 'kind' | 'attribute' | 'request'>;

function addressUse(kind: Use['kind'], attribute: string, address: string, page: Page): Use[] {
  const url = page.tryToResolve(address);
  return url ? [{ kind, attribute, request: { method: 'GET', url, fields: [] } }] : [];
}

function formUse(button: Element, page: Page): Use[] {
  const form = formOf(button, page.html);
  const action = (button.attribs.formaction ?? form?.attribs.action)?.trim() || page.url;
  if (!form || !URL.canParse(action, page.url)) return [{ kind: 'script' }];
  const method = (button.attribs.formmethod ?? form.attribs.method)?.toUpperCase() === 'POST' ? 'POST' : 'GET';
  const url = page.resolve(action);
  if (method === 'GET') url.search = '';
  return [{ kind: 'form', request: { method, url, fields: formFields(form, button, page.html) } }];
}

function usesOf(element: Element, page: Page): Use[] {
  const { name, attribs } = element;
  const href = attribs.href?.trim() ?? '';
  const isLink = name === 'a' || (name === 'link' && nextMarkOf(element) !== undefined);
  if (isLink && /^(?!#(?![/!])|javascript:)./i.test(href)) return addressUse('link', 'href', href, page);
  const kept: Use[] = [];
  for (const attribute in attribs) {
    const mayBeKept = attribute.startsWith('data-') || attribute === 'hx-get';
    if (mayBeKept && /^(https?:\/\/|[/?])\S*$/.test(attribs[attribute]!))
      kept.push(...addressUse('address', attribute, attribs[attribute]!, page));
  }
  const type = attribs.type?.toLowerCase() ?? (name === 'button' ? 'submit' : '');
  const isButton = name === 'button' || (name === 'input' && /^(submit|image|button)$/.test(type));
  if (isButton && /^(submit|image)$/.test(type)) return [...kept, ...formUse(element, page)];
  const isScripted = isButton || name === 'a' || attribs.role === 'button' || 'onclick' in attribs;
  return isScripted && type !== 'reset' ? [...kept, { kind: 'script' }] : kept;
}

function controlOf(element: Element, { kind, attribute, request }: Use, here: URL): Control {
  const caption = namesOf(element)[0] ?? '';
  if (!request) {
    const changes: Change[] = /^\d+$/.test(caption) ? [{ place: 'caption', name: '', value: caption }] : [];
    return { element, kind, caption, keepsPath: true, changes };
  }
  const inPath = changesOfPath(here, request.url);
  let changes = inPath ?? [];
  if (request.url.search !== '') changes = changes.concat(changesOfPairs('query', queryOf(here), queryOf(request.url)));
  if (request.fields.length > 0) changes = changes.concat(changesOfPairs('form', queryOf(here), request.fields));
  return { element, kind, attribute, request, caption, keepsPath: inPath !== undefined, changes };
}

/** The enabled controls of a page that stay on its site and lie in none of `rows`, in document order. */
export function controlsAround(page: Page, rows: Element[]): Control[] {
  const here = new URL(page.url);
  const { origin } = here;
  const inRows = new Set(rows);
  const controls: Control[] = [];
  let distance = rows.length === 0 ? 0 : undefined;
  let gap: number | undefined;
  const waiting = page.html.children.filter(isElement).reverse();
  for (let element = waiting.pop(); element; element = waiting.pop()) {
    if (inRows.delete(element)) {
      distance = element === rows.at(-1) || inRows.size === 0 ? 0 : undefined;
      gap = 0;
      continue;
    }
    const { attribs } = element;
    if (SKIPPED.has(element.name) || 'hidden' in attribs || attribs[LOOK_ATTRIBUTE] === 'unseen') continue;
    if (distance !== undefined && rows.length > 0) distance++;
    if (gap !== undefined) gap++;
    for (const use of usesOf(element, page)) {
      const isElsewhere = use.request && use.request.url.origin !== origin;
      if (!isElsewhere && !isDisabled(element))
        controls.push(Object.assign(controlOf(element, use, here), { distance, gap }));
    }
    for (let child = element.lastChild; child; child = child.prev) if (isElement(child)) waiting.push(child);
  }
  return controls;
}

/** It leads to another page: by its path, or by replacing a word in the query, as `view=summary` with `view=tags`. */
export function leavesView({ keepsPath, changes }: Control): boolean {
  return !keepsPath || changes.some(({ before, value }) => before !== undefined && !isCount(value) && !isToken(value));
}

/** Filters and orders have names and stand above a list. A pager stands below it, or has no letters. */
export function standsLikePager({ caption, distance }: Control): boolean {
  return distance !== undefined || !/\p{L}/u.test(caption);
}
