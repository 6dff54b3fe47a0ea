import { isTag, type Element } from 'domhandler';
import {
  type ExpectStep,
  isObject,
  type Json,
  type MapStep,
  memoize,
  nextInHeader,
  type Page,
  type Place,
  placesOf,
  textOf,
  queryOf,
  selectAll,
  lineage,
} from '#recipes';
import type { SelectStep } from '#recipes';
import {
  COUNT_MEMBERS,
  LAST_MEMBERS,
  MORE_MEMBERS,
  NEXT_MEMBERS,
  PAGE_COUNT_MEMBERS,
  TOTAL_MEMBERS,
} from '../../lexicon/paging.js';
import { isCursorName, namedAs } from '../../lexicon/parameters.js';
import { soundsLikeWrite } from '../../net/safety.js';
import { dataOf } from '../json-of.js';
import {
  controlsAround,
  followsFirstNumber,
  ADJOINING,
  leavesView,
  soundsLikeNext,
  standsLikePager,
  type Control,
} from './controls.js';
import { isToken, mayBeNext } from './positions.js';
import { rangeStatementOn } from './range.js';
import { elementsOfRows } from './row-elements.js';
import { linkPastRows, stirredMember } from './unexercised.js';
import { isUsualKey } from './usual-keys.js';

export type Shape =
  Pick<MapStep, 'op' | 'path' | 'embedded'> | Pick<SelectStep, 'op' | 'rows' | 'run' | 'hidden' | 'lines'>;

/** Something by which a list may go on after a page. */
export interface Sign {
  /** Each names it from page to page. */
  keys: string[];
  about: string;
  /** `stated` is a count of more rows, `named` has a usual word for it, and `built` the make of a pager. Of a `vague` one only its being new tells. */
  kind: 'stated' | 'named' | 'built' | 'vague';
  /** It is part of a request for this very list. */
  isOfList?: boolean;
  /** It is a link to another page, of which only following it tells more. */
  leadsOut?: boolean;
  /** It follows one section of the rows, whose length the page's does not tell. */
  isBetweenRows?: boolean;
}

const LONGEST_KEY = 100;
/** A link in a row of its own, or in the block after the list. */
const NEXT_TO_ROW = 5;
/** More such links are headings or other rows, and differ with every input. */
const MOST_WAYS_OUT = 3;
/** A list is as long as a smaller number by chance. */
const SMALLEST_SIZE = 10;
const PATHS_KEPT = 500;
const says = {
  more: namedAs(MORE_MEMBERS),
  last: namedAs(LAST_MEMBERS),
  next: namedAs(NEXT_MEMBERS),
  pages: namedAs(PAGE_COUNT_MEMBERS),
  total: namedAs(TOTAL_MEMBERS, COUNT_MEMBERS),
};

/** What a member's name says. Each answer of a site has the same few. */
const senseOf = memoize(
  (path) => ({
    isMore: says.more(path),
    isLast: says.last(path),
    isNext: says.next(path.replace(/\.(href|url)$/, '')),
    isPages: says.pages(path),
    isTotal: says.total(path),
    isCursor: isCursorName(path),
  }),
  PATHS_KEPT,
);

/** The values that lie in no list, by their path. */
export function membersOf(json: Json | undefined, root = '$'): [path: string, value: Json][] {
  const members: [string, Json][] = [];
  const add = (path: string, value: Json | undefined): void => {
    if (isObject(value)) {
      for (const key of Object.keys(value)) if (key.length <= LONGEST_KEY) add(`${path}.${key}`, value[key]);
    } else if (value !== undefined && !Array.isArray(value)) members.push([path, value]);
  };
  add(root, json);
  return members;
}

export function mayTellOfMore(path: string): boolean {
  return [says.more, says.last, says.next, says.pages].some((isNamed) => isNamed(path));
}

/** The member says in a usual word that a page follows. */
export function saysMore(path: string, value: Json, isFirst = true): boolean {
  const { isMore, isLast, isNext, isPages } = senseOf(path);
  if (!isMore && !isLast && !isNext && !isPages) return false;
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  if (isMore && (text === 'true' || text === '1')) return true;
  if (isLast && text === 'false') return true;
  if (isNext) return !/^(false|null|0|)$/.test(text);
  return isFirst && isPages && Number(text) > 1;
}

function signsInData(json: Json, rows: number, isFirst: boolean): Sign[] {
  const signs: Sign[] = [];
  for (const [path, value] of membersOf(json)) {
    const sense = senseOf(path);
    const isPointer = typeof value === 'string' && (isToken(value) || /^(https?:\/\/|[/?])/.test(value));
    const isSeveral = typeof value === 'number' && Number.isInteger(value) && value > 1;
    const isNamed = saysMore(path, value, isFirst) || (isFirst && sense.isTotal && Number(value) > rows);
    const isCursor = typeof value === 'string' && value !== '' && sense.isCursor;
    if (!isNamed && !isCursor && !isPointer && !isSeveral && typeof value !== 'boolean') continue;
    const keys = [isNamed ? `named ${path}` : typeof value === 'boolean' ? `${path} ${value}` : path];
    signs.push({ keys, about: path, kind: isNamed ? 'named' : isCursor ? 'built' : 'vague' });
  }
  return signs;
}

