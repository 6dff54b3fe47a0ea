import type { Json, Page, Place } from '#recipes';
import { containing } from '../../lexicon/match.js';
import { CURSOR_HINTS } from '../../lexicon/paging.js';
import { controlsAround } from './controls.js';
import { elementsOfRows } from './row-elements.js';

// A build that met only short lists never saw the site cut one. These tell a cut by how a longer list differs from those.

type Members = [path: string, value: Json][];

const HINTS_AT_CURSOR = containing(CURSOR_HINTS);
const LONGEST_PATH = 90;
/** A smaller number in a link is an order or a tab. */
const SMALLEST_PAGE = 4;

/** How an answer's members stand where its list is whole: blank, or at the number of its rows. */
export function restingKeys(members: Members, rows: number): string[] {
  return members
    .filter(([path]) => path.length <= LONGEST_PATH)
    .flatMap(([path, value]) => {
      if (value === null || value === '') return `blank ${path}`;
      return value === rows || value === String(rows) ? `counts ${path}` : [];
    });
}

/** A member that rested on every whole list, and now has a position or counts more than the rows. */
export function stirredMember(members: Members, rows: number, usual: string[]): string | undefined {
  const isPosition = (path: string, value: Json): boolean =>
    typeof value === 'string' && /^\S+$/.test(value) && (/\d/.test(value) || HINTS_AT_CURSOR.test(path));
  return members.find(
    ([path, value]) =>
      (usual.includes(`blank ${path}`) && isPosition(path, value)) ||
      (usual.includes(`counts ${path}`) && Number(value) > rows),
  )?.[0];
}

/** The caption of a link that starts just after these rows, or asks for twice as many. A menu of numbers is none. */
export function linkPastRows(rows: Place[]): string | undefined {
  const numbers = [rows.length, rows.length * 2].map(String);
  const page: Page | undefined = rows[0]?.page;
  if (!page || rows.length < SMALLEST_PAGE || !numbers.some((each) => page.text.includes(`=${each}`))) return undefined;
  const links = controlsAround(page, elementsOfRows(rows)).filter(
    ({ kind, keepsPath, changes }) => kind === 'link' && keepsPath && changes.length === 1,
  );
  const changes = links.map((link) => link.changes[0]!);
  const at = changes.findIndex(
    ({ place, name, value }) =>
      place === 'query' &&
      numbers.includes(value) &&
      changes.every((other) => other.name !== name || other.value === value),
  );
  return links[at]?.caption;
}
