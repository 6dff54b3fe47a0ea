import { selectAll, textOf, type Page } from '#recipes';
import { OWN_PAGES } from '../../lexicon/fields.js';
import { containing } from '../../lexicon/match.js';
import { contains } from '../../page/dom.js';
import { filledOf, hasHeader, isConstant, type Column } from '../../page/columns.js';
import type { Listing } from '../../page/listings.js';
import type { Name } from '../../page/names.js';
import type { WantedField, Sentence } from '../sentence/sentence.js';
import { evidenceFor } from './evidence.js';
import { booleansOf, numbersOf } from './shapes.js';

const ENOUGH = 4.5;
const LEAD = 1.5;
const SUPERSEDES_WITHIN = 2;
const CANDIDATES_KEPT = 60;

export interface Candidate {
  column: Column;
  score: number;
  /** The name that speaks for it. */
  name?: Name;
}

export interface FieldMatch<Wanted = WantedField> {
  wanted: Wanted;
  /** Every column of the right type, likeliest first. */
  candidates: Candidate[];
  /** `sure`: the first is the field. `close`: another is nearly as likely. `unknown`: nothing speaks for any. */
  verdict: 'sure' | 'close' | 'unknown';
}

function canBe({ type }: WantedField, column: Column, page: Page): boolean {
  return type === 'number'
    ? numbersOf(column, page) !== undefined
    : type !== 'boolean' || booleansOf(column) !== undefined;
}

/** Short values may agree by chance, so those must be the very same elements. */
function isSame(a: Column, b: Column): boolean {
  const isTelling = a.texts.some((text) => text.length > 3) || a.elements.some((each) => b.elements.includes(each));
  return isTelling && a.texts.every((text, at) => text === b.texts[at]);
}

/** "By <a>Ada</a>" and "Ada" are one candidate, and the inner one is the value. */
function isSuperseded(outer: Candidate, inner: Candidate): boolean {
  const { column } = inner;
  return (
    inner !== outer &&
    inner.score >= Math.max(ENOUGH, outer.score - SUPERSEDES_WITHIN) &&
    !hasHeader(outer.column) &&
    !isConstant(column) &&
    filledOf(column).length === filledOf(outer.column).length &&
    outer.column.texts.every((text, at) => text.includes(column.texts[at]!)) &&
    !isSame(outer.column, column) &&
    outer.column.elements.some((holder) => column.elements.some((each) => contains(holder, each)))
  );
}

function inOrder(all: Candidate[]): Candidate[] {
  const likely = all.filter(({ score }) => score >= ENOUGH - LEAD);
  const ranked = all
    .filter((each) => !likely.includes(each) || !likely.some((inner) => isSuperseded(each, inner)))
    .sort((a, b) => b.score - a.score);
  return ranked
    .slice(0, CANDIDATES_KEPT)
    .filter(({ column }, at) => !ranked.slice(0, at).some((better) => isSame(better.column, column)));
}

/** Gives each field its column among those that `candidatesFor` weighs. One that is another field's for certain is no rival. */
export function matchColumns<Wanted>(
  fields: Wanted[],
  candidatesFor: (wanted: Wanted) => Candidate[],
): FieldMatch<Wanted>[] {
  const ranked = fields.map((wanted) => inOrder(candidatesFor(wanted)));
  return fields.map((wanted, at) => {
    const isTaken = ({ column, score }: Candidate): boolean =>
      ranked.some(
        ([best], other) =>
          other !== at && best && isSame(best.column, column) && best.score >= Math.max(ENOUGH, score + LEAD),
      );
    const candidates = ranked[at]!.filter((each) => !isTaken(each));
    const [best, second] = candidates;
    const isContested = ranked.some(
      ([rival], other) =>
        other !== at && rival && best && isSame(rival.column, best.column) && rival.score > best.score - LEAD,
    );
    if (!best || best.score < ENOUGH) return { wanted, candidates, verdict: 'unknown' };
    return {
      wanted,
      candidates,
      verdict: isContested || (second && second.score > best.score - LEAD) ? 'close' : 'sure',
    };
  });
}

/** Finds each field's column by the task's words. */
export function matchFields(
  fields: WantedField[],
  { columns, returns }: Listing,
  sentence: Sentence,
  page: Page,
): FieldMatch[] {
  const title = returns === 'record' ? textOf(selectAll('head > title', page.html)) : undefined;
  return matchColumns(fields, (wanted) => {
    if (returns === 'list' && containing(OWN_PAGES).test(wanted.phrase)) return [];
    const evidenceOf = evidenceFor(wanted, columns, sentence, title);
    return columns.filter((column) => canBe(wanted, column, page)).map((column) => ({ column, ...evidenceOf(column) }));
  });
}

export function scoreOf(matches: FieldMatch<unknown>[]): number {
  return matches.reduce((sum, { verdict, candidates }) => sum + (verdict === 'unknown' ? 0 : candidates[0]!.score), 0);
}

export function countOf(matches: FieldMatch<unknown>[], ...verdicts: FieldMatch['verdict'][]): number {
  return matches.filter(({ verdict }) => verdicts.includes(verdict)).length;
}