/** A link to the next record bears its title. What is steady is its markup, and that it leads to a page beside this one. */
function keysOfNeighbour({ element, kind, request, keepsPath, changes }: Control, { url }: Page): string[] {
  if (kind !== 'link' || keepsPath || changes.length > 0) return [];
  const partsOf = ({ pathname }: URL): string[] => pathname.split('/').filter(Boolean);
  const [here, there] = [partsOf(new URL(url)), partsOf(request!.url)];
  const name = here.at(-1)?.replace(/\.\w+$/, '');
  // A further page of this one has its name in its address.
  if (!name || here.length !== there.length || there.some((part) => part.startsWith(name))) return [];
  const markup = lineage(element)
    .slice(0, 2)
    .map(({ name: tag, attribs }) => `${tag}.${attribs.class ?? ''}`)
    .join(' ');
  return [`neighbour ${markup}`.slice(0, LONGEST_KEY)];
}

function signsOfControl(control: Control, page: Page, rows: number, isFirst: boolean): Sign[] {
  const { element, kind, caption, changes, keepsPath, distance = Infinity } = control;
  const leadsHere = kind === 'link' && keepsPath && changes.length === 0;
  const isUsed = kind !== 'address' && element.name !== 'link' && !leadsHere;
  const isNamed = isUsed && (soundsLikeNext(control) || (isFirst && followsFirstNumber(control)));
  // As most are, in menus and footers.
  if (!isNamed && kind === 'link' && !keepsPath) return [];
  const about = `the control "${caption.slice(0, 40)}"`;
  const positions = keepsPath ? changes.filter((change) => mayBeNext(change, rows)) : [];
  // On a later page, numbers lead back as well.
  const onward = positions.filter(({ place, value, before }) =>
    place === 'caption' ? isFirst && value === '2' : isFirst || before !== undefined,
  );
  const byCaption = `${kind} ${caption.replace(/\d+/g, '0').slice(0, 40)}`;
  const byPlace = onward.map(({ place, name }) => `${place} ${name}`.slice(0, LONGEST_KEY));
  if (isNamed) return [{ keys: [`named ${byCaption}`, ...keysOfNeighbour(control, page)], about, kind: 'named' }];
  if (standsLikePager(control) && byPlace.length > 0)
    return byPlace.map((key) => ({ keys: [key], about, kind: 'built' }));
  if (distance > ADJOINING || soundsLikeWrite(caption)) return [];
  if (kind === 'link') return !leadsHere ? [{ keys: [byCaption], about, kind: 'vague', isOfList: true }] : [];
  const { id = '', class: classes = '' } = element.attribs;
  const byLook = id || classes ? [`${element.name}#${id}.${classes}`.slice(0, LONGEST_KEY)] : [];
  return [{ keys: [byCaption, ...byLook], about, kind: 'vague' }];
}

/** A link right after rows that takes a part of the page's address elsewhere may lead to the rest of them. */
function signsOfWayOut(
  { kind, caption, request, keepsPath, changes, gap = Infinity, distance }: Control,
  { url }: Page,
): Sign[] {
  if (kind !== 'link' || keepsPath || gap > NEXT_TO_ROW || soundsLikeWrite(caption)) return [];
  const [here, there] = [new URL(url), request!.url];
  const folder = here.pathname.replace(/\/?$/, '/');
  const asked = [...queryOf(here).values()].filter(({ length }) => length > 2);
  const isDeeper = folder !== '/' && there.pathname.startsWith(folder);
  const name = folder.split('/').at(-2)!;
  const isPageOfIt = name !== '' && there.pathname.split('/').includes(name) && changes.some((each) => mayBeNext(each));
  if (!isDeeper && !isPageOfIt && ![...queryOf(there).values()].some((value) => asked.includes(value))) return [];
  const keys = [`link ${caption}`, `to ${there.pathname.slice(isDeeper ? folder.length : 0)}`];
  // Without letters, the same caption may stand under every section of the page.
  const telling = keys
    .slice(/\p{L}/u.test(caption) ? 0 : 1)
    .map((key) => key.replace(/\d+/g, '0').slice(0, LONGEST_KEY));
  return [
    {
      keys: telling,
      about: `the link "${caption.slice(0, 40)}"`,
      kind: 'vague',
      leadsOut: true,
      isBetweenRows: distance === undefined,
    },
  ];
}

