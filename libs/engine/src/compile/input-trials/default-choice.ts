import { filterOf } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Exchange } from '../../net/types.js';
import type { Study } from '../../probe/study.js';
import type { RowsShape } from '../../probe/types.js';
import { addressWith } from '../../request/address-with.js';
import { sentFor, type Binding } from '../../request/binding.js';
import { place } from '../../request/placing.js';
import { shapeOf, shapeOfAddress, type Part } from '../../request/shape.js';
import { placesIn } from '../../solve/locate.js';
import { sameText } from '../../values/text.js';
import { defaultEntryOf, keyOfAddress, type DefaultEntry } from '../inputs/default-entry.js';

/** Whether the site has the list under the entry's name too, so that it needs no rule of its own. */
async function isKnownByName(
  { label }: DefaultEntry,
  part: Part,
  address: URL,
  binding: Binding,
  { prober }: Study,
): Promise<boolean> {
  // Where an unknown value in a query is not refused, it may as well give no rows or all of them.
  if (binding.lookup || part.place === 'query') return false;
  const sent = sentFor(binding, { [binding.input]: label });
  if (!sent) return true;
  const segment = encodeURIComponent(part.value === part.value.toLowerCase() ? sent.toLowerCase() : sent);
  const spelled = new URL(addressWith(address.href, [[part, segment]]));
  return mayChangeSomething(spelled, label) || (await prober.fetch(spelled.href)) !== undefined;
}

async function defaultOf(binding: Binding, shape: RowsShape, study: Study): Promise<string | undefined> {
  const { approach, prober, task } = study;
  const example = task.inputs[binding.input];
  const address = new URL(approach.at(-1)!.url);
  const [part, another] = shapeOfAddress(address.href).parts.filter(({ value }) => sameText(value, binding.sent));
  if (typeof example !== 'string' || (part?.place !== 'path' && part?.place !== 'query') || another) return undefined;
  const entry = defaultEntryOf(part, address, example, approach.slice(-2).map(pageOf));
  const known = [example, ...(binding.lookup ? Object.keys(binding.lookup.choices) : [])];
  if (!entry || known.some((label) => sameText(label, entry.label))) return undefined;
  // Another request, such as a script's for the rows, may know the entry by its name.
  const carriesToo = (exchange: Exchange): boolean => {
    const request = keyOfAddress(new URL(exchange.url)) === keyOfAddress(address) ? undefined : shapeOf(exchange);
    return request !== undefined && place([binding], request).placed.size > 0;
  };
  if (approach.some(({ exchanges }) => exchanges.some(carriesToo))) return undefined;
  if (await isKnownByName(entry, part, address, binding, study)) return undefined;
  const page = await prober.fetch(entry.url.href);
  return page && entry.isOfMenu(page) && (entry.isEmpty || placesIn(shape, [page]).length > 0)
    ? entry.label
    : undefined;
}

/**
 * A menu's default entry often has no value of its own: `/beds/` beside `/beds/dry/` or `/beds/?soil=2`. Where the site has
 * the list under that bare address, the input's part of the address is left out for this one entry.
 */
export async function learnDefaultChoices(study: Study, shape: RowsShape | undefined): Promise<void> {
  if (!shape || study.returns !== 'list') return;
  for (const binding of study.bindings) {
    const { placeholder, lookup, offered, isTyped, patterns, isAddress } = binding;
    // Choices that are read for each call have no table to add to.
    const isChosen = lookup
      ? !lookup.search && Object.keys(lookup.choices).length > 0
      : placeholder.startsWith('input.');
    if (!isChosen || isTyped || patterns || isAddress) continue;
    const label = await defaultOf(binding, shape, study);
    if (!label) continue;
    const filters = ` | optional${filterOf('unless', lookup ? '' : label)}`;
    binding.placeholder = placeholder.replace(/^(\S+)(?: \| optional)?/, (_, name: string) => name + filters);
    if (lookup) binding.lookup = { ...lookup, choices: { ...lookup.choices, [label]: '' } };
    if (offered) binding.offered = { ...offered, choices: { ...offered.choices, [label]: label } };
  }
}
