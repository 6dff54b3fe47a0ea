import { escapePattern, selectAll, tableCells, type ExpectStep, type Page, type Place } from '#recipes';
import { classesOf } from '../page/dom.js';
import { isStableName, tagOf } from '../page/selectors.js';
import type { Task } from '../spec/task.js';
import { unique, wordsOf } from '../values/text.js';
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

/** Doubts that no page has shown yet. A call that meets one fails, and its page then teaches the heal. */
export function guardsOfRows(step: RowsStep, model: Place, pages: Page[], task: Task): ExpectStep[] {
  if (step.op !== 'select' || !step.rows) return [];
  const loose = looseSelector(model);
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
  ];
  const places = pages.map((page) => ({ page }));
  const isQuiet = ({ absent }: ExpectStep): boolean =>
    readAll(absent as object, places).every((value) => value === undefined);
  return guards.filter((guard) => guard !== false).filter(isQuiet);
}
