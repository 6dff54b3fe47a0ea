import type { Element } from 'domhandler';
import {
  selectAll,
  textOf,
  type EachStep,
  type HttpStep,
  type Json,
  type Page,
  type Place,
  type Reader,
} from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { mayChangeSomething } from '../net/safety.js';
import { addressOf } from '../page/dom.js';
import { leavesOf } from '../page/json-leaves.js';
import { actingAddresses, type Link, namesRow } from '../page/row-links.js';
import { captionOf } from '../page/screen.js';
import { ABOUT_ROWS, onlyReadsQuestion } from '../questions/only-reads.js';
import { NOBODY, ONLY_READS, type ClosedQuestion } from '../questions/types.js';
import { place as placeVariables } from '../request/placing.js';
import { httpStepOf, shapeOf } from '../request/shape.js';
import { sessionTemplate } from '../request/tokens.js';
import type { ListedRow } from '../probe/row-changes.js';
import type { Study } from '../probe/study.js';
import type { RowsShape } from '../probe/types.js';
import type { Task } from '../spec/task.js';
import { asText, isBlank, spread, unique } from '../values/text.js';
import { readAll } from './proposals.js';
import { bestReader, briefly, fitFields, withRivals } from './fields.js';
import { locate, placesIn } from './locate.js';
import type { Sighting } from './types.js';

/** How to get from a row to its own page: a value of the row, and the request that it goes into. */
interface Lead {
  reader: Reader;
  request: HttpStep;
  /** To be answered before it is followed. */
  question?: ClosedQuestion;
}

export interface Details {
  lead: Lead;
  step: EachStep;
}

/** The rows that the compiler has seen, and how a page holds them. */
export interface SeenList {
  shape: RowsShape;
  places: Place[];
}

export const DETAIL_LOCAL = 'detail';
const LEADS_TRIED = 6;
const ROWS_COMPARED = 5;
const PAGES_STUDIED = 10;

function readerOfLead(place: Place, value: Json, places: Place[]): Reader[] {
  const best = bestReader(DETAIL_LOCAL, [{ place, value }], places);
  return best ? [best.reader] : [];
}

function anchorsIn({ nodes }: Place): Element[] {
  return nodes?.flatMap((node) => (node.name === 'a' ? node : selectAll('a[href]', node))) ?? [];
}

/** The links of a row that stay on the site; those that the user followed come first. */
function linkLeads({ place, row }: Sighting, places: Place[], { task, moments }: Study): Lead[] {
  const anchors = anchorsIn(place);
  anchors.sort((a, b) => Number(namesRow(b, row)) - Number(namesRow(a, row)));
  const links = anchors.flatMap((element): Link[] => {
    const url = addressOf(element, place.page);
    return url ? [{ element, url, label: captionOf(element) }] : [];
  });
  const inMarkup = links.flatMap(({ element, url }) => (mayChangeSomething(url, textOf(element)) ? [] : url));
  const inJson = leavesOf(place.json ?? null).flatMap(({ value }) =>
    typeof value === 'string' && /^(https?:\/)?\//.test(value) && URL.canParse(value, place.page.url)
      ? new URL(value, place.page.url)
      : [],
  );
  const urls = [...inMarkup, ...inJson.filter((url) => !mayChangeSomething(url, ''))].filter(
    ({ origin }) => origin === task.site,
  );
  const wasVisited = (href: string): number => Number(moments.some(({ url }) => url === href));
  const others = spread(
    places.filter((each) => each.nodes?.[0] !== place.nodes?.[0]),
    ROWS_COMPARED,
  );
  const isInOtherRows = ({ label }: Link): boolean =>
    others.length > 0 && others.every((other) => anchorsIn(other).some((each) => captionOf(each) === label));
  const acting = actingAddresses(
    links,
    (link) => isInOtherRows(link) && !namesRow(link.element, row) && !wasVisited(link.url.href),
  );
  const request: HttpStep = { op: 'http', method: 'GET', url: `{{row.${DETAIL_LOCAL}}}` };
  return unique(urls.map(({ href }) => href))
    .sort((a, b) => wasVisited(b) - wasVisited(a) || Number(acting.has(a)) - Number(acting.has(b)))
    .slice(0, LEADS_TRIED)
    .flatMap((href) => {
      const caption = links.find(({ url }) => url.href === href)?.label ?? '';
      const asked =
        acting.has(href) &&
        onlyReadsQuestion(
          { method: 'GET', url: href, fields: [] },
          ABOUT_ROWS,
          `The link "${caption.slice(0, 60)}"`,
          caption.slice(0, 40),
        );
      return readerOfLead(place, href, places).map((reader) => ({
        reader,
        request,
        ...(asked && { question: asked }),
      }));
    });
}

/** Requests of the capture that were sent with a value of a sample row, and answered with what that row lacks. */
function requestLeads(sightings: Sighting[], lacking: string[], places: Place[], study: Study): Lead[] {
  const exchanges = study.moments.flatMap((moment) => moment.exchanges).filter(isAnswered);
  return sightings.flatMap(({ place, row }) =>
    exchanges.flatMap((exchange) => {
      const isUseful =
        (exchange.kind === 'data' || !place.nodes) &&
        locate(pageOf(exchange), subtask(study.task, [row], lacking), 'record').length > 0;
      const shape = isUseful ? shapeOf(exchange) : undefined;
      const ids = shape?.parts.filter((part) => part.place !== 'header' && part.value !== '').reverse() ?? [];
      return ids.flatMap(({ value }) =>
        readerOfLead(place, value, places).map((reader) => {
          const { templates } = placeVariables(
            [{ placeholder: `row.${DETAIL_LOCAL}`, sent: value }, ...study.bindings],
            shape!,
          );
          const request = httpStepOf(
            shape!,
            study.task.site,
            (part) =>
              templates.get(part) ??
              sessionTemplate(part, study.prober.session) ??
              (part.place === 'header' ? null : undefined),
          );
          return { reader, request };
        }),
      );
    }),
  );
}

function subtask(task: Task, sample: Task['sample'], fields: string[]): Task {
  return {
    ...task,
    fields,
    reader: undefined,
    sample: sample.map((row) => Object.fromEntries(fields.map((field) => [field, row[field] ?? null]))),
  };
}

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
