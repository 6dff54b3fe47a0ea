import { escapeTemplate, selectAll, textOf } from '#recipes';
import { isAnswered, pageOf } from '../../capture/pages.js';
import { mayChangeSomething } from '../../net/safety.js';
import type { Moment } from '../../capture/types.js';
import { peersOf } from '../../solve/html/peers.js';
import { documentsOf } from '../../page/json-documents.js';
import { leavesOf, pathOfAll } from '../../page/json-leaves.js';
import type { Prober } from '../../probe/prober.js';
import type { Task } from '../../spec/task.js';
import { asText, unique } from '../../values/text.js';
import type { Binding } from '../../request/binding.js';
import { linksOf, valuesInPlaceOf } from './links.js';
import { neighbourInMenu } from './menus.js';
import { pagesBeforeStart, startParameter, valuesInControls } from './start-form.js';

const ENOUGH_ALTERNATIVES = 3;

/** Values that stand where the example stands, in the site's controls, JSON, lists and links. */
export function alternativesOf(example: string, moments: Moment[]): string[] {
  const pages = unique(moments, ({ html }) => html).map(pageOf);
  const addresses = unique(moments.flatMap(({ url, control }) => [url, control?.href ?? url])).filter((url) =>
    URL.canParse(url),
  );
  const inLinks = addresses.flatMap((address) => valuesInPlaceOf(example, new URL(address), pages.flatMap(linksOf)));
  const answers = moments
    .flatMap(({ exchanges }) => exchanges)
    .filter((exchange) => exchange.kind === 'data' && isAnswered(exchange));
  const inJson = answers.flatMap((exchange) =>
    documentsOf(pageOf(exchange)).flatMap(({ json }) => {
      const leaves = leavesOf(json);
      const paths = new Set(leaves.filter(({ value }) => asText(value) === example).map(({ keys }) => pathOfAll(keys)));
      return paths.size === 0
        ? []
        : leaves
            .filter(({ keys, value }) => value !== null && paths.has(pathOfAll(keys)))
            .map(({ value }) => asText(value));
    }),
  );
  const inLists = pages.flatMap((page) => {
    const named = selectAll('option, td, li, a', page.html).filter(
      (element) => textOf(element) === example && element.name !== 'td',
    );
    return named.slice(0, 2).flatMap((element) => peersOf(element, page).map((peer) => textOf(peer)));
  });
  const placed = [...valuesInControls(example, moments, pages), ...inLinks, ...inJson];
  // A result page repeats its own parameter in links and data, which shows no other value.
  const isEcho = startParameter(example, moments) !== undefined && placed.every((value) => value === example);
  const found = placed.length === 0 || isEcho ? inLists : placed;
  return unique(found).filter((value) => value !== example && value.trim() !== '' && value.length <= 200);
}

/** The nearest page above the example's in its address that the site links to, such as a project's owner. */
function indexAbove({ sent }: Binding, moments: Moment[]): string | undefined {
  const last = moments.at(-1)!;
  const { origin, pathname } = new URL(last.url);
  const at = pathname.indexOf(`/${encodeURI(sent)}`);
  if (at < 0) return undefined;
  const above = linksOf(pageOf(last)).filter(
    ({ url, text }) =>
      url.origin === origin &&
      !url.search &&
      pathname.slice(0, at + 1).startsWith(url.pathname.replace(/\/?$/, '/')) &&
      !mayChangeSomething(url, text),
  );
  const [nearest] = above.sort((a, b) => b.url.pathname.length - a.url.pathname.length);
  return nearest && !moments.some(({ url }) => url === nearest.url.href) ? nearest.url.href : undefined;
}

/** A task that starts on the example's own page shows no other value for it; the page above, beside or before it usually lists them. */
export async function visitIndexes(
  bindings: Binding[],
  moments: Moment[],
  task: Task,
  prober: Prober,
): Promise<Moment[]> {
  const lonely = bindings.filter(
    ({ isTyped, lookup, alternatives }) => !isTyped && !lookup && alternatives.length < ENOUGH_ALTERNATIVES,
  );
  const above = lonely.flatMap((binding) => indexAbove(binding, moments) ?? []);
  const beside = bindings.flatMap(({ input, lookup }) => (lookup ? [] : (neighbourInMenu(input, task, moments) ?? [])));
  const before = lonely.flatMap(({ input, sent, patterns }) =>
    typeof task.inputs[input] === 'string' && !patterns ? pagesBeforeStart(sent, moments) : [],
  );
  const visits = unique([...above, ...beside, ...before]).map(async (url): Promise<Moment[]> => {
    const action = { op: 'goto' as const, url: escapeTemplate(url) };
    const { pages, exchanges } = await prober.observe(
      { strategy: 'browser_script', lead: [action], fetch: { op: 'read' }, carries: [] },
      {},
    );
    return pages.map(({ text }) => ({ action, exchanges, url, html: text, charset: 'utf-8' }));
  });
  return (await Promise.all(visits)).flat();
}
