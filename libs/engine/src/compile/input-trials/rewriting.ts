import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import type { Exchange } from '../../net/types.js';
import type { Study } from '../../probe/study.js';
import type { Binding } from '../../request/binding.js';
import { place, templateOfText } from '../../request/placing.js';
import { type Part, partId, shapeOf, shapeOfAddress } from '../../request/shape.js';
import { bestSpelling, filtersOf, fits, formsOf, type Pair, spellingsOf } from '../../request/spellings.js';
import { unique } from '../../values/text.js';
import { browserRoutes } from '../routes/browser-routes.js';
import { formCharsetOf } from '../inputs/form-charset.js';
import { linksOf, onlyDifference } from '../inputs/links.js';

/** Case, digits and a space. Without this one, nothing is proved. */
const PLAIN = 'Zq xJ7k';
/** Each tells some spellings apart. Sites differ in where a sign may stand, so those stand at edges and in runs too. */
const KINDS = [
  ' Zq  xJ ',
  '-Zq-x - J-',
  "Z'q, xJ. .7",
  'Z&q/x+J_7 (k): #?',
  'Éz áàâäãå éèêë íìîï óòôöõ úùûü çñ',
  'Zß ø æ ł ж 植',
];
const ALL_AT_ONCE = " Zq  É-x&J/7+'ж植. ";
/** No request has this. */
const UNPLACED = '\0';
const LEAST_LINKS = 2;
const NAMES_TRIED = 12;

interface Typed extends Pair {
  url: URL;
}

/** Where a request carries the example. */
interface Carrier {
  /** The moment's index. */
  at: number;
  exchange: Exchange;
  part: Part;
}

const isNear = (a: { url: string }, b: { url: string }): boolean => new URL(a.url).origin === new URL(b.url).origin;

function partsOf(exchange: Exchange, moments: Moment[]): Part[] {
  return shapeOf(exchange, formCharsetOf(moments))?.parts.filter(({ place: where }) => where !== 'header') ?? [];
}

/** The last request after the typing that has the example, in some spelling, as a whole value. Redirects are the site's own affair. */
function carrierOf(example: string, typedAt: number, approach: Moment[]): Carrier | undefined {
  const forms = formsOf(example);
  const asked = approach.flatMap(({ exchanges }, at) =>
    exchanges.filter(({ redirectedFrom }) => !redirectedFrom).map((exchange) => ({ at, exchange })),
  );
  const earlier = asked.filter(({ at }) => at < typedAt).flatMap(({ exchange }) => partsOf(exchange, approach));
  const isNew = (part: Part): boolean =>
    !earlier.some((old) => partId(old) === partId(part) && old.value === part.value);
  const carriers = asked
    .filter(({ at, exchange }) => at >= typedAt && exchange.status > 0)
    .flatMap((each) =>
      partsOf(each.exchange, approach)
        .filter((part) => part.value !== '' && forms.has(part.value) && isNew(part))
        .map((part) => ({ ...each, part })),
    );
  const exact = carriers.findLast(({ part }) => part.value === example);
  const isOwn = ({ exchange }: Carrier): boolean => isNear(exchange, approach[typedAt]!);
  // A counter of searches on another origin may be sent the input as it is.
  return exact && isOwn(exact) ? exact : (carriers.findLast(isOwn) ?? exact ?? carriers.at(-1));
}

/** Types values into the site's own page, and sees what it sends where it sent the example. */
function typistFor(
  { input }: Binding,
  { at, exchange, part }: Carrier,
  study: Study,
): (given: string) => Promise<Typed[]> {
  const approach = study.approach.slice(0, at + 1);
  const typing = browserRoutes({ ...study, approach }).find(({ lead }) =>
    lead.some((step) => step.op === 'fill' && step.value.replaceAll(' | optional', '').includes(`{{input.${input}}}`)),
  );
  const pathOf = (each: Exchange): string =>
    JSON.stringify(partsOf(each, approach).filter((other) => other.place === 'path' && partId(other) !== partId(part)));
  return async (given) => {
    if (!typing) return [];
    const steps = typing.lead.at(-1)?.op === 'fill' ? [...typing.lead, { op: 'wait' as const }] : typing.lead;
    const traffic = await study.prober.trafficOf(steps, { ...study.task.inputs, [input]: given });
    const twin = traffic.findLast(
      (each) => !each.redirectedFrom && each.method === exchange.method && pathOf(each) === pathOf(exchange),
    );
    const sent = twin && partsOf(twin, approach).find((other) => partId(other) === partId(part))?.value;
    return twin && sent ? [{ given, sent, url: new URL(twin.url) }] : [];
  };
}

