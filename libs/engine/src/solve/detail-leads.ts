import type { Element } from 'domhandler';
import { type HttpStep, type Json, type Place, type Reader, selectAll, textOf } from '#recipes';
import { isAnswered, pageOf } from '../capture/pages.js';
import { mayChangeSomething } from '../net/safety.js';
import { addressOf } from '../page/dom.js';
import { leavesOf } from '../page/json-leaves.js';
import { actingAddresses, type Link, namesRow } from '../page/row-links.js';
import { captionOf } from '../page/screen.js';
import type { Study } from '../probe/study.js';
import { ABOUT_ROWS, onlyReadsQuestion } from '../questions/only-reads.js';
import type { ClosedQuestion } from '../questions/types.js';
import { place as placeVariables } from '../request/placing.js';
import { httpStepOf, shapeOf } from '../request/shape.js';
import { sessionTemplate } from '../request/tokens.js';
import type { Task } from '../spec/task.js';
import { spread, unique } from '../values/text.js';
import { bestReader } from './fields.js';
import { locate } from './locate.js';
import type { Sighting } from './types.js';

/** How to get from a row to its own page: a value of the row, and the request that it goes into. */
export interface Lead {
  reader: Reader;
  request: HttpStep;
  /** To be answered before it is followed. */
  question?: ClosedQuestion;
}

export const DETAIL_LOCAL = 'detail';

export const LEADS_TRIED = 6;

const ROWS_COMPARED = 5;

function readerOfLead(place: Place, value: Json, places: Place[]): Reader[] {
  const best = bestReader(DETAIL_LOCAL, [{ place, value }], places);
  return best ? [best.reader] : [];
}

function anchorsIn({ nodes }: Place): Element[] {
  return nodes?.flatMap((node) => (node.name === 'a' ? node : selectAll('a[href]', node))) ?? [];
}

/** The links of a row that stay on the site; those that the user followed come first. */
export function linkLeads({ place, row }: Sighting, places: Place[], { task, moments }: Study): Lead[] {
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
export function requestLeads(sightings: Sighting[], lacking: string[], places: Place[], study: Study): Lead[] {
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

export function subtask(task: Task, sample: Task['sample'], fields: string[]): Task {
  return {
    ...task,
    fields,
    reader: undefined,
    sample: sample.map((row) => Object.fromEntries(fields.map((field) => [field, row[field] ?? null]))),
  };
}
