import type { Element } from 'domhandler';
import { filterOf, type Json, type JsonObject, type Template, ToolError } from '#recipes';
import { writtenFormsOf } from '../compile/inputs/written-forms.js';
import { patternsFor } from '../explore/moves/dates.js';
import type { Screen } from '../page/screen.js';
import type { Variable } from '../request/placing.js';
import { filtersOf, fits, type Pair, spellingsOf } from '../request/spellings.js';
import { isIsoDay, spellDay } from '../values/days.js';
import { asText, unique } from '../values/text.js';

function hasBothOrders(patterns: string[]): boolean {
  return unique(patterns, (pattern) => pattern.indexOf('d') < pattern.indexOf('M')).length > 1;
}

/** The dates and lists of the input that a text has in the site's own form. */
export function spelledIn(text: string, input: JsonObject): Variable[] {
  return Object.entries(input).flatMap(([name, example]) =>
    writtenFormsOf(example, [text]).flatMap(({ sent, filters, patterns = [] }) => {
      if (sent === example) return [];
      // A write is never tried, so no answer of the site could tell.
      if (hasBothOrders(patterns)) {
        throw new ToolError(
          'build_failed',
          `Give ${name} an example whose day and month differ, so that their order can be told.`,
        );
      }
      return { placeholder: `input.${name}${filters}`, sent };
    }),
  );
}

/**
 * The filters by which a page rewrites an input for its request. One that treats some signs unlike others, as a slug
 * does, is left to the page.
 */
export function rewritingOf(pairs: [Pair, Pair]): string | undefined {
  const spelling = spellingsOf(pairs[0], false).find((each) => fits(each, pairs[1]));
  if (!spelling) return undefined;
  const hasAllKinds =
    spelling.every((each) => each === 'lower' || each === 'upper') || /\P{ASCII}/u.test(pairs[1].given);
  const filters = filtersOf(spelling, pairs, hasAllKinds);
  return filters.includes('only:') ? undefined : filters;
}

/** What is typed for an example. A date stays in ISO form, which no site misreads, unless the field shows just one other. */
export function typedFor(example: Json, field: Element, screen: Screen): string {
  if (!isIsoDay(example)) return [example].flat().map(asText).join(', ');
  const hinted = patternsFor(field, screen).flatMap(({ pattern, isHinted }) => (isHinted ? pattern : []));
  const hasMask = /(?<!\p{L})(\p{L})\1[./ -](\p{L})\2(?!\p{L})/u.test(screen.hintsOf(field));
  return hinted[0] !== undefined && (hasMask || !hasBothOrders(hinted)) ? spellDay(example, hinted[0]) : example;
}

/** A list as a `choose` action takes it. */
export function choosing(input: string): Template {
  return `{{input.${input}${filterOf('join', '\n')}}}`;
}
