import { selectAll, textOf, queryOf } from '#recipes';
import { lineage, parentOf } from '../../page/dom.js';
import { actingAddresses, type Link } from '../../page/row-links.js';
import { ROW_TAGS } from '../../page/tables.js';
import { groupedBy, unique } from '../../values/text.js';
import { isSamePath, spelling } from '../addresses.js';
import { contentWords, shareIn, type Clues } from '../clues.js';
import type { Move } from '../types.js';

const FEWEST_ROWS = 3;
/** Kept for a whole search, since a last page or a single hit has too few rows to tell. */
const repeatedKinds = new WeakMap<Clues, Set<string>>();

export function kindOfLink({ element, label }: Link): string {
  return `${label} ${parentOf(element)?.attribs.class}`;
}

function isSpokenFor({ label }: Link, clues: Clues): boolean {
  return shareIn(contentWords(label), clues.words) > 0 || clues.data.includes(label);
}

/** Links that every row has under one caption. They may act on the row, in words that are not known. */
export function rowActionsAmong(links: Link[], clues: Clues): Set<string> {
  const known = repeatedKinds.get(clues) ?? new Set<string>();
  repeatedKinds.set(clues, known);
  for (const alike of groupedBy(links, kindOfLink))
    if (unique(alike, ({ url }) => url.href).length >= FEWEST_ROWS) known.add(kindOfLink(alike[0]!));
  return actingAddresses(links, (link) => known.has(kindOfLink(link)) && !isSpokenFor(link, clues));
}

/** The words by which each row links to its own page, as "commit" does. They say what a row is, and narrow nothing. */
export function wordsOfEveryRow(links: Link[], rows: number): string[] {
  // A pager or a heading may be counted among the rows.
  const isInEveryRow = (alike: Link[]): boolean =>
    unique(alike, ({ url }) => url.href).length >= Math.max(FEWEST_ROWS, rows - 1);
  return groupedBy(links, kindOfLink)
    .filter(isInEveryRow)
    .flatMap(([link]) => contentWords(link!.label));
}

/** Links that hand this list's input, and nothing new, to another address, as "Delete all" does in any language. */
export function listActionsAmong(links: Link[], here: URL, clues: Clues): Set<string> {
  const sent = [...queryOf(here).values()];
  const isAboutList = ({ url }: Link): boolean => {
    const values = [...queryOf(url).values()];
    const hasInput = clues.inputs.some(({ example }) => values.includes(example));
    return hasInput && !isSamePath(url, here) && values.every((value) => sent.includes(value));
  };
  return actingAddresses(links, (link) => isAboutList(link) && !isSpokenFor(link, clues));
}

/** The move with its request held back until someone says that it only reads. */
export function onlyWithLeave(move: Move, { url }: Link): Move {
  const readsList: NonNullable<Move['permit']>['readsList'] = (request) => request.url !== url.href.split('#')[0];
  return { ...move, address: undefined, otherwise: undefined, permit: { readsList }, mayBeAsked: true };
}

/** The input that the link's row shows, where the link knows that row by something else. */
export function inputInRowOf({ element, url }: Link, clues: Clues): Clues['inputs'][0] | undefined {
  const row = lineage(element)
    .slice(1, 6)
    .find(({ name }) => ROW_TAGS.has(name));
  const text = row ? textOf(row) : '';
  const isCell = (example: string): boolean =>
    text.includes(example) && selectAll('*', row!).some((cell) => textOf(cell) === example);
  return clues.inputs.find(({ example }) => isCell(example) && !spelling(url.origin + url.pathname, example));
}
