import type { Element } from 'domhandler';
import { findElements, readerOf, textOf, type Field, type Page, type Place } from '#recipes';
import { contains, lineage, shownElements } from '../page/dom.js';
import { isStableName, tagOf } from '../page/selectors.js';
import { elementsOfRows } from '../runtime/onward/row-elements.js';
import { classesOf, kindOf } from '../values/kinds.js';
import { unique } from '../values/text.js';
import { briefly } from './fields.js';
import { placesIn } from './locate.js';
import { asOne, searchOf } from './nested-rows.js';
import { readAll } from './proposals.js';
import type { RowsStep } from './reading.js';

// No next row ends a page's last run of siblings, so a pager or a footer lies in it, and could pass for a value of it.

/** A shorter piece of text may be in a value too. */
const TELLING_TEXT = /\p{L}[\p{L} ]{10,60}\p{L}/u;

const wordingOf = (element: Element): string => `${kindOf(element)} ${textOf(element).replace(/\d+/g, '')}`;

/** Selects the element, and none of the `others`. */
function markOf(element: Element, others: Element[]): string | undefined {
  const taken = new Set([...others, ...lineage(element).slice(1)].flatMap(classesOf));
  const name = classesOf(element)
    .filter(isStableName)
    .find((each) => !taken.has(each));
  if (name) return `.${name}`;
  const [text] = TELLING_TEXT.exec(textOf(element)) ?? [];
  return text && !textOf(others).includes(text) ? `${tagOf(element)}:contains("${text}")` : undefined;
}

/** What follows different last rows in the same words, is more than the other rows have, and stands in none of them. */
function tailsOf(lists: Place[][]): { elements: Element[]; css: string }[] {
  const lasts = lists.map((rows) => rows.at(-1)!.nodes!);
  const others = shownElements(lists.flatMap((rows) => rows.slice(0, -1).flatMap(({ nodes }) => nodes!)));
  const beyond = lists.flatMap((rows, at) => {
    const own = new Set(elementsOfRows(rows));
    return lasts[at]!.filter((element) => !own.has(element));
  });
  return unique(beyond, wordingOf).flatMap((model) => {
    const isAlike = (element: Element): boolean => wordingOf(element) === wordingOf(model);
    const followed = lasts.filter((run) => run.some(isAlike));
    const css = unique(followed, ([opener]) => textOf(opener!)).length > 1 && markOf(model, others);
    return css && followed.length * 2 > lasts.length ? { elements: followed.flat().filter(isAlike), css } : [];
  });
}

/** The step, with each field that would find something after the list held to what comes before that. */
export function withoutTail(step: RowsStep, pages: Page[], sampled: Place[]): RowsStep {
  if (step.op !== 'select' || !step.run) return step;
  const lists = pages.map((page) => placesIn(step, [page])).filter(({ length }) => length > 0);
  const tails = tailsOf(lists);
  const isInTail = (match: Element): boolean =>
    tails.some(({ elements }) => elements.some((each) => contains(each, match)));
  const own = (field: Field): Field => {
    const css = searchOf(field);
    if (css === undefined) return field;
    // Where it is a last row's only match on every page, it may be that row's value after all.
    const isSurplus = lists.some((rows) => unique(findElements({ css }, rows.at(-1)!).map(isInTail)).length > 1);
    if (!isSurplus) return field;
    const narrowed = {
      ...readerOf(field),
      css: asOne(css) + tails.map((tail) => `:not(${tail.css}, ${tail.css} *)`).join(''),
    };
    const keepsSample =
      JSON.stringify(readAll(narrowed, sampled)) === JSON.stringify(readAll(readerOf(field), sampled));
    return keepsSample ? briefly(narrowed) : field;
  };
  const fields = Object.entries(step.fields).map(([name, field]) => [name, own(field)] as const);
  return { ...step, fields: Object.fromEntries(fields) };
}
