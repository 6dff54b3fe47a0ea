import { isWithin } from '../../net/addresses.js';
import type { Access, Exchange } from '../../net/types.js';

/** Says where the requests of an action left the origins, if they did. */
export function tellOfDeparture(exchanges: Exchange[], { origins, network }: Access): void {
  const pages = exchanges.filter(({ kind }) => kind === 'document');
  const at = pages.findIndex(({ url }) => !isWithin(new URL(url), origins));
  if (at < 0) return;
  network.onDeparture?.({
    asked: new URL(pages[0]!.url),
    to: new URL(pages[at]!.url),
    status: pages[at - 1]?.status ?? 0,
  });
}
