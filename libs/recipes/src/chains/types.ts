import type { Chain } from '../schema/chain.js';
import type { JsonObject } from '../types.js';

export { type Chain, type ChainFile, type ChainStep, IF_NONE, MAX_CHAIN_STEPS } from '../schema/chain.js';

/** A chain with all that it has taken from its parts written out, so that a change in one of them shows. */
export interface ChainDefinition extends Required<Chain> {
  authority: 'read';
  inputSchema: JsonObject;
  outputSchema: JsonObject;
  recipe?: undefined;
  fallback?: undefined;
  examples?: undefined;
  corrections?: undefined;
}
