import { ToolError, type Json } from '#recipes';
import type { Inferred } from '../capture/types.js';
import { pathTo } from '../explore/marks.js';
import type { Stop } from '../explore/types.js';
import { columnOf } from '../page/columns.js';
import type { Listing } from '../page/listings.js';
import { isBlank } from '../values/text.js';
import { countOf, type FieldMatch } from './choice/match.js';
import { ownFieldsOf } from './choice/own-fields.js';
import type { OwnPage } from './choice/own-pages.js';
import { openQualifiers } from './choice/qualifiers.js';
import { liesIn, previewOf, rankListings, valuesIn, type RankedListing } from './choice/ranking.js';
import { valuesOf } from './choice/values.js';
import { Picking } from './picking.js';
import { ProposedPicks } from './proposed.js';
import type { Doubts } from './questions.js';
import { looseInputs, type Reading } from './task-goal.js';

/** A list must be this much likelier than the next. */
const LIST_LEAD = 1.9;
const LIST_LEAD_WITHOUT_FIELDS = 4;

function areAlike(a: Listing, b: Listing): boolean {
  const shapeOf = ({ id }: Listing): string => id.replace(/\d+/g, '');
  return shapeOf(a) === shapeOf(b) && a.markup.replace(/\d+/g, '') === b.markup.replace(/\d+/g, '');
}

/** `isSection`: it was chosen among lists that look alike, which the compiler would read as one. */
async function chooseList(
  { ranking, listings, setting }: Reading,
  doubts: Doubts,
): Promise<RankedListing & { isSection?: boolean }> {
  const [best] = ranking;
  if (!best) {
    const all = rankListings(listings, setting, true).sort(
      (a, b) => Number(a.listing.isAside) - Number(b.listing.isAside) || b.kept.length - a.kept.length,
    );
    return all.length === 1 ? all[0]! : (await doubts.list(all, false, setting.screen.page))!;
  }
  const lead = setting.sentence.fields.length > 0 ? LIST_LEAD : LIST_LEAD_WITHOUT_FIELDS;
  const own = new Set(valuesIn(best));
  const open = ranking.filter(
    (other) =>
      other === best ||
      (other.score > best.score - lead &&
        countOf(other.matches, 'unknown') <= countOf(best.matches, 'unknown') &&
        !liesIn(other, best) &&
        !valuesIn(other).every((row) => own.has(row))),
  );
  const areSections = open.every(({ listing }) => areAlike(listing, best.listing));
  // An index by letter is one list.
  if (open.length === 1 || (areSections && open.every(({ listing }) => listing.headings[0]?.length === 1))) return best;
  const chosen = await doubts.list(open, areSections, setting.screen.page);
  if (!chosen) return best;
  return { ...chosen, isSection: open.some((other) => other !== chosen && areAlike(other.listing, chosen.listing)) };
}

function holdToSection(picking: Picking): void {
  const { headings, rows } = picking.listing;
  const value = headings[0]?.replace(/\s*\(\d[\d,.]*\)$/, '');
  if (!value)
    throw new ToolError('build_failed', 'The chosen list has no heading by which it could be told from the others.');
  const [cells, texts] = [rows.map(([first]) => first), rows.map(() => value)];
  const column = columnOf('heading', cells, texts, () => [{ text: 'heading', source: 'lead' }]);
  picking.narrow({ column, is: 'equal', value }, `Only the rows under "${value}" are kept, as answered.`);
}

async function fillFromOwnPages(
  picking: Picking,
  { wanted }: FieldMatch,
  pages: OwnPage[],
  doubts: Doubts,
): Promise<void> {
  const matchOn = ({ matches }: OwnPage): FieldMatch => matches.find((each) => each.wanted === wanted)!;
  const [first] = pages as [OwnPage];
  const there = new Picking(first.listing, [0], {}, first.page, doubts);
  const { column, name } = await there.choose(matchOn(first));
  const values = picking.listing.rows.map((_, row) => {
    const own = pages.find((each) => each.row === row);
    const isSure = own && [own, first].every((each) => matchOn(each).verdict === 'sure');
    const same =
      own && matchOn(own).candidates.find((each, at) => each.column.id === column.id || (at === 0 && isSure));
    return same && valuesOf(wanted, same.column, own.page, true).values[0];
  });
  picking.notes.push(...there.notes);
  picking.take(wanted.name, values, name);
}

/** Decides everything that is still open at the page that was found, by evidence or by asking. */
export async function settle(stop: Stop, reading: Reading, doubts: Doubts): Promise<Inferred> {
  const { sentence, clues } = reading.setting;
  const { page } = stop.screen;
  const proposed = clues.task.reader && new ProposedPicks(clues.task.reader, page);
  const ranked: RankedListing & { isSection?: boolean } =
    proposed?.listAmong(rankListings(reading.listings, reading.setting, true)) ?? (await chooseList(reading, doubts));
  const { listing } = ranked;
  const way = pathTo(stop).map(({ move }) => move.about);
  for (const input of looseInputs(stop, ranked)) await doubts.looseInput(input, way.slice(1).join(', '), ranked);

  const picking = new Picking(listing, ranked.kept, previewOf(ranked, page), page, doubts);
  if (ranked.isSection) holdToSection(picking);
  for (const qualifier of openQualifiers(stop, ranked, sentence, clues)) await picking.apply(qualifier);

  const named = Object.keys(clues.task.reader?.fields ?? {});
  // Where the task names no fields, the proposal does.
  const matches = sentence.fields.length > 0 ? ranked.matches : named.length > 0 ? [] : ownFieldsOf(listing);
  if (matches.length === 0) for (const name of named) proposed?.fill(picking, { name });
  if (matches.length + named.length === 0)
    throw new ToolError('build_failed', 'The page names none of its values. Give `fields` or a sample.');
  const ownPages = listing === reading.ranking[0]?.listing ? reading.ownPages : [];
  for (const match of matches) {
    if (proposed?.fill(picking, match.wanted)) continue;
    if (match.verdict === 'unknown' && ownPages.length > 0) await fillFromOwnPages(picking, match, ownPages, doubts);
    else await picking.fill(match);
  }
  const inferred = { ...picking.result(), inputs: clues.task.inputs };
  const { rows } = inferred.picked!;
  // The heading "left-pad 1.3.0" says more than the name that was asked for.
  const bare: Json | undefined =
    typeof rows[0]?.name === 'string' ? rows[0].name.replace(/ v?\d+\.\d\S*$/, '') : undefined;
  if (listing.returns === 'record' && clues.inputs.some(({ example }) => example === bare)) rows[0]!.name = bare!;
  const empty = matches.find(({ wanted }) => rows.every((row) => isBlank(row[wanted.name])));
  if (!empty) return inferred;
  throw new ToolError(
    'build_failed',
    `The field "${empty.wanted.name}" is empty in each row that the example gives. Give example inputs for which it is filled.`,
  );
}
