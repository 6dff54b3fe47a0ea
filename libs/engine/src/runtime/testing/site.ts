import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { type JsonObject, type Recipe, type Step, type ToolDefinition, ToolError } from '#recipes';
import { Engine, type EngineOptions } from '../engine.js';
import type { Access } from '../types.js';

export interface Visit {
  method: string;
  path: string;
  query: Record<string, string>;
  /** The query with every value of a name that repeats. */
  searchParams: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
  /** The client's port, which tells connections apart. */
  port?: number;
}

export class Reply {
  constructor(
    readonly status: number,
    readonly body: string | Buffer = '',
    readonly headers: Record<string, string | string[]> = {},
  ) {}
}

/** A string is sent as HTML, a Reply as it is, and any other value as JSON. Undefined leaves the answer open. */
type Route = (visit: Visit, response: ServerResponse) => unknown;

export interface Site {
  origin: string;
  access: Access;
  visits: Visit[];
  close(): void;
}

/** A loopback server that lasts for the current test. */
export async function startSite(routes: Record<string, Route>): Promise<Site> {
  const visits: Visit[] = [];
  const server = createServer(async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url!, 'http://site');
    if (path === '/favicon.ico') return void response.writeHead(204).end();
    const { method = '', headers, socket } = request;
    const query = Object.fromEntries(searchParams);
    const visit = { method, path, query, searchParams, headers, port: socket.remotePort, body: await text(request) };
    visits.push(visit);
    const route = routes[path] ?? routes['*'] ?? (() => new Reply(404, 'Not found'));
    const answer = await route(visit, response);
    if (answer instanceof Reply) response.writeHead(answer.status, answer.headers).end(answer.body);
    else if (typeof answer === 'string') response.writeHead(200, { 'content-type': 'text/html' }).end(answer);
    else if (answer) response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, visits, close, access: accessTo(origin) };
}

export function accessTo(site: string, ...others: string[]): Access {
  const origins = [site, ...others];
  return { site, origins, network: { privateOrigins: origins }, signal: new AbortController().signal };
}

export function startEngine(options?: EngineOptions): Engine {
  const engine = new Engine(options);
  onTestFinished(() => engine.close());
  return engine;
}

let lasting: Engine | undefined;

/**
 * For tests that build a whole tool. Starting a browser for each would add minutes; it closes when they are done.
 * Opening tabs ahead pays only where a core is idle.
 */
export function sharedEngine(): Engine {
  return (lasting ??= new Engine({ browserIdleMs: 3000, opensAhead: false }));
}

export const redirect = (location: string, status = 302) => new Reply(status, '', { location });
export const replay = (...steps: Step[]): Recipe => ({ strategy: 'http_replay', steps });
export const script = (...steps: Step[]): Recipe => ({ strategy: 'browser_script', steps });

export const ROW_SCHEMA: JsonObject = { type: 'object', properties: { id: { type: 'number' } }, required: ['id'] };

export function toolAt(
  site: Pick<Site, 'origin'>,
  recipe: Recipe,
  changes: Partial<ToolDefinition> = {},
): ToolDefinition {
  return {
    title: 'Items',
    summary: 'Lists items.',
    authority: 'read',
    site: site.origin,
    origins: [site.origin],
    inputSchema: { type: 'object', properties: { q: { type: 'string' } }, additionalProperties: false },
    outputSchema: { type: 'array', items: ROW_SCHEMA },
    recipe,
    examples: [],
    ...changes,
  };
}

export async function expectFailure(work: Promise<unknown>, code: string, message: string | RegExp = /./) {
  const error = await work.then(
    (result) => result,
    (failure: unknown) => failure,
  );
  expect(error).toBeInstanceOf(ToolError);
  const { code: actual, message: detail } = error as ToolError;
  expect(actual, detail).toBe(code);
  expect(detail).toMatch(message);
  return error as ToolError;
}
