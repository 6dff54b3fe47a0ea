import type { Element } from 'domhandler';
import { escapePattern, findElements, textOf, tooltipOf, type Place, type Reader } from '#recipes';
import { formOf } from '../page/alignment.js';
import { shownElements } from '../page/dom.js';
import { descriptions, isIdentifier, tagOf } from '../page/selectors.js';
import { strikerOf } from '../page/visibility.js';
import { classesOf, kindOf } from '../values/kinds.js';
import { unique } from '../values/text.js';
import type { Hypothesis } from './types.js';

/** A reader that errs in some rows, with what it should have read there. */
interface Erring extends Hypothesis {
  cell?: Element;
  cells: (Element | undefined)[];
}

const READERS_REPAIRED = 3;
const MOST_FORMS = 4;

/** A pattern for texts like these, if they have few forms. */
function patternOfForms(cells: Element[]): string | undefined {
  const forms = unique(cells.map((cell) => formOf(textOf(cell)))).filter(Boolean);
  const patterns = forms.map((form) =>
    escapePattern(form).replace(/[a9]/g, (sign) => (sign === 'a' ? '[\\pL\\pM]+' : '\\d+')),
  );
  return forms.length > 0 && forms.length <= MOST_FORMS ? `^(?:${patterns.join('|')})$` : undefined;
}

/** Tests that leave out what is struck out, and what only some rows have. */
function exclusions(model: Element, places: Place[], extras: Set<string>): string {
  const alike = places.flatMap(({ nodes }) => shownElements(nodes ?? [])).filter(({ name }) => name === model.name);
  const names = alike.flatMap((each) => {
    const striker = strikerOf(model) ? undefined : strikerOf(each);
    const [name] = classesOf(striker ?? each).filter((own) => isIdentifier(own) && !classesOf(model).includes(own));
    if (!striker) return extras.has(kindOf(each)) && name ? `.${name}` : [];
    const css = name ? `.${name}` : tagOf(striker);
    return striker === each ? css : `${css} *`;
  });
  return names.length > 0 ? `:not(${unique(names).join(', ')})` : '';
}

/** The reader narrowed to the match at the model's rank, counted from either end. */
function byRank(reader: Reader, cell: Element, model: Place): Reader[] {
  const matches = findElements(reader, model);
  const rank = matches.indexOf(cell);
  return rank < 0 ? [] : [reader, { ...reader, nth: rank }, { ...reader, nth: rank - matches.length }];
}

/** Readers that two sample rows give no reason for, and other rows do. */
export function repairsOf(ranked: Erring[], model: Place, places: Place[], extras: Set<string>): Hypothesis[] {
  const { cell, cells, cost, reader: best } = ranked[0]!;
  if (!cell || best.before !== undefined) return [];
  const filled = cells.filter((each) => each !== undefined);
  const { attribute, except, transforms } = best;
  const end = { ...(attribute && { attribute }), ...(except && { except }), ...(transforms && { transforms }) };
  const unless = exclusions(cell, places, extras);
  const named = attribute ? undefined : patternOfForms([cell, ...filled]);

  const plain = model.nodes
    ? [`${model.isRun || cell.parent !== model.nodes[0] ? '' : ':scope > '}${tagOf(cell)}`]
    : [];
  const starts = [
    ...ranked.slice(0, READERS_REPAIRED).map(({ reader }) => reader),
    ...plain.map((css) => ({ css, ...end })),
  ];
  const narrowed = starts.flatMap((reader: Reader) => {
    if (!reader.css || reader.css.includes(':nth-')) return [];
    const without = { ...reader, css: reader.css + unless };
    return [...byRank(without, cell, model), ...(named ? byRank({ ...without, named }, cell, model) : [])];
  });
  // Rows that are built in two or three ways need a selector for each.
  const kinds = unique([cell, ...filled], (each) => `${each.name} ${each.attribs.class}`).slice(0, MOST_FORMS);
  const either = unique(kinds.map((each) => descriptions(each)[0]!.css));
  const united = either.length > 1 && model.nodes ? [{ css: either.join(', '), ...end }] : [];
  const hasTooltips = !attribute && filled.some((each) => tooltipOf(each) !== undefined);
  const withTooltip = hasTooltips ? starts.map((reader) => ({ ...reader, tooltip: true })) : [];
  return [...withTooltip, ...narrowed, ...united].map((reader, at) => ({ reader, cost: cost + 0.5 + at / 100 }));
}
