import type { Element } from 'domhandler';
import { selectAll, textOf, type Page } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import { DETAIL_BUTTONS } from '../../lexicon/markup.js';
import { containing } from '../../lexicon/match.js';
import { bodyOf } from '../../page/dom.js';
import type { GoalHelpers } from '../../explore/goal.js';
import { holdersOf, isSafeToClick } from '../../explore/moves/clicks.js';
import { safeLinks } from '../../explore/moves/links.js';
import { hasHeader } from '../../page/columns.js';
import type { Listing } from '../../page/listings.js';
import type { Link } from '../../page/row-links.js';
import { captionOf } from '../../page/screen.js';
import { listingsOn } from './listings.js';
import { countOf, matchFields, type FieldMatch } from './match.js';
import type { RankedListing, Setting } from './ranking.js';

/** A row's own page, read for the fields that its list lacks. */
export interface OwnPage {
  row: number;
  page: Page;
  listing: Listing;
  matches: FieldMatch[];
}

const ROWS_OPENED = 3;
const ROWS_DRAWN = 2;

/** The longest value of a row that is known for certain. */
function telltaleOf({ matches }: RankedListing, row: number): string {
  const texts = matches.flatMap(({ verdict, candidates }) =>
    verdict === 'sure' ? candidates[0]!.column.texts[row]! : [],
  );
  return texts.sort((a, b) => b.length - a.length)[0] ?? '';
}

/** Its title's link, or else its first: any other leads to something that the row only mentions. */
function ownLink({ listing }: RankedListing, row: number, setting: Setting): Link | undefined {
  const links = listing.rows[row]!.flatMap((node) => safeLinks(setting, node));
  const title = listing.columns.find((column) => column.isHeading && !hasHeader(column));
  return links.find(({ label }) => label === title?.texts[row]) ?? links[0];
}

function read(
  page: Page,
  responses: Page[],
  ranked: RankedListing,
  row: number,
  setting: Setting,
): OwnPage | undefined {
  if (!textOf(bodyOf(page)).includes(telltaleOf(ranked, row)) && !page.text.includes(`"${telltaleOf(ranked, row)}"`))
    return undefined;
  const [listing] = listingsOn(page, 'record', responses, setting.screen.headings());
  const lacking = ranked.matches.filter(({ verdict }) => verdict === 'unknown').map(({ wanted }) => wanted);
  const matches = listing ? matchFields(lacking, listing, setting.sentence, page) : [];
  return listing && countOf(matches, 'unknown') === 0 ? { row, page, listing, matches } : undefined;
}

function scriptedOpener(ranked: RankedListing, row: number, { screen, clues }: Setting): Element | undefined {
  const inside = ranked.listing.rows[row]!.flatMap((node) => [node, ...selectAll('*', node)]);
  const buttons = inside.filter((each) => each.name === 'button' && containing(DETAIL_BUTTONS).test(captionOf(each)));
  const titles = holdersOf(telltaleOf(ranked, row), inside).filter((each) => screen.looksClickable(each));
  return [...buttons, ...titles].find((each) => isSafeToClick(each, screen, clues.data));
}

export async function readOwnPages(ranked: RankedListing, setting: Setting, helpers: GoalHelpers): Promise<OwnPage[]> {
  const rows = ranked.kept.slice(0, ROWS_OPENED);
  const links = rows.map((row) => ownLink(ranked, row, setting));
  const served = await Promise.all(links.map(async (link) => link && helpers.fetch(link.url.href)));
  const found = served.flatMap((page, at) => (page && read(page, [], ranked, rows[at]!, setting)) ?? []);
  const isDrawn = !served[0] || !textOf(bodyOf(served[0])).includes(telltaleOf(ranked, rows[0]!));
  if (found.length > 0 || !isDrawn) return found;

  // If only one row were known whole, its own page would fit it better than the list does.
  for (const [at, row] of rows.slice(0, ROWS_DRAWN).entries()) {
    const element = links[at]?.element ?? scriptedOpener(ranked, row, setting);
    if (!element || found.length < at) break;
    const about = `the row's own page behind "${captionOf(element).slice(0, 40)}"`;
    await helpers.open(
      { key: '', about, gestures: [{ op: 'click', element }], promise: 0, marks: [] },
      ({ screen, moments }) => {
        const responses = moments
          .flatMap(({ exchanges }) => exchanges)
          .filter(isAnswered)
          .map(pageOf);
        const own = read(screen.page, responses, ranked, row, setting);
        if (own) found.push(own);
        // One is enough to show the way.
        return own !== undefined && at === 0;
      },
    );
  }
  return found;
}
