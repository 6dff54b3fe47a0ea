import { filterOf, type Page } from '#recipes';
import { pageOf } from '../../capture/pages.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Exchange } from '../../net/types.js';
import type { Study } from '../../probe/study.js';
import type { RowsShape } from '../../probe/types.js';
import { sentFor, type Binding } from '../../request/binding.js';
import { place } from '../../request/placing.js';
import { shapeOf, shapeOfAddress } from '../../request/shape.js';
import { peersOf } from '../../solve/html/peers.js';
import { placesIn } from '../../solve/locate.js';
import { sameText } from '../../values/text.js';
import { linksOf, onlyDifference, type Link } from '../inputs/links.js';

function withSegment(address: URL, at: number, ...instead: string[]): URL {
  const url = new URL(address);
  url.pathname = address.pathname
    .split('/')
    .toSpliced(at + 1, 1, ...instead.map(encodeURIComponent))
    .join('/');
  return url;
}

const keyOf = ({ origin, pathname, search }: URL): string => origin + pathname.replace(/\/$/, '') + search;

/** In the menu that has the example, the entry whose address lacks the segment in which the others differ. */
function entryWithout(at: number, address: URL, example: string, page: Page): Link | undefined {
  const links = linksOf(page);
  const own = links.find(({ url, text }) => keyOf(url) === keyOf(address) && sameText(text, example));
  if (!own) return undefined;
  const peers = new Set(peersOf(own.element, page));
  const menu = links.filter(({ element, url, text }) => peers.has(element) && text && !mayChangeSomething(url, text));
  const isMenu = menu.some(({ url }) => onlyDifference(own.url, url)?.name === String(at));
  return isMenu ? menu.find(({ url }) => keyOf(url) === keyOf(withSegment(address, at))) : undefined;
}

async function defaultOf(binding: Binding, shape: RowsShape, study: Study): Promise<string | undefined> {
  const { approach, prober, task } = study;
  const example = task.inputs[binding.input];
  const address = new URL(approach.at(-1)!.url);
  const [part, another] = shapeOfAddress(address.href).parts.filter(({ value }) => sameText(value, binding.sent));
  if (typeof example !== 'string' || part?.place !== 'path' || another) return undefined;
  const at = Number(part.name);
  const [entry] = approach.slice(-2).flatMap((moment) => entryWithout(at, address, example, pageOf(moment)) ?? []);
  const sent = entry && sentFor(binding, { [binding.input]: entry.text });
  // Another request, such as a script's for the rows, may know the entry by its name.
  const carriesToo = (exchange: Exchange): boolean => {
    const request = keyOf(new URL(exchange.url)) === keyOf(address) ? undefined : shapeOf(exchange);
    return request !== undefined && place([binding], request).placed.size > 0;
  };
  if (!sent || approach.some(({ exchanges }) => exchanges.some(carriesToo))) return undefined;
  const spelled = withSegment(address, at, part.value === part.value.toLowerCase() ? sent.toLowerCase() : sent);
  if (mayChangeSomething(spelled, entry.text) || (await prober.fetch(spelled.href))) return undefined;
  const page = await prober.fetch(entry.url.href);
  return page && placesIn(shape, [page]).length > 0 ? entry.text : undefined;
}

/**
 * A menu's default entry often has no segment of its own: `/beds/` beside `/beds/dry/`. Where the site refuses the address
 * that spells that entry out, and has the list under its link, the segment is left out for this one value.
 */
export async function learnDefaultChoices(study: Study, shape: RowsShape | undefined): Promise<void> {
  if (!shape || study.returns !== 'list') return;
  for (const binding of study.bindings) {
    const { input, placeholder, isTyped, patterns } = binding;
    if (!placeholder.startsWith('input.') || isTyped || patterns || study.task.optional?.includes(input)) continue;
    const label = await defaultOf(binding, shape, study);
    if (label)
      binding.placeholder = placeholder.replace(/^\S+/, (name) => `${name} | optional${filterOf('unless', label)}`);
  }
}
