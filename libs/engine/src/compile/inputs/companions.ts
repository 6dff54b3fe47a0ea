import { escapeTemplate, textOf, type LookupStep, type Page, type SelectStep } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import { bodyOf, lineage } from '../../page/dom.js';
import { ROW_TAGS } from '../../page/tables.js';
import type { Prober } from '../../probe/prober.js';
import type { Binding } from '../../request/binding.js';
import { partId, shapeOfAddress, type Part } from '../../request/shape.js';
import type { Task } from '../../spec/task.js';
import { unique } from '../../values/text.js';
import { readChoices } from './choices.js';
import { linksOf } from './links.js';
import { requestFor, servingOf } from './offers.js';
import { linkedRows } from './row-choices.js';

/** A part of a record's address that changes along with the input, such as its latest version. */
interface Companion {
  part: Part;
  step: SelectStep;
  /** By the input's value. */
  values: Record<string, string>;
}

const LEVELS_OF_A_ROW = 5;
const MOST_COMPANIONS = 2;

function companionsIn(href: string, example: string, page: Page): Companion[] {
  const { parts } = shapeOfAddress(href);
  const own = parts.find(({ value }) => value === example);
  const link = linksOf(page).find(({ url }) => url.href === href)?.element;
  if (!own || !link) return [];
  const row = lineage(link).find(({ name }, level) => level < LEVELS_OF_A_ROW && ROW_TAGS.has(name)) ?? link;
  const rows = linkedRows(row, href, [page]);
  if (!rows || rows.places.length < 2) return [];
  return parts
    .filter((part) => partId(part) !== partId(own) && part.place !== 'fragment')
    .map((part): Companion => {
      const step = rows.choicesBy(rows.partOf(own), rows.partOf(part));
      return { part, step, values: readChoices(step, page) };
    })
    .filter(({ part, values }) => values[example] === part.value && unique(Object.values(values)).length > 1);
}

/** Another record's address gives another page with the example's value in this part than with its own. */
async function matters(href: string, example: string, { part, values }: Companion, prober: Prober): Promise<boolean> {
  const [label, value] = Object.entries(values).find(([, each]) => each !== part.value)!;
  const swap = (address: string, from: string, to: string): string => {
    const at = address.lastIndexOf(encodeURIComponent(from));
    return at < 0
      ? address
      : address.slice(0, at) + encodeURIComponent(to) + address.slice(at + encodeURIComponent(from).length);
  };
  const mixed = swap(href, example, label);
  const [ours, theirs] = await Promise.all(
    [mixed, swap(mixed, part.value, value)].map(async (url) => {
      const fetch = { op: 'http', url: escapeTemplate(url) } as const;
      return (await prober.observe({ strategy: 'html_fetch', lead: [], fetch, carries: [] }, {})).pages[0];
    }),
  );
  return !!theirs && (!ours || (ours.url !== theirs.url && textOf(bodyOf(ours)) !== textOf(bodyOf(theirs))));
}

/** Adds the values that the site needs beside an input, and that only the input's row in a list tells. */
export async function withCompanions(
  bindings: Binding[],
  moments: Moment[],
  { site }: Task,
  prober: Prober,
): Promise<Binding[]> {
  const at = moments.findLastIndex(({ control }) => control?.href !== undefined);
  const [list, href] = [moments[at - 1], moments[at]?.control?.href];
  if (!list || !href || !URL.canParse(href)) return bindings;
  const taken = new Set(bindings.map(({ sent }) => sent));
  const added: Binding[] = [];
  for (const binding of bindings.filter(({ lookup }) => !lookup)) {
    const { input, sent } = binding;
    const companions = companionsIn(href, sent, pageOf(list)).filter(({ part }) => !taken.has(part.value));
    for (const companion of companions.slice(0, MOST_COMPANIONS)) {
      const { part, step, values } = companion;
      const served = servingOf({ step }, list, moments);
      const request = served && requestFor(served, bindings, { site, charset: list.charset });
      if (!request || !(await matters(href, sent, companion, prober))) continue;
      const as = `${input}_${added.length + 2}`;
      const lookup: LookupStep = { op: 'lookup', input, as, choices: {}, refresh: [request, step], fresh: true };
      const variable = { placeholder: `vars.${as}`, sent: part.value, parameter: part.name, isWholeOnly: true };
      added.push({ ...variable, input, lookup, alternatives: [], isPickedByLink: true });
      binding.alternatives = unique([...Object.keys(values), ...binding.alternatives]).filter((each) => each !== sent);
      taken.add(part.value);
    }
  }
  return [...bindings, ...added];
}