async function learnByTyping(binding: Binding, example: string, study: Study): Promise<void> {
  const { approach } = study;
  const typedAt = approach.findIndex(({ action }) => action.op === 'fill' && action.value === example);
  const carrier = typedAt < 0 ? undefined : carrierOf(example, typedAt, approach);
  if (!carrier) return;
  const { part, exchange } = carrier;
  const isAsGiven = part.value === example;
  const isInside = (each: Exchange): boolean =>
    partsOf(each, approach).some(({ value }) => templateOfText(value, [binding]).placed.length > 0);
  // The request for the rows may have it as it is, in a longer text.
  if (
    !isAsGiven &&
    approach.slice(typedAt).some(({ exchanges }) => exchanges.some((each) => isNear(each, exchange) && isInside(each)))
  )
    return;
  // A form that the browser sends by itself rewrites nothing.
  if (isAsGiven && exchange.kind === 'document' && part.name === approach[typedAt]!.control?.name) return;

  const type = typistFor(binding, carrier, study);
  const noteSpaces = (typed: Typed[]): void => {
    if (part.place === 'query' && typed.some(({ url }) => url.search.includes('%20'))) binding.spaces = '%20';
  };
  if (isAsGiven) {
    const typed = await type(ALL_AT_ONCE);
    noteSpaces(typed);
    // A field may have a greatest length, or refuse such a value; a path may be cut at its slash.
    if (typed.every(({ given, sent }) => given.startsWith(sent)) && (typed.length > 0 || part.place !== 'path')) return;
    if (typed.length > 0 && fits(['trim'], typed[0]!)) return void (binding.placeholder += ' | trim');
  }
  study.report(`learning how the site rewrites "${binding.input}"`);
  const typed = (await Promise.all([PLAIN, ...KINDS].map(type))).flat();
  noteSpaces(typed);
  const own = { given: example, sent: part.value };
  const plain = typed.find(({ given }) => given === PLAIN);
  if (!plain && isAsGiven) return;
  const candidates = spellingsOf(own, part.place === 'path').filter((spelling) => plain && fits(spelling, plain));
  // Without a placeholder no request carries the input, and the browser types it.
  if (candidates.length === 0) return void (binding.sent = UNPLACED);
  binding.placeholder += filtersOf(bestSpelling(candidates, typed), [own, ...typed], typed.length > KINDS.length);
  binding.sent = part.value;
}

/** For an example that stands rewritten in the start address. The site's links show how it writes other names there. */
function learnFromLinks(binding: Binding, example: string, study: Study): void {
  const { approach, task, probes } = study;
  const address = new URL(approach.at(-1)!.url);
  const shape = shapeOfAddress(address.href);
  if (place([binding], shape).placed.size > 0) return;
  const forms = formsOf(example);
  const part = shape.parts.findLast(({ value }) => value !== '' && forms.has(value));
  if (!part) return;
  const named = approach
    .flatMap((moment) => linksOf(pageOf(moment)))
    .flatMap(({ url, text }): Pair[] => {
      const other = onlyDifference(address, url);
      return other && partId(other) === partId(part) && text !== '' ? [{ given: text, sent: other.value }] : [];
    });
  const own = { given: example, sent: part.value };
  const pairs = [own, ...unique(named, ({ given }) => given)];
  const spelling = bestSpelling(spellingsOf(own, part.place === 'path'), pairs);
  const fitting = pairs.filter((pair) => fits(spelling, pair));
  // A name whose address is not its own spelling, such as a second of that name, shows that addresses cannot be made.
  const isBroken = pairs.some(
    (pair) => /^[a-z\d ]+$/i.test(pair.given) && !fitting.some(({ sent }) => sent === pair.sent),
  );
  if (isBroken || fitting.length <= LEAST_LINKS) return;
  binding.placeholder += filtersOf(spelling, pairs, false);
  binding.sent = part.value;
  for (const [index, { given }] of fitting.slice(1, 1 + NAMES_TRIED).entries())
    (index % 2 === 0 ? probes.study : probes.unused).push({ ...task.inputs, [binding.input]: given });
}

/** Finds how the site rewrites each text input on the way to its request, and puts that in the input's placeholder. */
export async function learnRewriting(study: Study): Promise<void> {
  for (const binding of study.bindings) {
    const example = study.task.inputs[binding.input];
    const isPlain = binding.placeholder.replace(' | optional', '') === `input.${binding.input}` && !binding.patterns;
    if (typeof example !== 'string' || !isPlain) continue;
    if (binding.isTyped) await learnByTyping(binding, example, study);
    else learnFromLinks(binding, example, study);
  }
}
