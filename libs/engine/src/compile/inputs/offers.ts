import { type HttpStep, selectAll } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import type { Exchange, Session } from '../../net/types.js';
import { place, templateOfText, type Variable } from '../../request/placing.js';
import { httpStepOf, shapeOf, shapeOfAddress } from '../../request/shape.js';
import { sessionTemplate } from '../../request/tokens.js';
import { choicesOfLinks, choicesOfRadio, choicesOfSelect, readChoices, type Choices } from './choices.js';
import { choicesOfData } from './data-choices.js';
import { choicesOfRows } from './row-choices.js';

/** The choices among which the example was picked, and the answer that holds them, if one does. */
export interface Offer extends Choices {
  exchange?: Exchange;
  /** That answer is the same for every input, though its address may name the example. */
  isMenu?: boolean;
}

/** The document behind a moment's page or one of its frames, if the choices can be read from it as it is served. */
export function servingOf({ step }: Pick<Choices, 'step'>, moment: Moment, moments: Moment[]): Exchange | undefined {
  const exchanges = moments.flatMap((each) => each.exchanges);
  const frames = selectAll('iframe[src]', pageOf(moment).html).map(({ attribs }) => attribs.src!);
  return [moment.url, ...frames]
    .map((address) => exchanges.findLast(({ kind, url }) => kind !== 'data' && url === address.split('#')[0]))
    .find((served) => step && served?.method === 'GET' && Object.keys(readChoices(step, pageOf(served))).length > 0);
}

function choicesInMarkup(example: string, moments: Moment[], at: number): Choices | undefined {
  const { control, action } = moments[at]!;
  const page = pageOf(moments[at - 1]!);
  if (!control) return undefined;
  if (action.op === 'choose') {
    const picked = action.value.split('\n');
    const chosen = control.options?.filter(({ value, label }) => picked.includes(value) || picked.includes(label));
    const choices = chosen?.length ? choicesOfSelect(control, example, page) : undefined;
    return chosen?.some(({ value }) => value === choices?.sent) ? choices : undefined;
  }
  if (action.op !== 'click') return undefined;
  return (
    choicesOfRadio(control, example, page) ??
    choicesOfLinks(control, example, page) ??
    choicesOfRows(control, example, page, moments.slice(0, at - 1).map(pageOf))
  );
}

function offerAt(example: string, moments: Moment[], at: number): Offer | undefined {
  const shown = choicesInMarkup(example, moments, at);
  if (!shown) {
    const { action, control } = moments[at]!;
    const said = templateOfText(control?.text ?? '', [{ placeholder: '', sent: example }]);
    return action.op === 'click' && said.placed.length > 0 ? choicesOfData(example, moments, at) : undefined;
  }
  const before = moments.slice(0, at);
  const isSearched = place([{ placeholder: '', sent: example }], shapeOfAddress(before.at(-1)!.url)).placed.size > 0;
  // A search finds any record. Otherwise the first page that offers them is the least narrowed by other inputs.
  const isOffering = (moment: Moment): boolean =>
    shown.step !== undefined && readChoices(shown.step, pageOf(moment))[example] === shown.sent;
  const exchange = servingOf(shown, (isSearched ? undefined : before.find(isOffering)) ?? before.at(-1)!, moments);
  const data = exchange || shown.sent === example ? undefined : choicesOfData(example, moments, at, shown);
  return data ? { ...shown, ...data, values: { ...data.values, ...shown.values } } : { ...shown, exchange };
}

/** Where the user last picked the example among others that the site knows by their own values. */
export function findOffer(example: string, moments: Moment[]): Offer | undefined {
  for (let at = moments.length - 1; at > 0; at--) {
    const offer = offerAt(example, moments, at);
    if (offer) return offer;
  }
  return undefined;
}

/** Asks again for an answer that holds choices. */
export function requestFor(
  exchange: Exchange,
  variables: Variable[],
  { site, charset, session }: { site: string; charset?: string; session?: Session },
): HttpStep | undefined {
  const shape = exchange.kind === 'data' ? shapeOf(exchange) : shapeOfAddress(exchange.url, charset);
  if (!shape) return undefined;
  const { templates } = place(variables, shape);
  return httpStepOf(shape, site, (part) => {
    const asksForJson = part.name === 'accept' && part.value.includes('json');
    const isLeftOut = part.place === 'header' && !asksForJson;
    return templates.get(part) ?? sessionTemplate(part, session) ?? (isLeftOut ? null : undefined);
  });
}
