import { escapeTemplate, formFields, selectAll, type HttpStep, type JsonObject, type LookupStep } from '#recipes';
import type { Page } from '#recipes';
import { pageByControl } from '../../paging/by-control.js';
import type { HttpRoute } from '../../probe/prober.js';
import { DeadEnd, type Study } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import { signsOn } from '../../runtime/onward/signs.js';
import type { RowsStep } from '../../solve/reading.js';
import { asText } from '../../values/text.js';
import { readChoices } from './choices.js';
import { TEXT_FIELDS } from './start-form.js';

function routeOf(fetch: HttpStep): HttpRoute {
  return { strategy: 'html_fetch', lead: [], fetch, carries: [], tokens: new Map(), rewritten: () => fetch };
}

/** The list asked through each of its own search boxes. A form that keeps the list's address and is sent by GET reads. */
function searchesOn(page: Page, list: HttpStep, input: string): HttpStep[] {
  const { pathname } = new URL(page.url);
  return selectAll('form', page.html).flatMap((form) => {
    const { action = '', method = 'get' } = form.attribs;
    const [field, another] = selectAll(TEXT_FIELDS, form);
    const keepsAddress = URL.canParse(action, page.url) && page.resolve(action).pathname === pathname;
    if (!field || another || !keepsAddress || method.toLowerCase() !== 'get') return [];
    const fixed = formFields(form, field, page.html).map(([name, value]) => [name, escapeTemplate(value)] as const);
    const query = { ...Object.fromEntries(fixed), ...list.query, [field.attribs.name!]: `{{input.${input}}}` };
    return { ...list, query };
  });
}

/** Makes a lookup reach the choices on a list's later pages: through its search, or else page by page. */
async function reachingAll(lookup: LookupStep, { alternatives }: Binding, study: Study): Promise<LookupStep> {
  const { prober, task } = study;
  const [list, step] = lookup.refresh as [HttpStep, RowsStep];
  const isSearched = JSON.stringify(list).includes(`{{input.${lookup.input}`);
  if (isSearched || step.op !== 'select') return lookup;
  const others: JsonObject = { ...task.inputs };
  delete others[lookup.input];
  const first = await prober.observe(routeOf(list), others);
  const [page] = first.pages;
  if (!page || signsOn(page, step, true).every(({ kind }) => kind === 'vague')) return lookup;

  const known = readChoices(step, page);
  const labels = [asText(task.inputs[lookup.input]), ...alternatives.slice(-1)];
  for (const search of searchesOn(page, list, lookup.input)) {
    const trials = labels.map((label) => prober.observe(routeOf(search), { ...others, [lookup.input]: label }));
    const found = (await Promise.all(trials)).map(({ pages: [hits] }) => (hits ? readChoices(step, hits) : {}));
    const findsIt = (hits: Record<string, string>, at: number): boolean =>
      Object.hasOwn(hits, labels[at]!) && Object.keys(hits).length < Object.keys(known).length;
    if (found.every(findsIt)) return { ...lookup, choices: {}, refresh: [search, step], search: 'equal' };
  }
  const lists = { route: routeOf(list), firstPages: [first], unmatched: [] };
  const unasked = { ...study, approach: [], asker: undefined };
  const paged = await pageByControl(lists, step, unasked).catch((error: unknown) => {
    if (!(error instanceof DeadEnd)) throw error;
  });
  return paged ? { ...lookup, refresh: [paged.fetch, step] } : lookup;
}

/** The page on which the example was picked may be only the first of its list. */
export async function reachAllChoices(study: Study): Promise<void> {
  for (const binding of study.bindings) {
    const isListed =
      binding.lookup?.refresh && binding.isPickedByLink && !Array.isArray(study.task.inputs[binding.input]);
    if (isListed) binding.lookup = await reachingAll(binding.lookup!, binding, study);
  }
}
