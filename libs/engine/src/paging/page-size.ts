import { selectAll, textOf, type HttpStep, type Json, type JsonObject, type Page } from '#recipes';
import { pageOf } from '../capture/pages.js';
import type { Moment } from '../capture/types.js';
import { exactly } from '../lexicon/match.js';
import { LARGEST_SIZES } from '../lexicon/paging.js';
import { mayBeSizeName } from '../lexicon/parameters.js';
import { lastName, leavesOf, type Keys } from '../page/json-leaves.js';
import { asText, unique } from '../values/text.js';

/** A value of a request that may set how many rows a page has. */
export interface SizeSetting {
  /** Where it stands in the step, such as `['query', 'per_page']`. */
  keys: Keys;
  /** Undefined if the request leaves it out. */
  sent?: string | number;
  /** The sizes that the site's own links and controls have, largest first. */
  offered: string[];
}

export const SITE_MAXIMUM = exactly(LARGEST_SIZES);
const LARGEST_OFFERED = 1000;
const COUNT = /^[1-9]\d{0,5}$/;

/** The step with one value of its request set, or left out. */
export function withValue(step: HttpStep, keys: Keys, value: Json | undefined): HttpStep {
  const changed = structuredClone(step);
  let holder = changed as unknown as JsonObject;
  for (const key of keys.slice(0, -1)) holder = (holder[key] ??= {}) as JsonObject;
  if (value === undefined) delete holder[keys.at(-1)!];
  else holder[keys.at(-1)!] = value;
  return changed;
}

/** The constants of a request that are named as a page's size. */
export function sizesSent({ query = {}, form = {}, multipart = {}, json = {} }: HttpStep): SizeSetting[] {
  return leavesOf({ query, form, multipart, json }).flatMap(({ keys, value }) => {
    const isSize = mayBeSizeName(lastName(keys)) && (COUNT.test(asText(value)) || SITE_MAXIMUM.test(asText(value)));
    return isSize ? { keys, sent: value as string | number, offered: [] } : [];
  });
}

/** Parameters and their values. A link counts if it is named as a size, or shows nothing but the value. */
function choicesOn(page: Page): [string, string][] {
  const inLinks = selectAll('a[href*="?"]', page.html).flatMap((link) => {
    const pairs = [...new URLSearchParams(/\?([^#]*)/.exec(link.attribs.href!)?.[1])];
    return pairs.filter(([name, value]) => mayBeSizeName(name) || textOf(link) === value);
  });
  const inSelects = selectAll('select[name]', page.html).flatMap((select) =>
    selectAll('option', select).map((option): [string, string] => [
      select.attribs.name!,
      option.attribs.value ?? textOf(option),
    ]),
  );
  const inInputs = selectAll('input[name][value], button[name][value]', page.html).map(
    ({ attribs }): [string, string] => [attribs.name!, attribs.value!],
  );
  return [...inLinks, ...inSelects, ...inInputs].filter(([, value]) => COUNT.test(value) || SITE_MAXIMUM.test(value));
}

function rank(size: string): number {
  return SITE_MAXIMUM.test(size) ? LARGEST_OFFERED : Number(size);
}

/** Under any name, a few round numbers to choose from are likely sizes. Page numbers and years are not all round. */
function areUsualSizes(values: string[]): boolean {
  return values.length >= 2 && values.every((value) => rank(value) % 5 === 0 || rank(value) % 12 === 0);
}

/** Guesses, likeliest first, from the request itself and from the page on which the task ended. */
export function sizeSettings(step: HttpStep, approach: Moment[]): SizeSetting[] {
  const choices = choicesOn(pageOf(approach.at(-1)!));
  const valuesOf = (name: string): string[] => unique(choices.flatMap(([own, value]) => (own === name ? value : [])));
  const offeredFor = (name: string): string[] =>
    valuesOf(name)
      .filter((value) => rank(value) <= LARGEST_OFFERED)
      .sort((a, b) => rank(b) - rank(a));
  const sent = sizesSent(step).map((setting) => ({ ...setting, offered: offeredFor(lastName(setting.keys)) }));

  const names = unique(choices.map(([name]) => name)).filter(
    (name) => name !== '__proto__' && !sent.some(({ keys }) => lastName(keys) === name),
  );
  const likely = unique([...names.filter(mayBeSizeName), ...names.filter((name) => areUsualSizes(valuesOf(name)))]);
  const place = step.form ? 'form' : 'query';
  const shown = likely.flatMap((name) => {
    const own = step[place]?.[name];
    // One that carries an input or the page's number is taken.
    if (own !== undefined && !(typeof own === 'string' && COUNT.test(own))) return [];
    return { keys: [place, name], sent: own, offered: offeredFor(name) };
  });
  return [...sent, ...shown.filter(({ offered }) => offered.length > 0)];
}
