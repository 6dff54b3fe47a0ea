import {
  escapePattern,
  readerOf,
  selectAll,
  tableCells,
  type ExpectStep,
  type Page,
  type Place,
  type SelectStep,
} from '#recipes';
import { isStableName, tagOf } from '../page/selectors.js';
import type { Study } from '../probe/study.js';
import { NO_LOOKALIKE } from '../spec/quoted-rows.js';
import { classesOf } from '../values/kinds.js';
import { unique, wordsOf } from '../values/text.js';
import { NOT_BLANK, unknownLookalikes } from './html/lookalikes.js';
import { unreadInnerRows } from './nested-rows.js';
import type { Layout } from './types.js';
import { readAll } from './proposals.js';
import { sidesOf } from './left-out.js';
import type { RowsStep } from './reading.js';

/** What a row can be known by wherever it stands: its header, or its own name. */
function looseSelector({ nodes }: Place): string | undefined {
  const row = nodes![0]!;
  const headers = unique(tableCells(row).map((each) => each.header ?? ''));
  const header = headers.length > 1 && headers.find((each) => /^[\p{L} .]{3,}$/u.test(each));
  const [name] = classesOf(row).filter(isStableName);
  return header
    ? `table:has(> * > tr > th:contains("${header}")) > tbody > tr + tr > td + td`
    : name && `${tagOf(row)}.${name}`;
}

const LONGEST_SELECTOR = 1000;
/** The one cell below a table's headers, which is read as no row and then held to the site's empty state. */
const LONE_CELL = [
  'thead:has(th + th) + tbody:last-child > tr:only-child > td:only-child',
  'tbody:only-child > tr:first-child:has(> th + th):not(:has(> td)) + tr:last-child > td:only-child',
].join(', ');

/** A merged cell stands in every column that it covers, so a heading or a total would be read as a record. */
function mergedOpeners({ rows, fields, where }: SelectStep): string | undefined {
  const readsCells = Object.values(fields)
    .map(readerOf)
    .some(({ column, css }) => column !== undefined && !css);
  return readsCells && !where ? `:is(${rows}) > [colspan]:first-child:not([colspan="1"], ${LONE_CELL})` : undefined;
}

function guardAgainst(found: string | undefined, { hidden }: SelectStep, what: string): ExpectStep | false {
  const css = found && found + (hidden ? `:not(${hidden}, :is(${hidden}) *)` : '');
  return !!css && css.length <= LONGEST_SELECTOR && { op: 'expect', absent: { css, named: NOT_BLANK }, what };
}

/** Doubts that no page has shown yet. A call that meets one fails, and its page then teaches the heal. */
export function guardsOfRows(
  step: RowsStep,
  { sightings, proposal }: Layout,
  pages: Page[],
  { task, rendered }: Study,
): ExpectStep[] {
  if (step.op !== 'select' || !step.rows) return [];
  const loose = looseSelector(sightings[0]!.place);
  const isCallers = proposal?.rows !== undefined && !proposal.isGuess;
  const refused = unique(wordsOf(sidesOf(task).refused).filter(({ length }) => length > 3)).map(escapePattern);
  // A frame that scripts fill, or a name that every page has outside its rows too, says nothing of where the rows are.
  const isTheirs = (css: string): boolean =>
    pages.every((page) => selectAll(css, page.html).length <= selectAll(step.rows!, page.html).length * 2) &&
    pages.some((page) => selectAll(`${css}:not(:is(${step.rows}), :is(${step.rows}) *)`, page.html).length === 0);
  const guards: (ExpectStep | false)[] = [
    !!loose &&
      (loose.startsWith('table') || isTheirs(loose)) && {
        op: 'expect',
        absent: { css: `html:not(:has(${step.rows})):has(${loose})` },
        what: 'the rows in their usual place',
      },
    refused.length > 0 && {
      op: 'expect',
      absent: { css: `:is(${step.rows}) *`, named: `(?i)^(?:${refused.join('|')})s?$` },
      what: 'no row with a label that the task rules out',
    },
    // What scripts add among the rows counts as known, since the browser's recipe may get the same guards.
    !isCallers && guardAgainst(unknownLookalikes(step, [...pages, ...rendered]), step, NO_LOOKALIKE),
    guardAgainst(unreadInnerRows(step, pages), step, 'no row within a row'),
    guardAgainst(mergedOpeners(step), step, 'no row that begins with a merged cell'),
  ];
  const places = pages.map((page) => ({ page }));
  const isQuiet = ({ absent }: ExpectStep): boolean =>
    readAll(absent as object, places).every((value) => value === undefined);
  return guards.filter((guard) => guard !== false).filter(isQuiet);
}
