import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { expectProblem } from '../fixtures/api.js';
import { type Board, boardToolFile, startBoard } from '../fixtures/board.js';
import { callTool, connectMcp } from '../fixtures/mcp.js';
import { startTestStack, type TestStack } from '../support/stack.js';
import { furnish, type Furnished } from './furnish.js';
import { CHUNKED, chunks, rawRequest } from './raw-request.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- read as it comes
type Schema = any;

/** None of these is an address or a path, so none can make toolDrop contact anything. */
const ODD_TEXTS = ['a\0b', '\ud800', '__proto__', '', 'x'.repeat(9000), '99999999999999999999'];
const ODD_NUMBERS = [-1, 0.5, 2 ** 31, 1e308];
const ODD_OBJECT: unknown = JSON.parse('{"__proto__": {"a": 1}, "toString": 1, "\\u0000": "\\ud800"}');
const ODD_VALUES = [...ODD_TEXTS, ...ODD_NUMBERS, ODD_OBJECT, ODD_TEXTS, [ODD_OBJECT, null], true];
/** `npm run test:fuzz` tries every odd value in every place; otherwise each place gets a few. */
const IS_LONG = process.env.FUZZ_RUNS !== undefined;

let stack: TestStack;
let board: Board;
let furnished: Furnished;

beforeAll(async () => {
  board = await startBoard();
  stack = await startTestStack({ TOOLDROP_REQUEST_SECONDS: IS_LONG ? '20' : '4', TOOLDROP_MCP_WAIT_SECONDS: '0' });
  // What is accepted stays queued, and starts no browser.
  await stack.kill('worker');
  furnished = await furnish(stack, board);
});

afterAll(async () => {
  board.close();
  await stack.stop();
});

describe('a request', () => {
  const expectRefusal = async (sent: ReturnType<typeof rawRequest>, status: number, detail: RegExp) => {
    const answer = await sent;
    expect(answer).toMatchObject({ status, body: { detail: expect.stringMatching(detail) } });
    expect(answer.head).toMatch(/content-type: application\/problem\+json/i);
  };

  it.concurrent('is ended when it arrives too slowly', { timeout: 60_000 }, async () => {
    async function* drops() {
      for (;;) yield await sleep(200, ' ');
    }
    await expectRefusal(rawRequest(stack, 'POST /v1/builds', ['Content-Length: 9999'], drops()), 408, /did not arrive/);
  });

  it.concurrent('is refused for its size, its compression, its headers or its syntax', async () => {
    await expectRefusal(rawRequest(stack, 'POST /v1/builds', ['Content-Length: 99999999999']), 413, /33554432 bytes/);
    await expectRefusal(rawRequest(stack, 'POST /v1/logins', [CHUNKED], chunks(17)), 413, /1048576 bytes/);
    const body = gzipSync('{}');
    const headers = ['Content-Encoding: gzip', `Content-Length: ${body.length}`];
    await expectRefusal(rawRequest(stack, 'POST /v1/logins', headers, [body]), 415, /compressed/);
    await expectRefusal(rawRequest(stack, 'GET /v1/tools', [`X-Padding: ${'x'.repeat(20_000)}`]), 431, /16384 bytes/);
    await expectRefusal(rawRequest(stack, 'GET /v1/tools', ['Content-Length: -1']), 400, /not valid HTTP/);
    await expectRefusal(rawRequest(stack, `GET /v1/tools/${'x'.repeat(500)}`, []), 414, /param/i);
  });

  it.concurrent('may send a large body without a length', async () => {
    const file = JSON.stringify(boardToolFile(board.origin, 'read', 'chunked'));
    const body = [...chunks(32), `${file.length.toString(16)}\r\n${file}\r\n0\r\n\r\n`];
    expect((await rawRequest(stack, 'POST /v1/tools/import', [CHUNKED], body)).status).toBe(201);
  });

  it.concurrent('is answered whatever its type says', async () => {
    for (const type of ['', 'a', 'multipart/form-data', 'text/plain; charset=utf-99']) {
      const { status } = await stack.api('PATCH', '/v1/settings', {}, { headers: { 'content-type': type } });
      expect([200, 415]).toContain(status);
    }
    expectProblem(await stack.api('PATCH', '/v1/settings', '['.repeat(65)), 400, 'invalid_input', /64 levels/);
  });
});

/** A value that lets a request get past this field. */
function usualValue(name: string, schema: Schema, kind = ''): unknown {
  const { ids } = furnished;
  const tool = ids.tools![kind === 'standing-approvals' ? 1 : 0];
  const id = ids[kind]?.[0];
  const named: Record<string, unknown> = { url: board.origin, tool, every: '1d', username: 'ann', password: 'x', id };
  const typed: Record<string, unknown> = { string: 'a', boolean: true, array: [], object: {} };
  return named[name] ?? schema.enum?.[0] ?? typed[schema.type] ?? 1;
}

