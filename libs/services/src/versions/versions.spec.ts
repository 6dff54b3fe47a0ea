import { describe, expect, it } from 'vitest';
import type { JsonObject, ToolDefinition } from '#recipes';
import { requestWithField } from './field-request.js';
import { editBehind, mayFollow, restorationOf } from '../domain/version-history.js';
import { successorOf, withCorrectionsOf } from '../domain/version-shape.js';
import type { Version } from '../domain/version.js';

const SITE = 'https://shop.example';
const objectOf = (types: Record<string, string>): JsonObject => ({
  type: 'object',
  properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type: [type, 'null'] }])),
});
const toolWith = (fields: Record<string, string>, changes: Partial<ToolDefinition> = {}): ToolDefinition => ({
  title: 'Orders',
  summary: `Lists orders. Returns a list of rows with ${Object.keys(fields).join(', ')}.`,
  authority: 'read',
  site: SITE,
  origins: [SITE],
  inputSchema: objectOf({ status: 'string' }),
  outputSchema: { type: 'array', items: objectOf(fields) },
  recipe: { strategy: 'http_replay', steps: [] },
  examples: [{ status: 'open' }],
  ...changes,
});
const FIELDS = { id: 'string', total: 'number' };
const BEFORE = toolWith(FIELDS);
const CORRECTED = toolWith(FIELDS, { corrections: [{ input: { status: 'open' }, notRows: [{ id: 'A-1' }] }] });

it('keeps the corrections through a file of the same tool that names none', () => {
  expect(withCorrectionsOf(CORRECTED, BEFORE)).toEqual(CORRECTED);
  for (const other of [{ corrections: [] }, { site: 'https://other.example' }, { inputSchema: objectOf({}) }]) {
    expect(withCorrectionsOf(CORRECTED, { ...BEFORE, ...other })).toEqual({ ...BEFORE, ...other });
  }
});

describe('a healed or rebuilt version', () => {
  it.each([
    ['lacks the field "total"', toolWith({ id: 'string' })],
    ['lacks the field "total"', toolWith({ id: 'string', total: 'string' })],
    ['takes other inputs', toolWith(FIELDS, { inputSchema: objectOf({ state: 'string' }) })],
    ['takes other inputs', toolWith(FIELDS, { inputSchema: { ...BEFORE.inputSchema, required: ['status'] } })],
    ['mistakes a list for a record', toolWith(FIELDS, { outputSchema: objectOf(FIELDS) })],
    ['is a write tool', toolWith(FIELDS, { authority: 'write' })],
  ])('is refused when it %s', (flaw, built) => expect(() => successorOf(BEFORE, built, 'heal')).toThrow(flaw));

  it("keeps the tool's wording, and adds a new field to a summary that lists them", () => {
    const built = toolWith({ ...FIELDS, placed: 'string' }, { title: 'Other', summary: 'Other.' });
    expect(successorOf(BEFORE, built, 'field')).toEqual(toolWith({ ...FIELDS, placed: 'string' }));
    expect(successorOf({ ...BEFORE, summary: 'Mine.' }, built, 'field').summary).toBe('Mine.');
  });
});

describe('the build for a new field', () => {
  const request = { url: `${SITE}/orders`, task: 'List orders.', recording: { steps: [] }, isFromApp: true };
  const field = { name: 'placed', type: 'string' } as const;

  it("takes today's rows as its sample, and names what they do not show", () => {
    expect(
      requestWithField(
        BEFORE,
        { request, hasUsersSample: true, isOutdated: false },
        [{ id: 'A-1', total: null }],
        field,
      ),
    ).toEqual({
      ...request,
      inputs: { status: 'open' },
      optional: ['status'],
      sample: [{ id: 'A-1' }],
      fields: { ...FIELDS, placed: 'string' },
    });
  });

  it("refuses a tool whose task's filter would be lost", () => {
    const step = { op: 'map' as const, path: '$[*]', fields: { id: '$.id' }, locals: { state: '$.state' } };
    const steps = [{ ...step, where: [{ field: 'state', is: 'equal' as const, value: 'sold' }] }];
    const tool = { ...BEFORE, recipe: { ...BEFORE.recipe, steps } };
    expect(() => requestWithField(tool, undefined, [{ id: 'A-1' }], field)).toThrow('Build it again from its task');
  });

  it('drops the recording of a site that has changed since, and starts an imported tool at its site', () => {
    expect(
      requestWithField(BEFORE, { request, hasUsersSample: true, isOutdated: true }, [{ id: 'A-1' }], field).recording,
    ).toBeUndefined();
    expect(requestWithField(BEFORE, undefined, [{ id: 'A-1' }], field).url).toBe(`${SITE}/`);
  });
});

