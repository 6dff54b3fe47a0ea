import { type Element, isTag } from 'domhandler';
import { withBoundedEffort } from '../effort.js';
import { ToolError } from '../errors.js';
import { followInXml } from '../exports/xml-path.js';
import { parentOf, selectAll } from '../html/select.js';
import { parsePath, type Segment } from '../json/path-syntax.js';
import { follow, isRange, step as stepInto } from '../json/path.js';
import type { Json, MapStep, SelectStep } from '../types.js';
import { isContainer, isObject, show } from '../values.js';
import { embeddedJson } from './embedded.js';
import type { Page, Place } from './page.js';

type MapSource = Pick<MapStep, 'op' | 'path' | 'embedded'>;
type SelectSource = Pick<SelectStep, 'op' | 'rows' | 'run' | 'hidden' | 'lines'>;

/** Checked before any row is read, so it is well above the limit of a result, which counts the rows that are kept. */
const MAX_ROWS_A_PAGE = 200_000;

/** The places on a page that may be rows. */
export function placesOf(step: MapSource | SelectSource, page: Page): Place[] {
  const find = (): Place[] => (step.op === 'map' ? jsonPlaces(step, page) : htmlPlaces(step, page));
  const places = withBoundedEffort(find, page.text.length);
  if (places.length <= MAX_ROWS_A_PAGE) return places;
  throw new ToolError('limit_exceeded', `the page has more than the limit of ${MAX_ROWS_A_PAGE} rows`);
}

export function isSingleRecord(step: MapSource | SelectSource): boolean {
  return step.op === 'map' ? parsePath(step.path).every(({ kind }) => kind === 'member') : step.rows === undefined;
}

function htmlPlaces({ rows, run, hidden, lines }: SelectSource, given: Page): Place[] {
  const whole = lines ? given.inLines() : given;
  const page = hidden === undefined ? whole : whole.without(hidden);
  if (rows === undefined) return [{ page }];
  const matches = selectAll(rows, page.html);
  if (!run) return matches.map((match) => ({ page, nodes: [match] }));

  // A sibling that holds a later row ends a run as the row itself would.
  const ends = new Set<Element>();
  for (const match of matches) {
    for (let node: Element | undefined = match; node && !ends.has(node); node = parentOf(node)) ends.add(node);
  }
  return matches.map((match) => {
    const nodes = [match];
    for (let node = match.next; node; node = node.next) {
      if (!isTag(node)) continue;
      if (ends.has(node)) break;
      nodes.push(node);
    }
    return { page, nodes, isRun: true };
  });
}

function jsonPlaces({ path, embedded }: MapSource, page: Page): Place[] {
  const root = embedded ? embeddedJson(page, embedded) : page.json;
  if (root === undefined) throw new ToolError('recipe_failed', `the page has no JSON in ${show(embedded?.css ?? '')}`);
  const fail = (problem = 'finds nothing'): never => {
    throw new ToolError('recipe_failed', `the path ${show(path)} ${problem}`);
  };

  const segments = parsePath(path);
  // XML has nothing for a list without entries, so only its root shows that it is the document that was meant.
  if (page.isXml && segments[0]?.kind === 'member' && stepInto(segments[0], root).length === 0) fail();
  const list = page.isXml ? followInXml(segments, root) : plainListAt(segments, root);
  if (list) return list.map((json) => ({ page, json }));

  const rangeAt = segments.findLastIndex(isRange);
  const range = segments[rangeAt];
  const reached = followStrictly(range ? segments.slice(0, rangeAt) : segments, root, fail).filter(
    (json) => json !== null,
  );
  if (!range) return reached.map((json) => ({ page, json }));

  const isSearch = segments[rangeAt - 1]?.kind === 'descent';
  const members = reached.flatMap((container): Place[] => {
    if (!isContainer(container) && !isSearch) fail(`ranges over a ${typeof container}, not a list or an object`);
    if (range.kind === 'wildcard' && isObject(container)) {
      return Object.entries(container).map(([key, json]) => ({ page, json, key }));
    }
    if (range.kind === 'slice' && isObject(container) && !isSearch) fail('slices an object, not a list');
    return stepInto(range, container).map((json) => ({ page, json }));
  });
  const rest = segments.slice(rangeAt + 1);
  if (rest.length === 0) return members;
  const places = members.flatMap((member) => follow(rest, member.json ?? null).map((json) => ({ ...member, json })));
  return places.length === 0 && members.length > 0 ? fail('finds nothing in the members of the list') : places;
}

/** The usual path, keys and then `[*]`, where it leads to a list. */
function plainListAt(segments: Segment[], root: Json): Json[] | undefined {
  let value: Json | undefined = root;
  for (const segment of segments) {
    if (segment.kind !== 'member') {
      return segment.kind === 'wildcard' && segment === segments.at(-1) && Array.isArray(value) ? value : undefined;
    }
    value = value === undefined ? undefined : stepInto(segment, value)[0];
  }
  return undefined;
}

/** An empty list on the way is fine; a missing key is not, unless `..` is searching for it. */
function followStrictly(segments: Segment[], root: Json, fail: () => never): Json[] {
  let values = [root];
  segments.forEach((segment, index) => {
    const isSearch = segments[index - 1]?.kind === 'descent';
    const found = values.map((value) => stepInto(segment, value));
    const isMissing = (list: Json[]): boolean => list.length === 0;
    if (segment.kind === 'member') {
      if (found.length > 0 && (isSearch ? found.every(isMissing) : found.some(isMissing))) fail();
    } else if (!isSearch && values.some((value) => value !== null && !isContainer(value))) {
      fail();
    }
    values = found.flat();
  });
  return values;
}
