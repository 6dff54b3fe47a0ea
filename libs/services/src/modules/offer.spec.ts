import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readOffer } from './offer.js';

const TOOL = { name: 'add', title: 'Add', summary: 'Adds.', inputSchema: { type: 'object' } };
const offerOf = (tools: unknown[], actions: unknown[] = []) => readOffer(JSON.stringify({ tools, actions }));

it.each([
  [{ name: 'n'.repeat(33) }, /name must be/],
  [{ name: 7 }, /name must be/],
  [{ name: 'add' }, /earlier tool/],
  [{ summary: 's'.repeat(4001) }, /more than 4000/],
  [{ inputSchema: { type: 'string' } }, /type "object"/],
  [{ inputSchema: { required: 'note' } }, /not a JSON Schema/],
  [{ inputSchema: { $ref: 'https://elsewhere.example/schema' } }, /resolve reference/],
  [{ inputSchema: { properties: { a: { pattern: '(?=a)' } } } }, /inputSchema/],
  [{ inputSchema: undefined, inputSchemaJSON: '{"type":' }, /not a JSON object/],
  [{ outputSchema: { type: 'thing' } }, /outputSchema/],
])('leaves out a tool with the fault of case %#, and keeps the other', (fault, reason) => {
  const { tools, leftOut } = offerOf([TOOL, { ...TOOL, name: 'other', ...fault }]);
  expect(tools).toMatchObject([{ name: 'add' }]);
  expect(leftOut).toMatchObject([{ kind: 'tool', reason: expect.stringMatching(reason) }]);
});

it.each([
  [{ properties: { pair: { prefixItems: [{ type: 'number' }] } } }],
  [{ $schema: 'http://json-schema.org/draft-07/schema#', properties: { pair: { items: [{ type: 'number' }] } } }],
  [{ $async: true, properties: { pair: { items: { type: 'number' } } } }],
])('checks arguments by the schema %j, given as text', (schema) => {
  const [tool] = offerOf([{ ...TOOL, inputSchema: undefined, inputSchemaJSON: JSON.stringify(schema) }]).tools;
  expect(tool!.checkInput({ pair: [1] })).toEqual({ pair: [1] });
  expect(() => tool!.checkInput({ pair: ['one'] })).toThrow('input.pair[0] must be number');
});

it('leaves out an action without a title or a handler, or with a taken title', () => {
  const action = { title: 'Tidy up', canRun: true };
  const { actions, leftOut } = offerOf([], [action, action, { ...action, title: '' }, { title: 'Idle' }]);
  expect([actions, leftOut.length]).toEqual([['Tidy up'], 3]);
});

it('accounts for every tool, whatever its fields hold', () => {
  const field = fc.constantFrom(...Object.keys(TOOL), 'outputSchema', 'isDestructive');
  const property = fc.property(fc.dictionary(field, fc.jsonValue({ maxDepth: 3 })), (fields) => {
    const { tools, leftOut } = offerOf([{ ...TOOL, ...fields }]);
    expect(tools.length + leftOut.length).toBe(1);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it("leaves out a tool that would have the name of one of MCP's own", () => {
  const { tools, leftOut } = readOffer(
    JSON.stringify({ tools: [{ ...TOOL, name: 'store' }, TOOL] }),
    undefined,
    'search',
  );
  expect([tools, leftOut]).toMatchObject([[{ name: 'add' }], [{ reason: expect.stringMatching(/own tools/) }]]);
});
