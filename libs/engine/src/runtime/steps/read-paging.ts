import { onwardControls, type Page, type ReadStep, type Scope } from '#recipes';
import type { Tab } from '../../browser/tab.js';
import { frameAround } from '../../browser/document/targets.js';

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
    const frame = frameAround(element);
    const leadsHere = isAddressOf(frame?.attribs.src ?? view.url, element.attribs.href);
    // The page's address does not bring a frame's page back.
    const isLink = !frame && /^(?!#|javascript:)./.test(element.attribs.href ?? '');
    return { isCertain: !leadsHere, mayChangeNothing: leadsHere, isLink, number, take: () => tab.click(control) };
  }
  if (!paginate?.scroll) return undefined;
  return { isCertain: false, mayChangeNothing: true, take: (scope) => tab.perform({ op: 'scroll' }, scope) };
}

/** A bare `#` is no address: it marks a link that a script handles. */
function isAddressOf(here: string, href?: string): boolean {
  return !!href && href !== '#' && URL.canParse(href, here) && new URL(href, here).href === here;
}
