import { ToolError } from '#recipes';
import { WantedData } from '../browser/waiting/wanted-data.js';
import type { Capture } from '../capture/types.js';
import { endpointOf } from '../net/connecting/address-guard.js';
import type { BuildRequest } from '../spec/types.js';
import type { Capturing } from './following.js';

const MOST_NAMED = 3;

/** A page whose API is on a private address that nobody named shows no rows, and nothing else would say why. */
export async function namingRefusals<Result>(work: Promise<Result>, refused: Iterable<string> = []): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    const named = [...refused].slice(0, MOST_NAMED).join(', ');
    if (named && error instanceof ToolError && ['build_failed', 'recording_failed'].includes(error.code))
      error.message += ` The page was kept from the private address ${named}. If its rows come from there, the operator has to allow that origin as a site.`;
    throw error;
  }
}

/** The page may still show the sample, among the rows that it came with. */
function refuseUnasked({ moments }: Capture, { inputs }: BuildRequest, refused: Set<string>): void {
  const wanted = new WantedData();
  wanted.beginAction([], inputs);
  const unasked = moments
    .flatMap(({ exchanges }) => exchanges)
    .find((each) => refused.has(endpointOf(new URL(each.url))) && wanted.mayBringRows(each));
  if (!unasked) return;
  const { origin } = new URL(unasked.url);
  throw new ToolError(
    'forbidden',
    `The page sends its inputs to ${origin}, a private address that the operator has not allowed as a site.`,
  );
}

export function notingRefusals(capture: Capturing): Capturing {
  return async (request, context) => {
    const refused = new Set<string>();
    const network = { ...context.network, onRefusal: (endpoint: string) => void refused.add(endpoint) };
    const captured = await namingRefusals(capture(request, { ...context, network }), refused);
    if (refused.size === 0) return captured;
    refuseUnasked(captured, request, refused);
    return { ...captured, refused: [...refused].slice(0, MOST_NAMED) };
  };
}
