import { type ChainFile, chainFileSchema } from '../schema/chain.js';
import { parseShape } from '../validation/shape.js';

/** Checks the shape alone. Whether its steps fit their tools is for `planChain`. */
export function parseChainFile(value: unknown): ChainFile {
  return parseShape(chainFileSchema, value, "a chain's file");
}
