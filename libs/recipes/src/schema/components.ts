import { z } from 'zod';
import { chainFileSchema } from './chain.js';
import { proposedReaderSchema } from './reader.js';
import { toolFileSchema } from './tool.js';

/** Every part of the language that has an `id`, as the `components.schemas` of an OpenAPI document. */
export function recipeComponents(): Record<string, object> {
  const all = z.union([toolFileSchema, chainFileSchema, proposedReaderSchema]);
  const { definitions } = z.toJSONSchema(all, { target: 'openapi-3.0' });
  const text = JSON.stringify(definitions).replaceAll('"#/definitions/', '"#/components/schemas/');
  return JSON.parse(text) as Record<string, object>;
}
