import { z } from 'zod';
import { parseShape } from '../validation/shape.js';
import { type ChainFile, IF_NONE, MAX_CHAIN_STEPS } from './types.js';

const name = z.string().min(1).max(500);

const step = z.strictObject({
  tool: z.string().regex(/^[\w-]{1,64}$/, "must be a tool's full name"),
  input: z.record(name, z.json()).optional(),
  patterns: z.record(name, z.string().min(1).max(2000)).optional(),
  fields: z.record(name, name).optional(),
  ifNone: z.enum(IF_NONE).optional(),
});

const chainFileSchema: z.ZodType<ChainFile> = z.strictObject({
  format: z.literal(1, 'must be 1: this version of toolDrop reads no other format'),
  droplet: z.string(),
  name: z.string(),
  tool: z.strictObject({
    title: z.string().min(1).optional(),
    summary: z.string().optional(),
    chain: z
      .array(step)
      .min(2, 'must have at least two steps')
      .max(MAX_CHAIN_STEPS, `must have at most ${MAX_CHAIN_STEPS} steps`),
  }),
});


/** Checks the shape alone. Whether its steps fit their tools is for `planChain`. */
export function parseChainFile(value: unknown): ChainFile {
  return parseShape(chainFileSchema, value, "a chain's file");
}
