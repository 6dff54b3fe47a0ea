import type { Element } from 'domhandler';
import { selectAll, textOf, type Page } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import { mayChangeSomething } from '../../net/safety.js';
import { lineage } from '../../page/dom.js';
import { attributeIs } from '../../page/selectors.js';
import { addressWith } from '../../request/address-with.js';
import { shapeOfAddress, type Part } from '../../request/shape.js';
import { formsOf } from '../../request/spellings.js';
import { choicesOfSelect, type Choices } from './choices.js';
import { linksOf } from './links.js';
import { servingOf, type Offer } from './offers.js';

// A task that starts on its result has no action that shows an input's control. The start address names it instead.

export const TEXT_FIELDS = 'input[name]:is(:not([type]), [type="text" i], [type="search" i])';

function partsOfStart([start]: Moment[]): Part[] {
  return start && URL.canParse(start.url) ? shapeOfAddress(start.url).parts : [];
}

/** The parameter of the start address whose value is the example. */
export function startParameter(example: string, moments: Moment[]): string | undefined {
  return partsOfStart(moments).find(({ place, value }) => place === 'query' && value === example)?.name;
}

function optionsOf(select: Element): { label: string; value: string }[] {
  return selectAll('option:not([disabled])', select).map((option) => ({
    label: textOf(option),
    value: option.attribs.value ?? textOf(option),
  }));
}

/** The choices of the select that sets this parameter, if the example is one of them. */
export function choicesOfParameter(name: string, example: string, page: Page): Choices | undefined {
  const [select] = selectAll(`select${attributeIs('name', name)}`, page.html);
  return select && choicesOfSelect({ tag: 'select', text: '', name, options: optionsOf(select) }, example, page);
}

/** The values of the selects and groups of boxes in which the start address has picked the example. */
export function valuesInControls(example: string, moments: Moment[], pages: Page[]): string[] {
  if (!partsOfStart(moments).some(({ value }) => value === example)) return [];
  const name = startParameter(example, moments);
  // Any select may have the same number, such as that of the page's size.
  const isOwn = ({ attribs }: Element): boolean => /\p{L}/u.test(example) || (!!name && attribs.name === name);
  const groups = pages.flatMap(({ html }) => [
    ...selectAll('select', html)
      .filter(isOwn)
      .map((select) => optionsOf(select).map(({ value }) => value)),
    (name ? selectAll(`input${attributeIs('name', name)}:is([type="radio" i], [type="checkbox" i])`, html) : []).map(
      ({ attribs }) => attribs.value ?? '',
    ),
  ]);
  return groups.filter((values) => values.includes(example)).flat();
}

/** Typing the example into a form of these pages would lead to the start address. */
export function isTypedIntoStart(example: string, moments: Moment[], pages: Page[]): boolean {
  const name = startParameter(example, moments);
  const leadsToStart = (field: Element, page: Page): boolean => {
    const { action = '', method = 'get' } = lineage(field).find((each) => each.name === 'form')?.attribs ?? {};
    const path = URL.canParse(action, page.url) && page.resolve(action).pathname;
    return method.toLowerCase() === 'get' && path === new URL(moments[0]!.url).pathname;
  };
  return pages.some((page) =>
    selectAll(`${TEXT_FIELDS}, input[name][type="number" i]`, page.html).some(
      (field) => field.attribs.name === name && leadsToStart(field, page),
    ),
  );
}

/** The select in which the start address has picked the example, where the site knows its labels by values of its own. */
export function offerOfStartForm(example: string, moments: Moment[], elsewhere: Moment[]): Offer | undefined {
  const parameters = partsOfStart(moments).filter(({ place, value }) => place === 'query' && value !== '');
  const isEntered = moments.some(({ action }) => action.op === 'fill' && action.value.includes(example));
  if (isEntered || startParameter(example, moments)) return undefined;
  for (const moment of [...elsewhere, ...moments.slice(0, 1)]) {
    for (const { name, value } of parameters) {
      const choices = choicesOfParameter(name, example, pageOf(moment));
      const isSpelled = ([label, sent]: [string, string]): boolean => sent === '' || formsOf(label).has(sent);
      if (choices?.sent === value && !Object.entries(choices.values).every(isSpelled))
        return { ...choices, exchange: servingOf(choices, moment, [moment]), isMenu: true };
    }
  }
  return undefined;
}

/** Where the form may be if the result page lacks it: at the start address without the example, or on the front page. */
export function pagesBeforeStart(example: string, moments: Moment[]): string[] {
  const name = startParameter(example, moments);
  if (!name) return [];
  const bare = new URL(addressWith(moments[0]!.url, [[{ place: 'query', name }, null]]));
  const front = linksOf(pageOf(moments[0]!)).find(({ url }) => url.href === `${bare.origin}/`)?.url;
  return [bare, ...(front ? [front] : [])].filter((url) => !mayChangeSomething(url, '')).map(({ href }) => href);
}
