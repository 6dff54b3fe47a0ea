import { textOf, type Page } from '#recipes';
import { anyOf } from '../../lexicon/match.js';
import { REFUSING_WORDS } from '../../lexicon/qualifiers.js';
import { contains } from '../../page/dom.js';
import { sameText, unique, wordsOf } from '../../values/text.js';
import { holdsWord } from '../../explore/addresses.js';
import { contentWords, shareIn, type Clues, type Input } from '../../explore/clues.js';
import type { Screen } from '../../page/screen.js';
import type { Listing } from '../../page/listings.js';
import type { Sentence } from '../sentence/sentence.js';
import { countOf, matchFields, scoreOf, type FieldMatch } from './match.js';
import { ownFieldsOf } from './own-fields.js';
import { valuesOf, type Preview } from './values.js';

/** One list or record of a page, weighed as the answer to the task. */
export interface RankedListing {
  listing: Listing;
  matches: FieldMatch[];
  /** The rows that the example inputs mean, by their place in the listing. */
  kept: number[];
  /** The inputs that pick its rows on the page: by its heading, or by a column. */
  picked: string[];
  /** The page showed before an input was given the same rows. */
  isStale: boolean;
  score: number;
}

export interface Setting {
  sentence: Sentence;
  clues: Clues;
  screen: Screen;
  /** `signatureOf` the lists that were seen on the way, before the last input was given. */
  earlier?: ReadonlySet<string>;
}

const BONUS = { section: 6, subject: 2, fresh: 4, aside: -8, refused: -6, lonely: -1.5, frame: -4 };

export function signatureOf({ rows }: Listing): string {
  return rows.map((row) => textOf(row)).join('\n');
}

const headersOf = ({ columns }: Listing): string =>
  columns.flatMap(({ names }) => names.filter(({ source }) => source === 'header').map(({ text }) => text)).join();

function isSectionOf({ example }: Input, listing: Listing): boolean {
  const isTitle = (heading: string): boolean =>
    holdsWord(heading, example) &&
    sameText(
      heading
        .replace(/\s*[([].*$/, '')
        .split(/ \d/)[0]!
        .replace(/^\w+: /, ''),
      example,
    );
  return listing.headings.slice(0, 2).some(isTitle);
}

/** The rows that have the input's value under the input's name. A value that no two rows share names a row, and picks no list. */
function rowsWith({ name, example }: Input, { columns }: Listing): number[] | undefined {
  const column = columns.find(
    ({ names, texts, isItem }) =>
      !isItem &&
      new Set(texts).size < texts.length &&
      texts.some((text) => sameText(text, example)) &&
      names.some(({ text }) => shareIn(wordsOf(name), wordsOf(text)) === 1),
  );
  return column?.texts.flatMap((text, at) => (sameText(text, example) ? at : []));
}

/** Words that the task rules out, as in "(not the drafts)", and does not ask for too. */
export function refusedWords({ subject }: Sentence): string[] {
  const refusals = subject.match(new RegExp(`\\(${anyOf(REFUSING_WORDS)} [^()]*\\)`, 'gi')) ?? [];
  const asked = contentWords(refusals.reduce((rest, refusal) => rest.replace(refusal, ''), subject));
  return refusals.flatMap((refusal) => contentWords(refusal).slice(1)).filter((word) => shareIn([word], asked) === 0);
}

function scored(listing: Listing, { sentence, clues, screen, earlier }: Setting): RankedListing {
  const matches = matchFields(sentence.fields, listing, sentence, screen.page);
  const picking = listing.returns === 'list' ? clues.inputs.filter((input) => !clues.isQuery(input)) : [];
  const sections = picking.filter((input) => isSectionOf(input, listing));
  const filters = picking.flatMap((input) => {
    const rows = rowsWith(input, listing);
    return rows ? { name: input.name, rows } : [];
  });
  const sure = matches.filter(({ verdict }) => verdict === 'sure').map(({ candidates }) => candidates[0]!.column);
  const isFilled = (at: number): boolean => sure.length === 0 || sure.some(({ texts }) => texts[at] !== '');
  const passed = filters.map(({ rows }) => new Set(rows));
  const kept = listing.rows.flatMap((_, at) => (isFilled(at) && passed.every((rows) => rows.has(at)) ? at : []));
  const about = wordsOf(`${listing.headings[0] ?? ''} ${listing.markup} ${headersOf(listing)}`);
  const isStale = earlier?.has(signatureOf(listing)) ?? false;
  const bulk =
    sentence.fields.length > 0
      ? 0
      : 2 * Math.log2(signatureOf(listing).length) +
        (listing.rows[0]![0]!.name === 'tr' ? 3 : 0) +
        Math.min(listing.rows.length, 6);
  const score =
    scoreOf(matches) +
    bulk +
    (sections.length > 0 ? BONUS.section : 0) +
    (shareIn(sentence.nouns, about) > 0 ? BONUS.subject : 0) +
    (shareIn(refusedWords(sentence), wordsOf(listing.headings[0] ?? '')) > 0 ? BONUS.refused : 0) +
    (earlier && !isStale ? BONUS.fresh : 0) +
    (listing.isAside ? BONUS.aside : 0) +
    (listing.returns === 'list' && listing.rows.length === 1 ? BONUS.lonely : 0);
  return { listing, matches, kept, picked: unique([...sections, ...filters].map(({ name }) => name)), isStale, score };
}

/** The values that a listing would give, by which two that say the same are known. */
export function valuesIn({ matches, kept, listing }: RankedListing): string[] {
  const columns = matches.flatMap(({ verdict, candidates }) => (verdict === 'unknown' ? [] : candidates[0]!.column));
  return kept.map((at) =>
    columns.length > 0 ? columns.map(({ texts }) => texts[at]).join('\t') : textOf(listing.rows[at]!),
  );
}

export function previewOf({ matches, listing }: RankedListing, page: Page): Preview {
  const found = (matches.length > 0 ? matches : ownFieldsOf(listing)).filter(({ verdict }) => verdict !== 'unknown');
  return Object.fromEntries(
    found.map(({ wanted, candidates }) => [wanted.name, valuesOf(wanted, candidates[0]!.column, page, false).values]),
  );
}

export function liesIn({ listing: inner }: RankedListing, { listing: outer }: RankedListing): boolean {
  return inner !== outer && outer.rows.some((row) => row.some((each) => contains(each, inner.rows[0]![0]!)));
}

/** Sections repeat and have titles too, but if the lists in them fit as well, those are likelier meant. */
function unlessFrame(ranked: RankedListing, all: RankedListing[]): RankedListing {
  const fitsAsWell = (inner: RankedListing): boolean =>
    inner.kept.length > 1 && inner.matches.length > 0 && scoreOf(inner.matches) >= scoreOf(ranked.matches) - 1;
  const isFrame = all.some((inner) => fitsAsWell(inner) && liesIn(inner, ranked));
  return isFrame ? { ...ranked, score: ranked.score + BONUS.frame } : ranked;
}

/** Best first. Those with none of the fields are left out, unless `keepsAll`. */
export function rankListings(listings: Listing[], setting: Setting, keepsAll = false): RankedListing[] {
  const hasFields = ({ matches }: RankedListing): boolean =>
    keepsAll || matches.length === 0 || countOf(matches, 'sure', 'close') > 0;
  const ranking = listings
    .map((listing) => scored(listing, setting))
    .filter((each) => hasFields(each) && each.kept.length > 0);
  return unique(
    ranking.map((each) => unlessFrame(each, ranking)).sort((a, b) => b.score - a.score),
    (each) => valuesIn(each).join('\n'),
  );
}
