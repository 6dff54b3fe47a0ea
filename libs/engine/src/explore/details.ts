import type { Element } from 'domhandler';
import { selectAll, type Page } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { DETAIL_BUTTONS } from '../lexicon/markup.js';
import { containing } from '../lexicon/match.js';
import { namesRow } from '../page/row-links.js';
import { findSpots } from '../solve/html/spots.js';
import { locate } from '../solve/locate.js';
import type { Task } from '../spec/task.js';
import { isBlank, unique } from '../values/text.js';
import type { Clues } from './clues.js';
import { holdersOf, isSafeToClick } from './moves/clicks.js';
import { safeLinks } from './moves/links.js';
import { rowActionsAmong } from './moves/row-links.js';
import { captionOf } from '../page/screen.js';
import type { Move, Stop } from './types.js';

const LINKS_TRIED = 4;

/** A row of the sample whose list lacks some of its fields, and the ways to its own page. */
export interface Gap {
  moves: Move[];
  isFilledBy(page: Page): boolean;
}

export function gapOf({ finding: { layout }, screen }: Stop, clues: Clues): Gap | undefined {
  const rows = (layout?.sightings ?? []).flatMap(({ row, place: { nodes } }) => {
    if (!nodes) return [];
    const lacking = Object.keys(row).filter(
      (field) => !isBlank(row[field]) && findSpots(nodes, row[field]!, screen.page).length === 0,
    );
    return { row, nodes, lacking };
  });
  const [worst] = rows.sort((a, b) => b.lacking.length - a.lacking.length);
  if (!worst?.lacking.length) return undefined;
  const { row, nodes, lacking } = worst;
  const sample = [Object.fromEntries(lacking.map((field) => [field, row[field]!]))];
  const task: Task = { ...clues.task, fields: lacking, sample };

  const click = (element: Element, address?: string): Move => ({
    key: address ?? '',
    about: `the row's own page behind "${captionOf(element).slice(0, 40)}"`,
    gestures: [{ op: 'click', element }],
    promise: 0,
    marks: [],
    address,
  });
  const actions = rowActionsAmong(safeLinks({ screen, clues }), clues);
  const links = unique(
    nodes.flatMap((node) => safeLinks({ screen, clues }, node)).filter(({ url }) => !actions.has(url.href)),
    ({ url }) => url.href,
  ).sort((a, b) => Number(namesRow(b.element, row)) - Number(namesRow(a.element, row)));
  const inside = nodes.flatMap((node) => [node, ...selectAll('*', node)]);
  const buttons = inside
    .filter(({ name }) => name === 'button')
    .filter((each) => containing(DETAIL_BUTTONS).test(captionOf(each)));
  const scripted = [...buttons, ...clues.sampleTexts.flatMap((text) => holdersOf(text, inside))]
    .filter((element) => screen.isVisible(element) && isSafeToClick(element, screen, clues.data))
    .sort((a, b) => Number(screen.looksClickable(b)) - Number(screen.looksClickable(a)));
  return {
    moves: [
      ...links.slice(0, LINKS_TRIED).map(({ element, url }) => click(element, url.href)),
      ...scripted.slice(0, 1).map((each) => click(each)),
    ],
    isFilledBy: (page) => locate(page, task, 'record').some(({ fields }) => fields.length === lacking.length),
  };
}

export function pagesOf(moment: Moment): Page[] {
  return [pageOf(moment), ...moment.exchanges.filter(isAnswered).map(pageOf)];
}
