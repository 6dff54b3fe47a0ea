import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import type { Step, ToolFile } from '#recipes';

export type HostileSite = Awaited<ReturnType<typeof startHostileSite>>;
type Route = (response: ServerResponse, page: number) => unknown;

const MEGABYTE = Buffer.alloc(1_000_000, ' ');
const HTML = { 'content-type': 'text/html' };
const JSON_TYPE = { 'content-type': 'application/json' };

/** A flushed block of spaces can be repeated, so a gigabyte need not be compressed. No reader gets to its end. */
function deflated(megabytes: number, compress: typeof zlib.gzipSync, headerBytes: number): Buffer {
  const first = compress(MEGABYTE, { finishFlush: zlib.constants.Z_FULL_FLUSH });
  return Buffer.concat([first, ...Array<Buffer>(megabytes - 1).fill(first.subarray(headerBytes))]);
}

function brotli(megabytes: number): Promise<Buffer> {
  const compressor = zlib.createBrotliCompress({ params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } });
  return buffer(Readable.from(Array<Buffer>(megabytes).fill(MEGABYTE)).pipe(compressor));
}

function pour(response: ServerResponse, headers: Record<string, string>): void {
  const more = () => {
    while (!response.destroyed && response.write(MEGABYTE));
  };
  response.writeHead(200, headers).on('drain', more);
  more();
}

function drip(response: ServerResponse): void {
  response.writeHead(200, HTML);
  const timer = setInterval(() => response.write(' '), 100);
  response.on('close', () => clearInterval(timer));
}

function list(response: ServerResponse, page: number, rows: number): void {
  const items = Array.from({ length: rows }, (_, at) => `<li>${page * rows + at}</li>`).join('');
  response.writeHead(200, HTML).end(`<h1>Page ${page}</h1><ul>${items}</ul><a href="?page=${page + 1}">Next</a>`);
}

/** A loopback site with one way to exhaust its reader at each path, and a harmless list at `/fine`. */
export async function startHostileSite() {
  const gzip = deflated(2000, zlib.gzipSync, 10);
  const encoded = (coding: string, body: Buffer): Route => {
    return (response) => response.writeHead(200, { ...HTML, 'content-encoding': coding }).end(body);
  };
  const sending = (headers: Record<string, string>, body: () => string): Route => {
    return (response) => response.writeHead(200, headers).end(body());
  };
  const routes: Record<string, Route> = {
    fine: sending(HTML, () => '<ul><li>1</li><li>2</li></ul>'),
    gzip: encoded('gzip', gzip),
    'small-gzip': encoded('gzip', zlib.gzipSync(Buffer.alloc(60_000_000, ' '), { level: 1 })),
    deflate: encoded('deflate', deflated(2000, zlib.deflateSync, 2)),
    brotli: encoded('br', await brotli(500)),
    stacked: encoded('gzip, gzip', zlib.gzipSync(gzip)),
    endless: (response) => pour(response, HTML),
    'endless-script': (response) => pour(response, { 'content-type': 'text/javascript' }),
    'with-endless-script': sending(HTML, () => '<script src="/endless-script"></script>'),
    dripping: drip,
    'endless-rows': (response, page) => list(response, page, 13_000),
    'endless-pages': (response, page) => list(response, page, 1),
    'empty-pages': (response, page) => list(response, page, 0),
    'deep-html': sending(HTML, () => '<div>'.repeat(100_000)),
    'deep-by-script': sending(HTML, () => {
      return '<body><script>let at = document.body; for (let n = 0; n < 1200; n++) at = at.appendChild(document.createElement("span"))</script>';
    }),
    'deep-json': sending(JSON_TYPE, () => '['.repeat(1_000_000)),
    'many-elements': sending(HTML, () => '<p>'.repeat(6_000_000)),
    'many-words': sending(HTML, () => `${'a '.repeat(9_000_000)}${'<div>'.repeat(1001)}`),
    'many-values': sending(JSON_TYPE, () => `[${'{},'.repeat(6_000_000)}0]`),
    'many-rows': sending(JSON_TYPE, () => `[${'1,'.repeat(1_900_000)}1]`),
    'nested-rows': sending(HTML, () => `${'<ul><li>'.repeat(450)}${'x'.repeat(1_000_000)}`),
    'huge-headers': sending({ ...HTML, 'x-padding': 'x'.repeat(1_000_000) }, () => ''),
    'many-cookies': (response, page) => {
      response.setHeader(
        'set-cookie',
        Array.from({ length: 2000 }, (_, at) => `c${page}x${at}=1; Path=/elsewhere`),
      );
      list(response, page, 1);
    },
  };

  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://site');
    const route = routes[pathname.slice(1)] ?? (() => response.writeHead(404).end());
    route(response, Number(searchParams.get('page')));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, close: () => void server.close().closeAllConnections() };
}

const url = '{{site}}/{{input.path}}';
const next = { css: 'a' };
const select: Step = { op: 'select', rows: 'li', fields: { id: {} } };
const RECIPES = {
  html: { strategy: 'html_fetch', steps: [{ op: 'http', url, paginate: { next } }, select] },
  json: {
    strategy: 'http_replay',
    steps: [
      { op: 'http', url },
      { op: 'map', path: '$[*]', fields: { id: '$' } },
    ],
  },
  browser: { strategy: 'browser_script', steps: [{ op: 'goto', url }, { op: 'read', paginate: { next } }, select] },
} satisfies Record<string, ToolFile['tool']['recipe']>;

export type Way = keyof typeof RECIPES;

/** `droplet_hostile_<way>`, which reads the list at `input.path`. */
export function hostileToolFile(site: string, way: Way): ToolFile {
  const inputSchema = { type: 'object', properties: { path: { type: 'string' } } };
  const schemas = { inputSchema, outputSchema: { type: 'array', items: { type: 'object' } } };
  const words = { title: 'List', summary: 'Reads a list.' };
  const tool = { ...words, site, origins: [site], ...schemas, recipe: RECIPES[way], examples: [] };
  return { format: 1, droplet: 'hostile', name: way, tool: { ...tool, authority: 'read' } };
}
