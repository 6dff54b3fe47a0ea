import type { JsonObject } from '../types.js';

export const MAX_CHAIN_STEPS = 10;

export const IF_NONE = ['keep', 'drop', 'fail'] as const;

/** One tool of a chain. The first is called once, and each later one for every row so far. */
export interface ChainStep {
  /** A read tool's full name. */
  tool: string;
  /** Templates over `{{input.x}}`, of the chain, and `{{row.x}}`. The first tool's other inputs become the chain's. */
  input?: JsonObject;
  /** By input: a pattern whose first group is the part of the value that the tool is given. */
  patterns?: Record<string, string>;
  /** What it adds to a row: the name there, and the tool's field. By default all, and none in place of an earlier one. */
  fields?: Record<string, string>;
  /** What becomes of a row for which the tool has nothing. By default it is kept, with these fields null. */
  ifNone?: (typeof IF_NONE)[number];
}

/** A chain as people write it, and as it is exported. */
export interface Chain {
  title?: string;
  summary?: string;
  chain: ChainStep[];
}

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

export interface ChainFile {
  format: 1;
  droplet: string;
  name: string;
  tool: Chain;
}
