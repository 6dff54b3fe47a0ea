import { expect, it } from 'vitest';
import type { JsonObject } from '../types.js';
import { planChain } from './plan.js';
import { compileStepInput } from './step-input.js';
import type { ChainStep } from './types.js';

const objectOf = (types: Record<string, string>, required: string[] = []): JsonObject => ({
  type: 'object',
  properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])),
  required,
});
const ORDER = {
  title: 'Order',
  inputSchema: objectOf({ id: 'number', shop: 'string' }, ['id']),
  outputSchema: objectOf({ id: 'number', name: 'string', tags: 'array' }),
};
const CUSTOMER = {
  title: 'Customer',
  inputSchema: objectOf({ key: 'string', year: 'number' }, ['key']),
  outputSchema: objectOf({ name: 'string', customer_name: 'string' }),
};

const plan = (second: Partial<ChainStep>) =>
  planChain({ chain: [{ tool: 'droplet_shop_order' }, { tool: 'droplet_crm_customer', ...second }] }, [
    ORDER,
    CUSTOMER,
  ]);

it('takes its inputs from its parts, and lets no field hide another', () => {
  const { inputSchema, outputSchema, chain } = plan({ input: { key: '{{row.id}}', year: '{{input.year}}' } });
  expect(inputSchema).toMatchObject(objectOf({ id: 'number', shop: 'string', year: 'number' }, ['id']));
  expect(chain[1]!.fields).toEqual({ customer_customer_name: 'name', customer_name: 'customer_name' });
  expect(outputSchema).toMatchObject({ type: 'object', properties: { customer_name: { type: ['string', 'null'] } } });
});

it('needs an input that is only a part of a value, and is a list once a row may be dropped', () => {
  const { inputSchema, outputSchema } = plan({ input: { key: '{{input.shop}}/{{row.id}}' }, ifNone: 'drop' });
  expect([inputSchema.required, outputSchema.type]).toEqual([['id', 'shop'], 'array']);
});

it('is the same when planned from what it has written out', () => {
  const first = plan({ input: { key: '{{row.name}}' }, patterns: { key: '\\w+' } });
  expect(planChain(first, [ORDER, CUSTOMER])).toEqual(first);
});

it.each<[Partial<ChainStep>, RegExp]>([
  [{}, /needs the input "key"/],
  [{ input: { key: 'fixed' } }, /must use a field of the rows/],
  [{ input: { key: '{{row.nmae}}' } }, /chain\[1\].input.key: .* no field "nmae", but id, name, tags/],
  [{ input: { key: '{{row.tags}}' } }, /is a list/],
  [{ input: { key: '{{session.token}}' } }, /must start with "input" or "row"/],
  [{ input: { key: '{{row.id|or:session.token}}' } }, /cannot have "or"/],
  [{ input: { key: '{{row.id}}', age: 1 } }, /has no input "age"/],
  [{ input: { key: '{{row.id}}' }, fields: { name: 'name' } }, /gives "name" already/],
  [{ input: { key: '{{row.id}}' }, patterns: { key: '(' } }, /not an RE2 pattern/],
])('refuses %j', (second, detail) => expect(() => plan(second)).toThrow(detail));

it("makes a step's input of a row, and none of a row that lacks the value", () => {
  const inputFor = compileStepInput({ tool: '', input: { key: '{{row.id}}', year: '{{input.year}}' } }, CUSTOMER);
  expect(inputFor({}, { id: 0 })).toEqual({ key: '0' });
  expect(inputFor({ year: 2030 }, { id: 7 })).toEqual({ key: '7', year: 2030 });
  for (const id of [null, '', ' ', []]) expect(inputFor({}, { id })).toBeUndefined();

  const cut = compileStepInput({ tool: '', input: { key: '{{row.name}}' }, patterns: { key: '/(.+)' } }, CUSTOMER);
  expect(cut({}, { name: 'acme/web' })).toEqual({ key: 'web' });
  expect(() => cut({}, { name: 'web' })).toThrow(/finds nothing in "web"/);
});
