import { escapeTemplate, findElements, selectAll, textOf, type Place, type Reader } from '#recipes';
import { contains, lineage, siblingBefore } from '../page/dom.js';
import { selectorOfPeers } from './html/peers.js';
import type { Task } from '../spec/task.js';
import { isNamedIn, sidesOf } from './left-out.js';
import { unique } from '../values/text.js';
import { texts, type Narrowing } from './narrowing.js';
import type { Sighting } from './types.js';

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6', 'legend', 'caption', 'summary', '[role="heading"]'];
/** A table titles a group of its rows with one cell across all columns. */
const GROUP_TITLES = 'tr > th[colspan]:only-child';
const WITHOUT_COUNT: Reader['transforms'] = [
  { op: 'pattern', pattern: '(?s)^\\s*(.+?)\\s*(?:\\(\\d[\\d,.]*\\))?\\s*$' },
];
const LONGEST_TITLE = 60;
const LINKS_OF_A_BLOCK = 3;

export function isSectionLocal(name: string): boolean {
  return /^section_?$/.test(name);
}

/** Real headings, and whatever short text stands just before the sample's list, as apps title their sections. */
export function titleReaders({ nodes, page }: Place, places: Place[]): Reader[] {
  const titles = lineage(nodes![0]!)
    .slice(1, 4)
    .flatMap((list) => siblingBefore(list) ?? []);
  const title = titles.find(
    (each) =>
      textOf(each) !== '' &&
      textOf(each).length <= LONGEST_TITLE &&
      !places.some((place) => contains(each, place.nodes![0]!)),
  );
  const isGrouped = nodes![0]!.name === 'tr' && selectAll(GROUP_TITLES, lineage(nodes![0]!)[1]!).length > 0;
  const selectors = [
    HEADINGS.filter((css) => nodes!.every((node) => node.name !== css && selectAll(css, node).length === 0)).join(', '),
    ...(title ? [selectorOfPeers(title, [page]).css] : []),
    ...(isGrouped ? [GROUP_TITLES] : []),
  ];
  return selectors.map((before) => ({ before, transforms: WITHOUT_COUNT }));
}

/** The title before a row may close a block of its own, such as a box of videos between the results. */
function isOfAnotherBlock(reader: Reader, place: Place): boolean {
  const [title] = findElements(reader, place);
  const block = title && lineage(title).findLast((each) => !contains(each, place.nodes![0]!));
  return (
    !!block &&
    textOf(block).length > textOf(title).length + LONGEST_TITLE &&
    selectAll('a', block).length >= LINKS_OF_A_BLOCK
  );
}

function narrowingBy(
  reader: Reader,
  task: Task,
  sightings: Sighting[],
  places: Place[],
  unmatched: Place[],
): Narrowing | undefined {
  const own = unique(
    texts(
      reader,
      sightings.map(({ place }) => place),
    ),
  );
  const byPage = unique(places.map(({ page }) => page)).map((page) =>
    unique(
      texts(
        reader,
        places.filter((place) => place.page === page),
      ),
    ),
  );
  // A title that is alone on its page may just echo the input.
  const others = unique(byPage.filter((titles) => titles.length > 1).flat()).filter((title) => !own.includes(title));
  const firstUnder = (title: string): Place => places.find((place) => texts(reader, [place])[0] === title)!;
  const { wanted } = sidesOf(task);
  const isMeant = own.length === 1 && isNamedIn(own[0]!, wanted);
  const unwanted = others
    .filter((title) => !isNamedIn(title, wanted) && (isMeant || isNamedIn(title, task.text)))
    .filter((title) => !isOfAnotherBlock(reader, firstUnder(title)));
  const foreign = new Set([...texts(reader, unmatched), ...unwanted].filter((title) => !own.includes(title)));
  if (foreign.size === 0 || own.length === 0) return undefined;
  const isFixed = isMeant && unwanted.length > 0 && others.every((title) => foreign.has(title)) && !/\d/.test(own[0]!);
  const tests: Narrowing['tests'] = isFixed
    ? [{ is: 'equal', value: escapeTemplate(own[0]!) }]
    : [...foreign].map((title) => ({ is: 'different', value: escapeTemplate(title) }));
  return { name: 'section', reader, tests };
}

/** Keeps out other lists in the same markup: those that show whatever is asked, and those that the task does not mean. */
export function filterBySection(
  task: Task,
  sightings: Sighting[],
  places: Place[],
  unmatched: Place[],
): Narrowing | undefined {
  const { place } = sightings[0]!;
  if (!place.nodes) return undefined;
  return titleReaders(place, places)
    .map((reader) => narrowingBy(reader, task, sightings, places, unmatched))
    .find(Boolean);
}