function isOneLink(nodes: Element[]): boolean {
  const [link, other] = selectAll('a[href]', nodes[0]!);
  return link !== undefined && other === undefined && textOf(link) === textOf(nodes);
}

/** A link to the rest of the rows may stand in a row of its own, which the list's selector takes for one of them. */
function signsOfLastRow(rows: Place[]): Sign[] {
  const [before, last] = rows.slice(-2);
  const widthOf = ({ nodes }: Place): number => nodes![0]!.children.filter(isTag).length;
  if (!last?.nodes || widthOf(last) >= widthOf(before!) || !isOneLink(last.nodes)) return [];
  const others = elementsOfRows(rows.slice(0, -1));
  const control = controlsAround(last.page, others).find(({ element }) => lineage(element).includes(last.nodes![0]!));
  if (control?.kind !== 'link' || !control.keepsPath || control.changes.length === 0) return [];
  const key = `last row ${control.caption.replace(/\d+/g, '0')}`.slice(0, LONGEST_KEY);
  const about = `the link "${control.caption.slice(0, 40)}"`;
  return [{ keys: [key], about, kind: 'vague', isOfList: true, leadsOut: leavesView(control) }];
}

/** A value of the page's own address that is the number of its rows may be the size at which it was cut. */
function signsInAddress({ requestedUrl }: Page, rows: number): Sign[] {
  if (rows < SMALLEST_SIZE || !requestedUrl.includes(`=${rows}`)) return [];
  const sizes = [...queryOf(new URL(requestedUrl))].filter(([, value]) => value === String(rows));
  return sizes.map(([name]) => ({
    keys: [`size ${name}`.slice(0, LONGEST_KEY)],
    about: `"${name}=${rows}" in its address`,
    kind: 'vague',
    isOfList: true,
  }));
}

/** A page of another kind has no rows of this shape. */
export function rowsOn(page: Page, shape: Shape): Place[] {
  try {
    return placesOf(shape, page);
  } catch {
    return [];
  }
}

/** All by which the list may go on after this page. */
export function signsOn(page: Page, shape: Shape, isFirst: boolean): Sign[] {
  const inHeader: Sign[] = nextInHeader(page.headers.link)
    ? [{ keys: ['link header'], about: 'its Link header', kind: 'named' }]
    : [];
  const rows = rowsOn(page, shape);
  const around = [...inHeader, ...signsInAddress(page, rows.length)];
  const json = page.isXml && shape.op === 'select' ? undefined : dataOf(page);
  if (json !== undefined) return [...around, ...signsInData(json, rows.length, isFirst)];
  const [shown, nodes] = [rows[0]?.page ?? page, elementsOfRows(rows)];
  const statement = isFirst ? rangeStatementOn(shown, nodes, rows.length) : undefined;
  const stated: Sign[] = statement
    ? [{ keys: ['range'], about: `the text "${textOf(statement)}"`, kind: 'stated' }]
    : [];
  const controls = controlsAround(shown, nodes);
  const waysOut = controls.flatMap((control) => signsOfWayOut(control, shown));
  return [
    ...around,
    ...stated,
    ...controls.flatMap((control) => signsOfControl(control, shown, rows.length, isFirst)),
    ...signsOfLastRow(rows),
    ...(waysOut.length > MOST_WAYS_OUT ? [] : waysOut),
  ];
}

/** What the build's whole lists had too, and which tells of a cut only on one that is at least as long. */
function signOfLongerList(page: Page, shape: Shape, usual: string[], longest: number): Sign | undefined {
  const rows = rowsOn(page, shape);
  if (rows.length < longest) return undefined;
  if (shape.op === 'map') {
    const path = stirredMember(membersOf(dataOf(page)), rows.length, usual);
    return path === undefined ? undefined : { keys: [], about: path, kind: 'vague' };
  }
  const caption = rows.length > longest ? linkPastRows(rows) : undefined;
  return caption === undefined ? undefined : { keys: [], about: `the link "${caption.slice(0, 40)}"`, kind: 'vague' };
}

/** A sign on a list's only page that the build did not meet on the lists that ended. */
export function newSignOn(page: Page, shape: Shape, { usual, longest }: ExpectStep): Sign | undefined {
  const signs = signsOn(page, shape, true);
  // A recipe without `usual` does not tell what its build saw.
  if (!usual) return signs.find(({ kind }) => kind === 'named');
  const unknown = signs.filter(({ keys }) => !keys.some((key) => isUsualKey(key, usual)));
  // A page that is shorter than one which ended its list is not cut off.
  const mayBeFull = (): boolean => longest !== undefined && rowsOn(page, shape).length >= longest;
  const telling = unknown.find(({ kind, isBetweenRows }) => kind !== 'vague' || isBetweenRows);
  const sign = telling ?? (unknown[0] && mayBeFull() ? unknown[0] : undefined);
  return sign ?? (longest === undefined ? undefined : signOfLongerList(page, shape, usual, longest));
}
