import type { Element } from 'domhandler';
import { selectAll, textOf, type JsonObject, type Page, type Reader } from '#recipes';
import { withWord } from '../lexicon/match.js';
import { NOTHING_WORDS } from '../lexicon/pages.js';
import { bodyOf, lineage, shownElements } from '../page/dom.js';
import { selectorsFor } from '../page/selectors.js';
import { isUnseen } from '../page/visibility.js';
import type { Observation } from '../probe/types.js';
import { asText } from '../values/text.js';
import { readAll } from './proposals.js';
import { loosely } from './values/patterns.js';

const SAYS_NOTHING = withWord(NOTHING_WORDS);
const LONGEST_MESSAGE = 160;
const MESSAGES_TRIED = 12;

/** Links and controls come and go with the length of a list, as its pager does. */
function isProse(element: Element): boolean {
  const hasWords = element.children.some((node) => !('name' in node) && /\p{L}/u.test(textOf(node)));
  return (
    hasWords &&
    textOf(element).length <= LONGEST_MESSAGE &&
    !isUnseen(element) &&
    lineage(element).every(({ name }) => !/^(a|button|label)$/.test(name))
  );
}

/** The site's own "nothing here": a text on the page for nonsense, outside its `rows`, that no page with an answer has. */
export function emptyState(
  unmatched: Observation,
  example: JsonObject,
  filled: Page[],
  rows: Element[] = [],
): Reader | undefined {
  const [page] = unmatched.pages;
  if (!page) return undefined;
  const echoes = Object.keys(example).flatMap((name) =>
    unmatched.input[name] === example[name] ? [] : asText(unmatched.input[name]),
  );
  const inRows = new Set(shownElements(rows).map((each) => textOf(each)));
  const piecesOf = (element: Element): string[] =>
    echoes.reduce((parts, echo) => parts.flatMap((part) => part.split(echo)), [textOf(element)]);
  const known = new Set(
    filled.flatMap((each) =>
      shownElements(bodyOf(each))
        .filter(isProse)
        .map((element) => textOf(element)),
    ),
  );
  const messages = shownElements(bodyOf(page))
    .filter((each) => isProse(each) && !inRows.has(textOf(each)) && !known.has(textOf(each)))
    // Any other number counts something, and so is about rows that are there.
    .filter(
      (each) =>
        /\p{L}{2}/u.test(piecesOf(each).join('')) &&
        (!/[1-9]/.test(piecesOf(each).join('')) || SAYS_NOTHING.test(textOf(each))),
    )
    .sort((a, b) => Number(SAYS_NOTHING.test(textOf(b))) - Number(SAYS_NOTHING.test(textOf(a))));

  const readers = messages.slice(0, MESSAGES_TRIED).map((element): Reader => {
    const css = selectorsFor(element, undefined).find(({ css: each }) =>
      selectAll(each, page.html).includes(element),
    )?.css;
    return { css: css ?? element.name, named: `^${piecesOf(element).map(loosely).join('.*')}$` };
  });
  const places = filled.map((each) => ({ page: each }));
  return readers.find(
    (reader) =>
      readAll(reader, [{ page }])[0] !== undefined && readAll(reader, places).every((value) => value === undefined),
  );
}
