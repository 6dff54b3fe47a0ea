import { isText } from 'domhandler';
import { compileField, escapePattern, textOf, type ControlPaging, type ExpectStep, type Page } from '#recipes';
import type { Reader } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { withWord } from '../lexicon/match.js';
import { ONE_PAGE } from '../lexicon/tasks.js';
import { bodyOf, shownElements } from '../page/dom.js';
import { tagOf } from '../page/selectors.js';
import type { Route } from '../probe/prober.js';
import { CutList, Unpaged, type Study } from '../probe/study.js';
import type { Observation, RowsShape } from '../probe/types.js';
import { dataOf } from '../runtime/json-of.js';
import { membersOf, saysMore, signsOn, type Sign } from '../runtime/onward/signs.js';
import { restingKeys } from '../runtime/onward/unexercised.js';
import { asText, unique } from '../values/text.js';
import { rowTexts, SMALLEST_CUT } from './rows.js';

const LONGEST_NOTICE = 120;
const MOST_SIGNS = 500;

/** A text that all the pages without rows have, and none of those with rows. */
function endingOf(empty: Page[], filled: Page[], inputs: string[]): Reader | undefined {
  const has = (reader: Reader, page: Page): boolean => compileField(reader)({ page }) !== undefined;
  const leaves = shownElements(empty[0] ? bodyOf(empty[0]) : []).filter(({ children }) => children.every(isText));
  return leaves
    .flatMap((element): Reader[] => {
      const text = textOf(element);
      const isNotice =
        /\p{L}/u.test(text) && text.length <= LONGEST_NOTICE && !inputs.some((input) => text.includes(input));
      return isNotice && !filled[0]?.text.includes(text)
        ? [{ css: tagOf(element), named: `^${escapePattern(text)}$` }]
        : [];
    })
    .find((reader) => empty.every((page) => has(reader, page)) && !filled.some((page) => has(reader, page)));
}

/**
 * What a control promises. A page without rows after one that was not full shows that the site links past its end.
 * Unless it says so there in words of its own, no such page can be told from a fault.
 */
export function promiseOf(seen: Observation[], unmatched: Observation[], shape: RowsShape): ControlPaging {
  const sizeOf = (page: Page): number => rowTexts(shape, page).length;
  const filled = seen.flatMap(({ pages }) => pages).filter((page) => sizeOf(page) > 0);
  const most = Math.max(...filled.map(sizeOf));
  const pastEnd = seen.flatMap(({ pages }) =>
    pages.filter((page, at) => at > 0 && sizeOf(page) === 0 && sizeOf(pages[at - 1]!) < most),
  );
  const nothing = [...unmatched, ...seen]
    .flatMap(({ pages }) => pages.slice(0, 1))
    .filter((page) => sizeOf(page) === 0);
  const inputs = [...unmatched, ...seen].flatMap(({ input }) => Object.values(input).map(asText));
  const ending = endingOf(
    pastEnd.length > 0 ? pastEnd : nothing,
    filled,
    inputs.filter(({ length }) => length > 3),
  );
  return pastEnd.length > 0 && !ending ? { promises: false } : { promises: true, ...(ending && { ending }) };
}

/** A sign that the longest lists have and no shorter one. Unless it asks for the list, it takes two that are as long. */
function signOfCut(pages: Page[], shape: RowsShape): Sign | undefined {
  const lists = unique(
    pages.map((page) => ({ page, rows: rowTexts(shape, page) })),
    ({ rows }) => rows.join(),
  );
  const most = Math.max(...lists.map(({ rows }) => rows.length));
  const full = lists.filter(({ rows }) => rows.length === most);
  const short = lists.filter(({ rows }) => rows.length < most);
  if (most < SMALLEST_CUT || !short.some(({ rows }) => rows.length > 1)) return undefined;
  const keysOn = ({ page }: { page: Page }): string[] => signsOn(page, shape, true).flatMap(({ keys }) => keys);
  const [onFull, onShort] = [full.map(keysOn), new Set(short.flatMap(keysOn))];
  return signsOn(full[0]!.page, shape, true).find(
    ({ keys, isOfList, leadsOut }) =>
      !leadsOut &&
      (isOfList === true || full.length > 1) &&
      !keys.some((key) => onShort.has(key)) &&
      onFull.every((others) => keys.some((key) => others.includes(key))),
  );
}

function checkNotCut(pages: Page[], shape: RowsShape): void {
  const cut = signOfCut(pages, shape);
  if (cut) throw new CutList(`only its longest lists have ${cut.about}, and no way to the rest of them was found`);
  const stated = pages.flatMap((page) => signsOn(page, shape, true)).find(({ kind }) => kind === 'stated');
  if (stated) throw new CutList(`${stated.about} counts more rows, and no way to them was found`);
}

function restingOnAll(pages: Page[], shape: RowsShape): string[] {
  const [first = [], ...others] = pages.map((page) =>
    restingKeys(membersOf(dataOf(page)), rowTexts(shape, page).length),
  );
  return first.filter((key) => others.every((keys) => keys.includes(key)));
}

/**
 * Holds a list that ends with its first page to what such lists looked like in the build. It catches the second page
 * that no input had, and paging that the site has replaced.
 */
export function endCheck(route: Route, shape: RowsShape, seen: Observation[], { approach, task }: Study): ExpectStep {
  const isPaged = route.fetch.paginate !== undefined;
  const lists = seen.map(({ pages, isComplete }) => ({
    isComplete,
    filled: unique(pages, ({ text }) => text).filter((page) => rowTexts(shape, page).length > 0),
  }));
  const single = lists.flatMap(({ isComplete, filled }) => (isComplete && filled.length === 1 ? filled : []));
  const last = lists.flatMap(({ isComplete, filled }) => (isComplete && filled.length > 1 ? filled.slice(-1) : []));
  if (!isPaged && single.some((page) => membersOf(dataOf(page)).some(([path, value]) => saysMore(path, value)))) {
    throw new Unpaged('an answer says that its list goes on, and no way to the rest was found');
  }
  if (!isPaged && !withWord(ONE_PAGE).test(task.text)) checkNotCut(single, shape);
  // The browser is held to this too, and its page may have buttons that a script has added.
  const rendered = isPaged || shape.op !== 'select' ? [] : [pageOf(approach.at(-1)!)];
  const signs = [
    ...[...single, ...rendered].flatMap((page) => signsOn(page, shape, true)),
    ...last.flatMap((page) => signsOn(page, shape, single.length === 0)),
  ];
  const keys = signs.filter(({ kind }) => !isPaged || kind !== 'vague').flatMap((sign) => sign.keys);
  const resting = isPaged || shape.op !== 'map' ? [] : restingOnAll(single, shape);
  const usual = [...unique(keys).sort(), ...resting].slice(0, MOST_SIGNS);
  const check: ExpectStep = { op: 'expect', complete: true, usual };
  if (isPaged) return check;
  return {
    ...check,
    longest: Math.max(0, ...single.map((page) => rowTexts(shape, page).length)),
    what: 'no further page',
  };
}
