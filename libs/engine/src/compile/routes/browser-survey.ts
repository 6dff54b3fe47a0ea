import { pageOf } from '../../capture/pages.js';
import type { Moment } from '../../capture/types.js';
import type { Exchange } from '../../net/types.js';
import { firstPageInBrowser } from '../../paging/first-page.js';
import type { Route, Trial } from '../../probe/prober.js';
import { locateShown } from '../../solve/locate.js';
import { coverage, type Layout } from '../../solve/types.js';
import { withSessionChecks } from '../signed-in.js';
import { DeadEnd, Unrepeated, type Study } from '../../probe/study.js';
import { browserRoutes } from './browser-routes.js';
import { whyUnrepeated } from './unrepeated.js';

/** A way for the browser to the example's rows, seen to work in a fresh session. */
export interface BrowserVisit {
  /** It ends on the list's first page. */
  route: Route;
  example: Trial;
  /** Where the sample is, which may be on a later page. */
  layout: Layout;
  /** The traffic on the way to the sample. */
  exchanges: Exchange[];
}

const ROUTES_TRIED = 3;

export async function visitAgain(shown: Layout, study: Study): Promise<BrowserVisit> {
  const { task, returns, prober, approach } = study;
  let reason: string | undefined;
  // Some frameworks draw a moment after their data has come, with no request to wait for.
  const patiently = (route: Route): Route => ({ ...route, lead: [...route.lead, { op: 'wait' }] });
  for (const bare of browserRoutes(study)
    .slice(0, ROUTES_TRIED)
    .flatMap((route) => [route, patiently(route)])) {
    const route = await withSessionChecks(bare, pageOf(approach.at(-1)!), study);
    const example = await prober.observe(route, task.inputs);
    const [layout] = example.pages[0] ? locateShown(example.pages[0], task, returns) : [];
    if (layout && coverage(layout) >= coverage(shown)) {
      const isPatient = route.lead.at(-1)?.op === 'wait';
      const routeTo = (earlier: Moment[]): Route | undefined => {
        const [found] = browserRoutes({ ...study, approach: earlier });
        const { lead } = found && isPatient ? patiently(found) : (found ?? route);
        return found?.carries.length === route.carries.length ? { ...route, lead } : undefined;
      };
      const first =
        returns === 'list' ? await firstPageInBrowser(example.pages[0]!, layout.shape, routeTo, study) : undefined;
      return { route, example, ...first, layout, exchanges: example.exchanges };
    }
    reason = `done again, the steps ${example.error ? 'fail: ' : ''}${whyUnrepeated(example, approach.at(-1)!.url, 'do not show the sample')}`;
  }
  throw reason ? new Unrepeated(reason) : new DeadEnd('no page of the capture can be opened by its address');
}
