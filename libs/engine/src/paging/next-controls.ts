import type { Element } from 'domhandler';
import { collapse, findElements, isDisabled, selectAll, textOf, type Page, type Paging, type Reader } from '#recipes';
import { addressOf, classesOf, lineage, parentOf, siblingAfter, siblingBefore } from '../page/dom.js';
import { descriptions, isStableName, tagOf } from '../page/selectors.js';
import { placesIn } from '../solve/locate.js';
import type { RowsShape } from '../solve/types.js';
import { loosely } from '../solve/values/patterns.js';
import { cheapest, unique } from '../values/text.js';

/** Something on a page that may lead to more rows. */
export interface NextControl {
  reader: Reader;
  element: Element;
  cost: number;
}

const CONTROLS = 'a, button, input[type="submit"], input[type="button"], [role="button"]';
const NEXT =
  'next(?: page| \\d+| results?)?|go to next page|weiter|nächste(?: seite)?|suivante?|page suivante|siguiente|próxim[oa]|successiv[oa]|volgende|nästa|neste|następna|далее|следующая|下一页|下一頁|次へ|다음';
const MORE =
  '(?:load|show|view|see) (?:\\d+ )?more(?: \\pL+)?|more results|older(?: \\pL+)?|less recent|earlier(?: \\pL+)?';
const named = (words: string): string => `(?i)^[^\\pL\\pN]*(?:${words})[^\\pL\\pN]*$`;
const asRegExp = (words: string): RegExp =>
  new RegExp(`^[^\\p{L}\\p{N}]*(?:${words.replaceAll('\\pL', '\\p{L}')})[^\\p{L}\\p{N}]*$`, 'iu');
const NAMES: [RegExp, number][] = [
  [asRegExp(NEXT), 1],
  [asRegExp(MORE), 2],
  [/^(›|>|→|❯|▶)$/, 4],
  [/^(»|>>|more)$/i, 6],
];

const ENABLED = ':not([disabled], [hidden], [aria-disabled=true], .disabled, .disabled > *)';

/** Controls that say that a list goes on: in words, or by what they are. */
export const ANY_NEXT: Reader[] = [
  { css: `:is(a[href], button, [type=submit])${ENABLED}`, named: named(`${NEXT}|(?:load|show) more|older \\pL+`) },
  {
    css: `:is(a[rel~=next], a[href*=page], :is([class*=pagin], [class*=pager]) :is(a[href], button))${ENABLED}`,
    named: '(?i)^(?:2|›|»|>|→|more.*|next.*)$',
  },
];

function isUsable(element: Element): boolean {
  return !isDisabled(element) && !lineage(element).some(({ attribs }) => 'hidden' in attribs);
}

/** Quickly rules out nearly every link, since calls search their last page too. */
function mayLeadOn(element: Element): boolean {
  const { rel, title, value, class: classes, 'aria-label': label } = element.attribs;
  const isNamed = (name?: string): boolean => !!name && NAMES.some(([pattern]) => pattern.test(collapse(name)));
  const text = textOf(element);
  return (
    text === '2' ||
    [text, label, title, value].some(isNamed) ||
    [rel, classes, parentOf(element)?.attribs.class].some((words) => !!words && /next/i.test(words))
  );
}

function byName(element: Element): NextControl[] {
  const { rel = '', title, value, 'aria-label': label } = element.attribs;
  const tag = tagOf(element) + ('href' in element.attribs ? '[href]' : '');
  if (/\bnext\b/.test(rel)) return [{ reader: { css: `${tag}[rel~="next"]` }, element, cost: 0 }];
  const names = [textOf(element), label, title, value].map((name) => collapse(name ?? '')).filter(Boolean);
  const found = names.flatMap((name): NextControl[] => {
    const cost = NAMES.find(([pattern]) => pattern.test(name))?.[1];
    return cost === undefined ? [] : [{ reader: { css: tag, named: `^${loosely(name)}$` }, element, cost }];
  });
  for (const [level, holder] of lineage(element).slice(0, 2).entries()) {
    const name = classesOf(holder).find((each) => /(^|[-_])next([-_]?page)?$/i.test(each) && isStableName(each));
    if (name) found.push({ reader: { css: level === 0 ? `${tag}.${name}` : `.${name} > ${tag}` }, element, cost: 1.5 });
  }
  return found;
}

/** In a row of page numbers, the one after the current page's. */
function byNumber(element: Element): NextControl[] {
  if (textOf(element) !== '2') return [];
  const wrapper = parentOf(element);
  const item = siblingBefore(element) || siblingAfter(element) || !wrapper ? element : wrapper;
  const current = siblingBefore(item);
  const pager = parentOf(item);
  if (!current || !pager || textOf(current) !== '1') return [];
  const own = classesOf(current).filter((name) => !classesOf(item).includes(name) && /^[\w-]+$/.test(name));
  const marks = [
    ...('aria-current' in current.attribs ? ['[aria-current]'] : []),
    ...(item === element ? [] : [`${tagOf(current)}:has([aria-current])`]),
    ...own.map((name) => `.${name}`),
    ...(current.name === item.name ? [] : [tagOf(current)]),
    `${tagOf(current)}:not(a, :has(a))`,
  ];
  const next = item === element ? tagOf(element) : `${tagOf(item)} > ${tagOf(element)}`;
  const gap = ':not(:contains("…"), :contains(".."))';
  // What follows the last number may be a link of another kind, such as "Show all".
  const wordless = '^[^\\pL]*$';
  return marks.map((mark) => ({
    reader: { css: `${descriptions(pager)[0]!.css} > ${mark}${gap} + ${next}`, named: wordless },
    element,
    cost: 3,
  }));
}

/** The controls of a list's first page that may lead to its second, likeliest first. */
export function nextControls(page: Page, shape: RowsShape): NextControl[] {
  const likely = selectAll(CONTROLS, page.html).filter(mayLeadOn);
  if (likely.length === 0) return [];
  const rows = new Set(placesIn(shape, [page]).flatMap(({ nodes }) => nodes?.[0] ?? []));
  const controls = likely.filter((element) => isUsable(element) && !lineage(element).some((at) => rows.has(at)));
  const found = controls.flatMap((element) => [...byName(element), ...byNumber(element)]);
  const exact = found.filter(({ reader, element }) => findElements(reader, { page }).find(isUsable) === element);
  return unique(cheapest(exact), ({ element }) => element);
}

/** How to use the control without a browser, if that can be done. */
export function pagingOver({ reader, element }: NextControl, page: Page): Paging | undefined {
  const { href = '', type = 'submit' } = element.attribs;
  if (addressOf(element, page) && !href.startsWith('#')) return { next: { ...reader, attribute: 'href' } };
  if (!lineage(element).some(({ name }) => name === 'form')) return undefined;
  if (element.name !== 'a') return type === 'submit' ? { submit: reader } : undefined;
  if (!href.includes('__doPostBack')) return undefined;
  // ASP.NET's links put their two arguments into hidden fields, and send the form.
  const argument = (pattern: string): Reader => ({ attribute: 'href', transforms: [{ op: 'pattern', pattern }] });
  return {
    submit: reader,
    set: { __EVENTTARGET: argument("\\('([^']*)'"), __EVENTARGUMENT: argument(",\\s*'([^']*)'") },
  };
}
