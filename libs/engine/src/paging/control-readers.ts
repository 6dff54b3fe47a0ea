import type { Element } from 'domhandler';
import { escapePattern, formOf, onwardControls, selectAll, ToolError } from '#recipes';
import type { Numbering, Paging, Reader, ViewPaging } from '#recipes';
import { mayBeSizeName } from '../lexicon/parameters.js';
import { lineage, parentOf } from '../page/dom.js';
import { attributeIs, isStableName, tagOf } from '../page/selectors.js';
import { namesOf, nextMarkOf } from '../runtime/onward/controls.js';
import { isCount, type Change } from '../runtime/onward/positions.js';
import { classesOf } from '../values/kinds.js';
import type { Turn } from './turns.js';

/** How a turn's control is found on every page of every list. */
export interface Finder {
  reader: Reader;
  numbered?: Numbering;
}

function numberingOf({ place, name, value, before }: Change): Numbering {
  const number = Number(value);
  // An offset that counts from 1 is one more than a round number.
  const first = number === 2 || (number > 2 && number % 5 === 1) ? 1 : 0;
  const start = before !== undefined && isCount(before) ? Number(before) : first;
  const where = place === 'caption' ? {} : place === 'path' ? { path: name } : { parameter: name };
  return { ...where, start, ...(number - start > 1 && { isOffset: true }) };
}

function ownName(element: Element): string | undefined {
  const { id } = element.attribs;
  if (id && isStableName(id)) return `#${id}`;
  const name = classesOf(element).find(isStableName);
  return name && `${tagOf(element)}.${name}`;
}

/** The controls of the turn's make, whichever page they lead to. */
function kinOf({ element, kind, attribute }: Turn, position: Change | undefined): string {
  const tag = tagOf(element);
  const isInQuery = position?.place === 'query' && /^[\w-]+$/.test(position.name);
  if (attribute) return tag + (isInQuery ? attributeIs(attribute, `${position.name}=`, '*=') : `[${attribute}]`);
  if (kind !== 'form' || position?.place !== 'form') return tag;
  const field = attributeIs('name', position.name);
  return position.name === element.attribs.name ? tag + field : `form:has(${field}) ${tag}:not([type=hidden])`;
}

/** By the number of the page that it leads to, which tells it from its neighbours on every page. */
function byNumber(turn: Turn): Finder[] {
  const { element, attribute, kind, caption } = turn;
  // A 1 may be a switch that the link sets besides, and a first offset is the page's size too.
  const doubtAbout = ({ name, value }: Change): number => (value === '1' ? 2 : Number(mayBeSizeName(name)));
  const counts = turn.positions
    .filter(({ place, value }) => isCount(value) && place !== 'caption')
    .sort((a, b) => doubtAbout(a) - doubtAbout(b));
  const inRequest = counts.map((position) => ({
    reader: { css: kinOf(turn, position), ...(attribute && { attribute }) },
    numbered: numberingOf(position),
  }));
  const pager = lineage(element).slice(1, 5).map(ownName).find(Boolean);
  const css = `${pager ?? tagOf(parentOf(element) ?? element)} ${kind === 'link' ? 'a[href]' : tagOf(element)}`;
  return [...inRequest, ...(caption === '2' ? [{ reader: { css }, numbered: { start: 1 } }] : [])];
}

function iconsOf(element: Element): string[] {
  return selectAll('*', element).flatMap((inner) => {
    const marks = ['d', 'points', 'src', 'href', 'class'].flatMap((name) => {
      const value = inner.attribs[name];
      return value && value.length < 300 ? attributeIs(name, value) : [];
    });
    return marks.map((mark) => `:has(${mark})`);
  });
}

/** By what it says or shows, as learned from the page. */
function byLook(turn: Turn): Finder[] {
  const { element, attribute, caption, positions } = turn;
  if (/^\d+$/.test(caption)) return [];
  const kin = kinOf(turn, turn.isPlain ? undefined : positions[0]);
  const parent = parentOf(element);
  const [own, around] = [element, parent].map((each) => each && nextMarkOf(each));
  const marked = [
    ...(own ? ['rel', 'class'].map((name) => kin + attributeIs(name, own, '~=')) : []),
    ...(around ? [`${attributeIs('class', around, '~=')} > ${kin}`] : []),
  ];
  const named = (turn.kind === 'address' ? [] : namesOf(element)).map((name) => ({
    css: kin,
    named: `^${escapePattern(name).replace(/\d+/g, '\\d+')}$`,
  }));
  const name = ownName(element);
  const drawn = [...iconsOf(element).map((icon) => kin + icon), ...(name ? [name] : []), kin];
  const readers = [...marked.map((css) => ({ css })), ...named, ...drawn.map((css) => ({ css }))];
  return readers.map((reader) => ({ reader: { ...reader, ...(attribute && { attribute }) } }));
}

function finds({ reader, numbered }: Finder, { page, element, attribute = 'href' }: Turn): boolean {
  try {
    const found = onwardControls(reader, page, numbered).map(({ control }) => control);
    const isSame = (other: Element): boolean =>
      other === element ||
      (other.attribs[attribute] === element.attribs[attribute] && namesOf(other)[0] === namesOf(element)[0]);
    if (!numbered) return found.length > 0 && found.every(isSame);
    return found.includes(element) && found[0]!.attribs[attribute] === element.attribs[attribute];
  } catch (error) {
    if (error instanceof ToolError) return false;
    throw error;
  }
}

/** The ways to find the control again by each number that it sends, and the best by its look. */
export function findersOf(turn: Turn): Finder[] {
  const [first, ...others] = byNumber(turn).filter((each) => finds(each, turn));
  const rivals = others.filter(({ numbered }) => numbered?.isOffset);
  return [first ?? [], rivals, byLook(turn).find((each) => finds(each, turn)) ?? []].flat();
}

export function viewPaging({ reader, numbered }: Finder): ViewPaging {
  return { next: reader, ...(numbered && { numbered }) };
}

/** How to use the control without a browser, if that can be done. */
export function plainPaging({ reader, numbered }: Finder, { kind, element, page }: Turn): Paging | undefined {
  const counting = numbered && { numbered };
  if (kind === 'form') return { submit: reader, ...counting };
  if (kind !== 'script') return { next: { attribute: 'href', ...reader }, ...counting };
  if (!element.attribs.href?.includes('__doPostBack') || !formOf(element, page.html)) return undefined;
  // ASP.NET's links put their two arguments into hidden fields, and send the form.
  const argument = (pattern: string): Reader => ({ attribute: 'href', transforms: [{ op: 'pattern', pattern }] });
  const set = { __EVENTTARGET: argument("\\('([^']*)'"), __EVENTARGUMENT: argument(",\\s*'([^']*)'") };
  return { submit: reader, set, ...counting };
}
