import { ToolError } from '#recipes';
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

export function notingRefusals(capture: Capturing): Capturing {
  return async (request, context) => {
    const refused = new Set<string>();
    const network = { ...context.network, onRefusal: (endpoint: string) => void refused.add(endpoint) };
    const captured = await namingRefusals(capture(request, { ...context, network }), refused);
    return refused.size > 0 ? { ...captured, refused: [...refused].slice(0, MOST_NAMED) } : captured;
  };
}
