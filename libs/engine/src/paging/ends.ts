import { isText } from 'domhandler';
import { compileField, escapePattern, textOf, type ControlPaging, type ExpectStep, type Page } from '#recipes';
import type { Reader } from '#recipes';
import { pageOf } from '../capture/pages.js';
import { bodyOf, shownElements } from '../page/dom.js';
import { tagOf } from '../page/selectors.js';
import type { Route } from '../probe/prober.js';
import { DeadEnd, type Study } from '../probe/study.js';
import type { Observation, RowsShape } from '../probe/types.js';
import { jsonOf } from '../runtime/json-of.js';
import { membersOf, saysMore, signsOn } from '../runtime/onward/signs.js';
import { asText, unique } from '../values/text.js';
import { FULL, rowTexts } from './rows.js';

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
    pages.filter((page, at) => at > 0 && sizeOf(page) === 0 && sizeOf(pages[at - 1]!) < most * FULL),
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
  return pastEnd.length > 0 && !ending ? {} : { promises: true, ...(ending && { ending }) };
}

/**
 * Holds a list that ends with its first page to what such lists looked like in the build. It catches the second page
 * that no input had, and paging that the site has replaced.
 */
export function endCheck(route: Route, shape: RowsShape, seen: Observation[], { approach }: Study): ExpectStep {
  const isPaged = route.fetch.paginate !== undefined;
  const lists = seen.map(({ pages, isComplete }) => ({
    isComplete,
    filled: unique(pages, ({ text }) => text).filter((page) => rowTexts(shape, page).length > 0),
  }));
  const single = lists.flatMap(({ isComplete, filled }) => (isComplete && filled.length === 1 ? filled : []));
  const last = lists.flatMap(({ isComplete, filled }) => (isComplete && filled.length > 1 ? filled.slice(-1) : []));
  if (!isPaged && single.some((page) => membersOf(jsonOf(page)).some(([path, value]) => saysMore(path, value)))) {
    throw new DeadEnd('an answer says that its list goes on, and no way to the rest was found');
  }
  // The browser is held to this too, and its page may have buttons that a script has added.
  const rendered = isPaged || shape.op !== 'select' ? [] : [pageOf(approach.at(-1)!)];
  const signs = [
    ...[...single, ...rendered].flatMap((page) => signsOn(page, shape, true)),
    ...last.flatMap((page) => signsOn(page, shape, single.length === 0)),
  ];
  const keys = signs.filter(({ kind }) => !isPaged || kind !== 'vague').flatMap((sign) => sign.keys);
  const check: ExpectStep = { op: 'expect', complete: true, usual: unique(keys).sort().slice(0, MOST_SIGNS) };
  if (isPaged) return check;
  return {
    ...check,
    longest: Math.max(0, ...single.map((page) => rowTexts(shape, page).length)),
    what: 'no further page',
  };
}
