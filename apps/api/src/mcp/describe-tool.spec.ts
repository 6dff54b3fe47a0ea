import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import type { JsonObject } from '#recipes';
import type { DropletTool } from '#services/domain/droplet';
import { answerSchema } from './describe-tool.js';

function fits(outputSchema: JsonObject, result: unknown): boolean {
  const schema = answerSchema({ outputSchema, authority: 'write', definition: { authority: 'write' } } as DropletTool);
  const validate = new AjvJsonSchemaValidator().getValidator(JSON.parse(JSON.stringify(schema)) as object);
  return validate({ result, meta: {} }).valid;
}

test("a client takes a write's receipt in place of the tool's own result", () => {
  const record = { type: 'object', properties: { id: { $ref: '#/$defs/id' } }, additionalProperties: false };
  const $defs = { id: { type: 'integer' } };
  const receipt = { evidence: 'the site said so', message: null, url: null, id: '7' };
  expect([{ id: 7 }, receipt, { id: '7' }].map((each) => fits({ ...record, $defs }, each))).toEqual([
    true,
    true,
    false,
  ]);
  expect(fits({ type: 'array', items: record, minItems: 1, $defs }, [])).toBe(true);
});
