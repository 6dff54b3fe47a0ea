import { hasValuesOf } from '#engine/spec/corrections';
import type { Correction, Row } from '#recipes';
import { withinLimit } from '../execution/time-limit.js';
import type { DropletTool } from '../domain/droplet.js';
import { ServiceError } from '../errors.js';

/**
 * A correction is kept with its tool, for all builders to read. So from somebody who calls with their own account it
 * takes only rows that the tool's own login shows too. Its job proves that of `rows`, and this of `notRows`.
 */
export async function demandSharedRows(
  tool: DropletTool,
  { input, notRows = [] }: Correction,
  limitMs: number,
): Promise<void> {
  if (notRows.length === 0) return;
  const call = (signal: AbortSignal): Promise<unknown> => tool.call(input, { signal }).then(({ result }) => result);
  const result = tool.definition?.marksRecords ? [] : await withinLimit(limitMs, new AbortController().signal, call);
  const shown = [result].flat() as Row[];
  const own = notRows.findIndex((wrong) => !shown.some((row) => hasValuesOf(row, wrong)));
  if (own < 0) return;
  throw new ServiceError(
    'invalid_input',
    `notRows[${own}] is not a row of the account that the tool was built with. A correction is shared with all builders, so it takes none from your own account.`,
  );
}
