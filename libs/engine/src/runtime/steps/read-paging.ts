import { onwardControls, type Page, type ReadStep, type Scope } from '#recipes';
import type { Tab } from '../../browser/tab.js';

/** A way to make the page show more. */
export interface Turn {
  /** False when only taking it can tell whether there is more. */
  isCertain: boolean;
  /** Whether an unchanged page is the end of the list, and not a fault. */
  mayChangeNothing: boolean;
  /** A plain link: if its new address shows the last rows again, the list has ended. */
  isLink?: boolean;
  /** The number of the page that it leads to, if the paging counts them. */
  number?: number;
  take(scope: Scope): Promise<void>;
}

export async function findTurn({ paginate }: ReadStep, tab: Tab, view: Page, last?: Turn): Promise<Turn | undefined> {
  const onward = paginate?.next ? onwardControls(paginate.next, view, paginate.numbered, last?.number) : [];
  for (const { control: element, number } of onward) {
    const control = tab.locatorOf(element);
    if (!(await tab.isVisible(control))) continue;
    const leadsHere = isAddressOf(view, element.attribs.href);
    const isLink = /^(?!#|javascript:)./.test(element.attribs.href ?? '');
    return { isCertain: !leadsHere, mayChangeNothing: leadsHere, isLink, number, take: () => tab.click(control) };
  }
  if (!paginate?.scroll) return undefined;
  return { isCertain: false, mayChangeNothing: true, take: (scope) => tab.perform({ op: 'scroll' }, scope) };
}

/** A bare `#` is no address: it marks a link that a script handles. */
function isAddressOf(view: Page, href?: string): boolean {
  return !!href && href !== '#' && URL.canParse(href, view.url) && new URL(href, view.url).href === view.url;
}
