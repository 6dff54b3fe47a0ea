import type { Element } from 'domhandler';
import {
  collapse,
  compileText,
  lineage,
  type LinkStep,
  type Page,
  percentDecoded,
  type Scope,
  selectAll,
  textOf,
  ToolError,
  queryOf,
} from '#recipes';
import { shownAddress, withoutFragment } from '../../net/addresses.js';
import { excerpt, SiteRefusal } from '../failures.js';
import { setOwn } from '../frame.js';
import type { TaskStep } from './types.js';

const NAMED = 10;

export interface FoundLink {
  element: Element;
  url: URL;
}

export function targetOf({ attribs }: Element, page: Page): URL | undefined {
  const base = new URL(selectAll('base[href]', page.html)[0]?.attribs.href ?? '', page.url);
  const address = (attribs.href ?? attribs.src)?.trim();
  const url = address && URL.canParse(address, base) ? new URL(withoutFragment(address), base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

/** The texts of the cells of the row, item or card that an element is in. */
export function cellsAround(element: Element): string[] {
  const isAmongLike = ({ name, attribs, parent }: Element): boolean =>
    (parent?.children ?? []).filter(
      (each) => (each as Element).name === name && (each as Element).attribs.class === attribs.class,
    ).length > 1;
  const around = lineage(element).slice(1, 7);
  const row =
    around.find(({ name }) => name === 'tr' || name === 'article') ??
    around.find((each) => each.name === 'li' || (each.attribs.class !== undefined && isAmongLike(each)));
  return row ? selectAll('*', row).map((cell) => textOf(cell)) : [];
}

function hasPiece(url: URL, piece: string): boolean {
  return `${percentDecoded(url.pathname)}/`.includes(`/${piece}/`) || [...queryOf(url).values()].includes(piece);
}

/** One for each address. */
export function linksFor({ css, caption, address = [], row }: LinkStep, page: Page, scope: Scope): FoundLink[] {
  const render = (template: string): string => collapse(compileText(template)(scope));
  const [wanted, cell] = [caption, row].map((template) => (template === undefined ? undefined : render(template)));
  const pieces = address.map(render);
  const found = selectAll(css, page.html).flatMap((element): [string, FoundLink][] => {
    if (wanted !== undefined && textOf(element) !== wanted) return [];
    const url = targetOf(element, page);
    if (!url || !pieces.every((piece) => hasPiece(url, piece))) return [];
    return cell === undefined || cellsAround(element).includes(cell) ? [[url.href, { element, url }]] : [];
  });
  return [...new Map(found).values()];
}

/** The page links to itself with another number. */
function mayGoOn(page: Page): boolean {
  const here = new URL(page.url);
  return selectAll('a[href]', page.html).some((link) => {
    const url = targetOf(link, page);
    const isTurned = ([name, value]: [string, string]): boolean =>
      /^\d+$/.test(value) && queryOf(here).get(name) !== value;
    return (
      /\bnext\b/.test(link.attribs.rel ?? '') || (url?.pathname === here.pathname && [...queryOf(url)].some(isTurned))
    );
  });
}

export function compileLink(step: LinkStep): TaskStep {
  const picksAmongMany = JSON.stringify([step.caption, step.address, step.row]).includes('{{');
  return {
    kind: 'task',
    run({ page, scope }) {
      const links = linksFor(step, page!, scope);
      const where = shownAddress(page!.url);
      if (links.length > 1) {
        const names = links.slice(0, NAMED).map(({ element, url }) => excerpt(textOf(element) || url.pathname, 60));
        const detail = `${where} has ${links.length} such links (${names.join(', ')}), and no input says which is meant`;
        throw new ToolError('invalid_input', detail);
      }
      if (!links[0] && picksAmongMany && mayGoOn(page!))
        throw new SiteRefusal('limit_exceeded', `${where} has no such link, and its further pages are not searched`);
      if (!links[0]) throw new SiteRefusal('not_found', `${where} has no such link`);
      setOwn(scope.vars, step.as, { url: links[0].url.href, name: links[0].element.attribs.download ?? '' });
      return Promise.resolve();
    },
  };
}