describe("a tool's history", () => {
  const running = (url: string, tool = BEFORE): ToolDefinition => ({
    ...tool,
    recipe: { ...tool.recipe, steps: [{ op: 'http', url }] },
  });
  const history = (...made: [Version['reason'], ToolDefinition][]) =>
    made
      .map(([reason, definition], at) => ({ id: `v${at + 1}`, number: at + 1, reason, definition }) as Version)
      .reverse();
  const [EDITED, WORDS] = [running('/edited'), { title: 'Mine', summary: 'My orders.' }];

  it.each<[number | undefined, ...[Version['reason'], ToolDefinition][]]>([
    [2, ['import', EDITED]],
    [2, ['import', EDITED], ['summary', { ...EDITED, ...WORDS }], ['heal', running('/moved')]],
    [2, ['import', EDITED], ['build', running('/new')], ['rollback', EDITED]],
    [undefined, ['import', { ...BEFORE, ...WORDS }]],
    [undefined, ['import', EDITED], ['rollback', BEFORE]],
    [undefined, ['import', EDITED], ['field', running('/new')], ['heal', running('/moved')]],
  ])('tells whether the recipe in use holds an edit (%#)', (number, ...later) => {
    expect(editBehind(history(['build', BEFORE], ...later))?.number).toBe(number);
  });

  it.each([
    ['heal', [], true],
    ['correction', ['summary', 'heal', 'summary'], true],
    ['field', ['summary'], true],
    ['correction', ['correction', 'summary'], false],
    ['correction', ['rollback'], false],
    ['import', ['summary'], false],
  ] as const)('lets a job of the kind %s publish after %j: %s', (reason, between, may) => {
    const versions = history(
      ['build', BEFORE],
      ...between.map((each): [typeof each, ToolDefinition] => [each, BEFORE]),
    );
    expect(mayFollow({ reason, basedOn: 'v1' }, versions)).toBe(may);
    expect(mayFollow({ reason, basedOn: 'deleted' }, versions)).toBe(false);
  });

  const restored = (...later: [Version['reason'], ToolDefinition][]) => {
    const versions = history(['build', BEFORE], ...later);
    return restorationOf(versions.at(-1)!, versions);
  };

  it("keeps the operator's wording through a roll-back, and names the fields that go", () => {
    const wider = running('/wider', toolWith({ ...FIELDS, placed: 'string' }));
    expect(restored(['field', wider], ['summary', { ...wider, ...WORDS }])).toEqual({
      definition: { ...BEFORE, ...WORDS },
      lostFields: ['placed'],
      effects: ['The field "placed" is dropped.'],
    });
  });

  it('says that a roll-back takes a correction back', () => {
    expect(restored(['correction', CORRECTED]).effects).toEqual(['A correction is taken back.']);
  });

  it('takes wording back where that is all to undo, or where it describes another tool, and says so', () => {
    const effects = ['The title changes with it.', 'The summary changes with it.'];
    const expected = { definition: BEFORE, lostFields: [], effects };
    expect(restored(['summary', { ...BEFORE, ...WORDS }])).toEqual(expected);
    expect(restored(['build', EDITED], ['summary', { ...EDITED, ...WORDS }])).toEqual(expected);
  });
});
