import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ToolError, type Json, type JsonObject } from '#recipes';
import { checkBuildRequest } from '../../stages/check-request.js';
import { expectFailure, startEngine, startSite } from '../../runtime/testing/site.js';
import { givenOperations, operationsIn, parseDescription } from './description.js';

const SITE = 'https://shop.example';
const paths = { '/orders': { get: {} } };
const check = (openapi: unknown) => () =>
  checkBuildRequest({ url: SITE, task: 'List orders', sample: [{ id: 1 }], openapi: openapi as JsonObject });
const serverOf = (document: JsonObject, isGiven: boolean) =>
  operationsIn({ ...document, paths }, `${SITE}/docs/api.json`, SITE, isGiven)[0]!.server;

test('OpenAPI 3 is read with its references, shared parameters and answers', () => {
  const document: JsonObject = {
    openapi: '3.1.0',
    paths: {
      '/shops/{shop}/orders': {
        parameters: [{ name: 'shop', in: 'path', schema: { type: 'integer' } }],
        get: {
          parameters: [{ $ref: '#/components/parameters/state' }, { name: 'x-key', in: 'header' }],
          responses: {
            200: { content: { 'application/json': { schema: { items: { $ref: '#/components/order' } } } } },
          },
        },
      },
      '/old': { get: { deprecated: true } },
      '/refunds': { post: {} },
    },
    components: {
      parameters: { state: { name: 'state', in: 'query', schema: { anyOf: [{ enum: ['open', 'paid'] }] } } },
      order: { properties: { id: {}, parent: { $ref: '#/components/order' } } },
    },
  };
  const operations = operationsIn(document, SITE, SITE);
  expect(operations).toMatchObject([
    {
      server: SITE,
      parameters: [
        { name: 'state', choices: ['open', 'paid'], isRequired: false },
        { name: 'shop', place: 'path', isNumber: true, isRequired: true },
      ],
    },
  ]);
  expect(operations[0]!.answer()).toMatchObject({ isList: true, names: expect.arrayContaining(['id']) as string[] });
});

test('Swagger 2 is read from YAML with a byte order mark and CRLF', () => {
  const text = `\uFEFFswagger: "2.0"
basePath: /api/v1/
paths:
  /orders:
    get:
      parameters:
        - { name: limit, in: query, type: integer, maximum: 50, default: 20 }`.replaceAll('\n', '\r\n');
  expect(operationsIn(parseDescription(text), SITE, SITE)).toMatchObject([
    { server: `${SITE}/api/v1`, parameters: [{ name: 'limit', maximum: 50, preset: '20' }] },
  ]);
});

test('an index of routes gives its patterns as path parameters', () => {
  const routes = { '/posts/(?P<id>[\\d]+)': { methods: ['GET'] }, '/batch': { methods: ['POST'] } };
  expect(operationsIn({ routes }, `${SITE}/rest/`, SITE)).toMatchObject([
    { server: `${SITE}/rest`, path: '/posts/{id}', parameters: [{ name: 'id', place: 'path', isNumber: true }] },
  ]);
});

test('only a description from the user can name a server off the site', () => {
  const variables = { version: { default: 'v2' } };
  const elsewhere = { openapi: '3.0.0', servers: [{ url: 'https://api.example/{version}', variables }] };
  expect(serverOf(elsewhere, true)).toBe('https://api.example/v2');
  expect(serverOf(elsewhere, false)).toBe(`${SITE}/v2`);
  expect(serverOf({ swagger: '2.0', host: 'api.example', schemes: ['http', 'https'] }, true)).toBe(
    'https://api.example',
  );
  expect(serverOf({ ...elsewhere, servers: [...elsewhere.servers, { url: '/own' }] }, true)).toBe(`${SITE}/own`);
});

describe('a description that cannot be read is refused', () => {
  test.each([
    ['{"openapi": ', /not valid JSON/],
    ['openapi: [3', /not valid YAML/],
    ['<!doctype html>', /is a web page/],
    ['', /is empty/],
    [[], /OpenAPI 3 or Swagger 2/],
    [{ openapi: '3.0.0', paths: {} }, /no GET operation/],
    ['file:///api.json', /starts with http/],
    ['https://ada:secret@shop.example/api.json', /leave the user name and password out/],
  ])('at once: %j', (openapi, cause) => expect(check(openapi)).toThrow(cause));

  test('when it is past the limit of length', () => {
    expect(check(`openapi: ${'x'.repeat(2_000_000)}`)).toThrow(/limit of 2 MB/);
  });

  test('when its address does not give it', async () => {
    const { origin, access } = await startSite({});
    const reading = givenOperations(`${origin}/api.json`, startEngine(), access);
    await expectFailure(reading, 'invalid_input', /^openapi: .*api\.json answered 404/);
  });
});

test('whatever stands in a description, it is read or refused', () => {
  const keys = fc.constantFrom(
    ...'/a /{id} get parameters name in schema $ref items enum servers url responses 200 __proto__'.split(' '),
  );
  const { value } = fc.letrec<{ value: Json }>((tie) => ({
    value: fc.oneof(
      { maxDepth: 6 },
      fc.constantFrom<Json>(null, 1, true, 'query', 'path', '#/paths', '#/paths/~1a', '//', 'http://['),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(keys, tie('value'), { maxKeys: 5 }),
    ),
  }));
  const property = fc.property(value, value, value, (parameters, responses, servers) => {
    const document = {
      openapi: '3.0.0',
      servers,
      paths: { '/a': { get: { parameters, responses } }, '/b': responses },
    };
    expect(check(document)).not.toThrow(ToolError);
    for (const operation of operationsIn(document, SITE, SITE)) {
      expect(new URL(operation.server).origin).toBe(SITE);
      operation.answer();
    }
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('YAML is read with bare carriage returns, a quoted bound and a capitalised place', () => {
  const yaml = 'openapi: 3.0.0\rpaths:\r  /a:\r    get: {parameters: [{name: size, in: Query, maximum: "50"}]}';
  const [operation] = operationsIn(parseDescription(yaml), 'https://shop.test/', 'https://shop.test');
  expect(operation?.parameters).toMatchObject([{ name: 'size', place: 'query', maximum: 50 }]);
});

test('YAML is given up at its first error, and when it is nested deeply', () => {
  expect(() => parseDescription(`a: 1\n${']'.repeat(1_000_000)}`)).toThrow(/\(2:1\)/);
  expect(() => parseDescription(`a: ${'['.repeat(1_000_000)}`)).toThrow(/maxDepth \(256\)/);
});

test('a YAML tag that is not known is left out', () => {
  const tagged = '!!io.swagger.Swagger {a: !Join [x, !If {y: !!int 1}], b: !!timestamp 2001-01-01}';
  expect(parseDescription(tagged)).toEqual({ a: ['x', { y: 1 }], b: '2001-01-01' });
});

test("YAML's aliases are followed, unless they never end or stand for too much", () => {
  const shared = 'a: &a {x: !Ref y}\nb: {<<: *a, z: 2001-01-01}';
  expect(parseDescription(shared)).toEqual({ a: { x: 'y' }, b: { x: 'y', z: '2001-01-01' } });
  expect(() => parseDescription('a: &a [*a]')).toThrow(/not valid YAML/);
  const doubling = Array.from({ length: 40 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`);
  expect(() => parseDescription([`a0: &a0 ${'x'.repeat(100)}`, ...doubling].join('\n'))).toThrow(/repeat too much/);
});
