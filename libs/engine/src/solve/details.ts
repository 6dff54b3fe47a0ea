import type { EachStep, Page, Place } from '#recipes';
import { NOBODY, ONLY_READS } from '../questions/types.js';
import type { ListedRow } from '../probe/row-changes.js';
import type { Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import { asText, isBlank, spread, unique } from '../values/text.js';
import { DETAIL_LOCAL, type Lead, LEADS_TRIED, linkLeads, requestLeads, subtask } from './detail-leads.js';
import { readAll } from './proposals.js';
import { briefly, fitFields, withRivals } from './fields.js';
import { locate, placesIn } from './locate.js';
import type { Sighting } from './types.js';

export interface Details {
  lead: Lead;
  step: EachStep;
}

/** The rows that the compiler has seen, and how a page holds them. */
export interface SeenList {
  shape: RowsShape;
  places: Place[];
}

const PAGES_STUDIED = 10;

function visit(lead: Lead, places: Place[], study: Study): Promise<(Page | undefined)[]> {
  const values = readAll(lead.reader, places);
  return Promise.all(
    values.map(async (value) =>
      typeof value === 'symbol' || isBlank(value)
        ? undefined
        : study.prober.detail(lead.request, study.task.inputs, DETAIL_LOCAL, asText(value)),
    ),
  );
}

/** The further rows whose pages a reading is learned from: none after one has shown that opening changes them. */
async function rowsToStudy(lead: Lead, { shape, places }: SeenList, study: Study): Promise<Place[]> {
  const { prober } = study;
  const keyed = (some: Place[]): ListedRow[] =>
    readAll(lead.reader, some).flatMap((value, at) =>
      typeof value === 'symbol' || isBlank(value) ? [] : { key: asText(value), place: some[at]! },
    );
  const rows = unique(keyed(places.filter(({ page }) => prober.canReadAgain(page))), ({ key }) => key);
  const readAgain = async ({ place }: ListedRow): Promise<ListedRow[] | undefined> => {
    const page = await prober.readAgain(place.page);
    return page && keyed(placesIn(shape, [page]));
  };
  const open = ({ place }: ListedRow): Promise<unknown> => visit(lead, [place], study);
  const tried = await prober.openings.try({ rows, readAgain, open }, (line) => study.report(line));
  const opened = tried.map(({ place }) => place);
  return prober.openings.change ? opened : [...opened, ...spread(places, PAGES_STUDIED - opened.length)];
}

async function tryLead(
  lead: Lead,
  sightings: Sighting[],
  lacking: string[],
  list: SeenList,
  study: Study,
): Promise<Details | undefined> {
  if (lead.question && (await (study.asker ?? NOBODY).ask(lead.question)) !== ONLY_READS) return undefined;
  const pages = await visit(
    lead,
    sightings.map(({ place }) => place),
    study,
  );
  if (pages.includes(undefined)) return undefined;
  const richest = sightings
    .map(({ row }, at) => ({ row, page: pages[at]! }))
    .sort((a, b) => JSON.stringify(b.row).length - JSON.stringify(a.row).length)[0]!;
  const [layout] = locate(richest.page, subtask(study.task, [richest.row], lacking), 'record');
  const found = layout && pages.map((page) => placesIn(layout.shape, [page!]));
  if (!layout || found!.some((each) => each.length !== 1)) return undefined;
  const seen = sightings.map(({ row }, at) => ({ row, place: found![at]![0]! }));
  if (
    fitFields(
      lacking,
      seen,
      seen.map(({ place }) => place),
      true,
    ).lacking.length > 0
  )
    return undefined;

  const more = (await visit(lead, await rowsToStudy(lead, list, study), study)).flatMap((page) => page ?? []);
  const {
    readers,
    contested,
    cutShort,
    lacking: still,
  } = fitFields(
    lacking,
    seen,
    placesIn(layout.shape, [...(pages as Page[]), ...more]),
    true,
    [],
    study.task.picked?.names,
  );
  const fields = Object.fromEntries(
    Object.entries(readers).map(([field, reader]) => [
      field,
      briefly(contested[field] ? withRivals(contested[field]) : reader),
    ]),
  );
  return still.length + cutShort.length > 0
    ? undefined
    : { lead, step: { op: 'each', steps: [lead.request, { ...layout.shape, fields }] } };
}

/** Finds the fields that a list lacks on each row's own page. */
export async function fitDetails(
  sightings: Sighting[],
  lacking: string[],
  list: SeenList,
  study: Study,
): Promise<Details | undefined> {
  study.report(`looking for ${lacking.join(', ')} on the rows' own pages`);
  const leads = [
    ...requestLeads(sightings, lacking, list.places, study).slice(0, LEADS_TRIED),
    ...linkLeads(sightings[0]!, list.places, study),
  ];
  for (const lead of unique(leads, (each) => JSON.stringify(each))) {
    const details = await tryLead(lead, sightings, lacking, list, study);
    if (details) return details;
  }
  return undefined;
}

/** The links of a row that lead to the folder in which this page is. */
function leadsBeside(page: Page, sighting: Sighting, places: Place[], study: Study): Lead[] {
  const folderOf = (url: string): string => new URL(url).pathname.replace(/[^/]*\/?$/, '');
  return linkLeads(sighting, places, study).filter(({ reader }) => {
    const [address] = readAll(reader, [sighting.place]);
    return typeof address === 'string' && folderOf(address) === folderOf(page.url);
  });
}

export function isBesideRowPages(page: Page, [sighting]: Sighting[], places: Place[], study: Study): boolean {
  return leadsBeside(page, sighting!, places, study).length > 0;
}

/** Reads a row from its own page, for a search that goes straight there when it has one match. */
export async function fitSingleHit(
  sightings: Sighting[],
  hit: Page,
  list: SeenList,
  study: Study,
): Promise<Details | undefined> {
  for (const lead of leadsBeside(hit, sightings[0]!, list.places, study)) {
    const details = await tryLead(lead, sightings, study.task.fields, list, study);
    if (details) return details;
  }
  return undefined;
}
