import { setTimeout as sleep } from 'node:timers/promises';
import { compileField, type ControlPaging, type Page, ToolError } from '#recipes';
import { shownAddress } from '../../net/addresses.js';
import { throwIfAborted } from '../../net/cancellation.js';
import type { PageSink } from '../page-sink.js';

/** A site that is asked too quickly may answer with a notice, and status 200. */
const PAUSES_MS = [1000, 2500];

/** Gives the page that a control led to, once it has rows or shows that the list has ended. */
export type KeepPromise = (
  page: Page,
  sink: PageSink,
  signal: AbortSignal,
  askAgain?: () => Promise<Page>,
) => Promise<Page>;

export function compilePromise({ promises, ending }: ControlPaging): KeepPromise {
  const readEnding = ending === undefined ? undefined : compileField(ending);
  return async (first, sink, signal, askAgain) => {
    const isBroken = (page: Page): boolean =>
      page.status < 300 && !sink.hasStatedTotal && sink.hasNoRowsOn(page) && readEnding?.({ page }) === undefined;
    let page = first;
    for (let tries = 0; promises && isBroken(page); tries++) {
      if (!askAgain || tries === PAUSES_MS.length) {
        throw new ToolError('recipe_failed', `${shownAddress(page.url)} has no rows, though the list led on to it`);
      }
      await sleep(PAUSES_MS[tries], undefined, { signal }).catch(() => throwIfAborted(signal));
      page = await askAgain();
    }
    return page;
  };
}