function oddValuesFor({ type }: Schema): unknown[] {
  if (IS_LONG) return ODD_VALUES;
  const few: Record<string, unknown[]> = { string: ['a\0\ud800'], integer: [1e308], array: [['a\0\ud800']] };
  return few[type === 'number' ? 'integer' : type] ?? [ODD_OBJECT];
}

/** Usual values with one odd field each. */
function oddObjects({ properties = {}, required = [] }: Schema, kind?: string): Record<string, unknown>[] {
  const needed = [...required, ...['every', 'username', 'password'].filter((name) => name in properties)];
  const usual = Object.fromEntries(needed.map((name) => [name, usualValue(name, properties[name], kind)]));
  return Object.entries(properties).flatMap(([name, schema]) =>
    oddValuesFor(schema).map((value) => ({ ...usual, [name]: value })),
  );
}

const brief = (value: unknown) => JSON.stringify(value).replace(/x{50,}/g, 'x…');

it('answers no odd value in a path, a query or a body with a server error', { timeout: 600_000 }, async () => {
  const { paths, components } = (await stack.api('GET', '/openapi.json')).body;
  const requests: [method: string, path: string, body?: unknown][] = [];
  const inAddress = (value: unknown) =>
    encodeURIComponent(typeof value === 'string' ? value.replace('\ud800', '') : brief(value));
  const PARAMETER = /([\w-]+)\/\{\w+\}/g;

  for (const [template, operations] of Object.entries<Schema>(paths)) {
    const filled = (odd?: string, at?: number) =>
      template.replace(PARAMETER, (_, kind: string, offset: number) => {
        return `${kind}/${offset === at ? odd : (furnished.ids[kind]?.[0] ?? 'a')}`;
      });
    for (const [verb, { parameters = [], requestBody }] of Object.entries<Schema>(operations)) {
      const method = verb.toUpperCase();
      const schema = components.schemas[requestBody?.content['application/json']?.schema.$ref.split('/').at(-1)];
      const kind = template.split('/')[2];
      const usual =
        schema &&
        Object.fromEntries(
          (schema.required ?? []).map((name: string) => [name, usualValue(name, schema.properties[name], kind)]),
        );
      for (const { index } of template.matchAll(PARAMETER)) {
        for (const odd of oddValuesFor({ type: 'string' }))
          requests.push([method, filled(inAddress(odd), index), usual]);
      }
      for (const { name, in: place, schema } of parameters) {
        // The seeded approval is pending, so a valid wait would be sat out.
        if (place !== 'query' || (name === 'wait' && kind === 'approvals')) continue;
        for (const odd of oddValuesFor(schema)) requests.push([method, `${filled()}?${name}=${inAddress(odd)}`, usual]);
      }
      for (const body of schema ? oddObjects(schema, kind) : []) requests.push([method, filled(), body]);
    }
  }

  const faults: string[] = [];
  for (const request of requests) {
    const { status, body } = await stack.api(...request);
    if (status >= 500) faults.push(`${brief(request)}: ${status} ${body.detail}`);
  }
  expect(faults).toEqual([]);
  expect(requests.length).toBeGreaterThan(200);
});

it("answers no arguments of MCP's built-in tools with an internal error", { timeout: 600_000 }, async () => {
  const client = await connectMcp(stack.url, furnished);
  const { tools } = await client.listTools();
  const faults: string[] = [];
  let successes = 0;
  for (const { name, inputSchema } of tools) {
    const kind = /watch/.test(name) ? 'watches' : /enabled/.test(name) ? 'droplets' : 'jobs';
    const single = oddObjects(inputSchema, kind);
    if (single.length === 0) continue;
    const mixed = fc.array(fc.constantFrom(...single), { minLength: 2, maxLength: 3 });
    const several = fc.sample(mixed, { seed: 1, numRuns: IS_LONG ? 30 : 1 }).map((each) => Object.assign({}, ...each));
    for (const given of [...single, ...several]) {
      const { isError, text } = await callTool(client, name, given);
      if (!isError) successes++;
      else if (/\((internal_error|service_unavailable)\)/.test(text)) faults.push(`${name} ${brief(given)}: ${text}`);
    }
  }
  expect(faults).toEqual([]);
  expect(successes).toBeGreaterThan(5);
});

it('describes the limits of fields and parameters', async () => {
  const { paths, components } = (await stack.api('GET', '/openapi.json')).body;
  expect(components.schemas.BuildDto).toMatchObject({
    additionalProperties: false,
    properties: { task: { maxLength: 4000, pattern: '\\S' } },
  });
  const parameters: Schema[] = paths['/v1/audit'].get.parameters;
  expect(parameters.find(({ name }) => name === 'client').schema).toMatchObject({ format: 'uuid' });
});
