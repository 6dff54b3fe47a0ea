import { escapeTemplate, ToolError, type JsonObject, type Page, type Row } from '#recipes';
import { mayChangeSomething } from '../net/safety.js';
import { mayWrite } from '../page/screen.js';
import type { Trial } from '../probe/prober.js';
import type { Study } from '../probe/study.js';
import { ADJOINING, controlsAround, leavesView, soundsLikeNext, type Control } from '../runtime/onward/controls.js';
import { locateShown, placesIn } from '../solve/locate.js';
import { rowsFrom, type RowsStep } from '../solve/reading.js';
import type { Layout } from '../solve/types.js';
import { unique } from '../values/text.js';
import { FULL, heldValues } from './rows.js';
import { hasLetters, holds, valuesIn } from './turns.js';

const LINKS_TRIED = 2;

/** The rows that were found are only the start of a list that stands whole at `address`, for the example. */
export class OnlyAPreview extends ToolError {
  constructor(readonly address: string) {
    super('build_failed', 'The page shows only the first rows of a longer list. Start at the page that has all of it.');
  }
}

interface List {
  input: JsonObject;
  page: Page;
  rows: Row[];
}

/** Where a page has the list's first and last row. */
function endsOn(page: Page, { rows, input }: List, { task }: Study): Layout | undefined {
  const sample = unique([rows[0]!, rows.at(-1)!]);
  const [layout] = locateShown(page, { ...task, inputs: input, sample }, 'list');
  return layout?.sightings.length === sample.length ? layout : undefined;
}

/** Links just below the last row that take the input to another page, or lead deeper into the list's own address. */
function linksBelow(list: List, study: Study): Control[] {
  const last = endsOn(list.page, list, study)?.sightings.at(-1)!.place;
  const held = heldValues(list.input, study);
  const folder = new URL(list.page.url).pathname.replace(/\/?$/, '/');
  const keepsList = (url: URL): boolean =>
    held.length > 0 ? held.every((spellings) => holds(valuesIn(url), spellings)) : url.pathname.startsWith(folder);
  return (last?.nodes ? controlsAround(last.page, last.nodes) : []).filter((control) => {
    const { kind, request, distance = Infinity, element, caption } = control;
    return (
      kind === 'link' &&
      distance <= ADJOINING &&
      leavesView(control) &&
      keepsList(request!.url) &&
      !mayWrite(element) &&
      !mayChangeSomething(request!.url, caption, held.flat())
    );
  });
}

/** The page behind the link has the list's rows as one run, and others after them. */
async function goesOn(list: List, { request }: Control, study: Study): Promise<boolean> {
  const fetch = { op: 'http', url: escapeTemplate(request!.url.href) } as const;
  const { pages } = await study.prober.observe({ strategy: 'html_fetch', lead: [], fetch, carries: [] }, list.input);
  const layout = pages[0] && endsOn(pages[0], list, study);
  if (!layout) return false;
  const firstNodes = placesIn(layout.shape, [layout.page]).map(({ nodes }) => nodes?.[0]);
  const at = layout.sightings.map(({ place }) => firstNodes.indexOf(place.nodes?.[0]));
  return at.at(-1)! - at[0]! === list.rows.length - 1 && at.at(-1)! < firstNodes.length - 1;
}

function addressForExample({ request }: Control, { input }: List, study: Study): string {
  const example = heldValues(
    Object.fromEntries(Object.keys(input).map((name) => [name, study.task.inputs[name]!])),
    study,
  );
  return heldValues(input, study).reduce(
    (address, spellings, at) =>
      address.replaceAll(encodeURIComponent(spellings.at(-1)!), () => encodeURIComponent(example[at]!.at(-1)!)),
    request!.url.href,
  );
}

/**
 * A summary page may show the first few rows, and link to the rest. A link to a wider list is told from that by a short
 * list: it has no such link, or gains nothing by it.
 */
export async function checkNoPreview(seen: Trial[], step: RowsStep, study: Study): Promise<void> {
  const [longest, ...others] = seen
    .flatMap(({ input, pages }): List[] => {
      const rows = rowsFrom(step, pages, input);
      return rows?.length ? [{ input, page: pages[0]!, rows }] : [];
    })
    .sort((a, b) => b.rows.length - a.rows.length);
  if (!longest || longest.rows.length < 2) return;
  const short = others.find(({ rows }) => rows.length < longest.rows.length * FULL);
  for (const link of linksBelow(longest, study).slice(0, LINKS_TRIED)) {
    const twin = short && linksBelow(short, study).find(({ caption }) => caption === link.caption);
    const isWorthTrying = !hasLetters(link) || soundsLikeNext(link) || (short && !twin);
    if (isWorthTrying && (await goesOn(longest, link, study)) && !(twin && (await goesOn(short, twin, study))))
      throw new OnlyAPreview(addressForExample(link, longest, study));
  }
}
