import { showsMove } from '../net/twins.js';
import type { Departure } from '../net/types.js';
import type { BuildContext } from '../spec/types.js';
import { follow } from '../stages/following.js';
import { unique } from '../values/text.js';
import type { HealRequest } from './types.js';

/** Does some work, and gives the twin to which the site has turned out to have moved meanwhile. */
export async function watchingForMove<Outcome>(
  site: string,
  context: BuildContext,
  work: (context: BuildContext) => Promise<Outcome>,
): Promise<{ outcome: Outcome; movedTo?: string }> {
  const seen: { departure?: Departure } = {};
  const onDeparture = (departure: Departure): void => {
    if (departure.asked.origin === site && showsMove(departure)) seen.departure ??= departure;
  };
  const outcome = await work({ ...context, network: { ...context.network, onDeparture } });
  const there = seen.departure && (await follow(seen.departure, context, false));
  return { outcome, movedTo: there && new URL(there.move.to).origin };
}

/** All that is known of the tool, as if it had been built at `site`: the links in its old rows have moved too. */
export function atSite(request: HealRequest, site: string | undefined): HealRequest {
  const before = request.tool.site;
  if (site === undefined) return request;
  const moved = JSON.parse(JSON.stringify(request), (_, value: unknown) =>
    typeof value === 'string' && `${value}/`.startsWith(`${before}/`) ? site + value.slice(before.length) : value,
  ) as HealRequest;
  return { ...moved, tool: { ...moved.tool, origins: unique(moved.tool.origins) } };
}
