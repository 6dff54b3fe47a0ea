import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { packageFolder } from '../../apps/cli/src/settings.js';

const SUITE = join(packageFolder, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
const PREFIX = 'droplet_conformance_';

/** The tools that the scenarios ask a server to have. */
export const CONFORMANCE_MODULE = `export default offering({
  test_simple_text: () => 'This is a simple text response for testing.',
  test_error_handling() { throw new Error('This tool intentionally returns an error for testing'); },
  async test_tool_with_progress(_, { progress }) {
    for (const step of ['one', 'two', 'three']) await sleep(50, progress(step));
    return 'Done.';
  },
  json_schema_2020_12_tool: () => 'Done.',
}, { json_schema_2020_12_tool: { inputSchema: {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { type: 'object', properties: { street: { type: 'string' }, city: { type: 'string' } } } },
  properties: { name: { type: 'string' }, address: { $ref: '#/$defs/address' } },
  additionalProperties: false,
} } });`;

export const APPLICABLE = [
  'dns-rebinding-protection',
  'json-schema-2020-12',
  'ping',
  'server-initialize',
  'server-sse-multiple-streams',
  'tools-call-error',
  'tools-call-simple-text',
  'tools-call-with-progress',
  'tools-list',
];

/** Each tests an optional part of MCP that toolDrop does not offer: it serves tools, whose streams cannot be resumed. */
export const NOT_APPLICABLE = [
  /^(resources|prompts|completion)-/,
  /logging/,
  /elicitation|sampling/,
  /^tools-call-(image|audio|embedded-resource|mixed-content)$/,
  /^server-sse-polling$/,
];

export interface Check {
  status: string;
  errorMessage?: string;
}

/** Runs every server scenario, and gives each one's checks. */
export async function runConformance(url: string, key: string, folder: string): Promise<Map<string, Check[]>> {
  const proxy = await startProxy(url, key);
  const address = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}/mcp`;
  const shim = join(import.meta.dirname, 'node-20.mjs');
  const args = ['--import', shim, SUITE, 'server', '--url', address, '--suite', 'all', '--output-dir', folder];
  await new Promise((resolve) => execFile(process.execPath, args, resolve));
  proxy.close().closeAllConnections();
  return new Map(
    readdirSync(folder).map((name) => [
      name.replace(/^server-|-\d{4}-\d\d-\d\dT.*$/g, ''),
      JSON.parse(readFileSync(join(folder, name, 'checks.json'), 'utf8')),
    ]),
  );
}

/** The suite sends no key and calls tools by fixed names. Only those two things are changed on the way. */
async function startProxy(url: string, key: string) {
  const proxy = createServer(async (incoming, outgoing) => {
    const body = (await text(incoming)).replace('"name":"test_', `"name":"${PREFIX}test_`);
    const headers = { ...incoming.headers, authorization: `Bearer ${key}`, 'content-length': Buffer.byteLength(body) };
    const forwarded = request(`${url}/mcp`, { method: incoming.method, headers }, async (answer) => {
      outgoing.writeHead(answer.statusCode!, { ...answer.headers }).flushHeaders();
      answer.on('error', () => undefined);
      if (!body.includes('"tools/list"')) return void answer.pipe(outgoing);
      // Padded, since the answer may have stated its length.
      const listing = await text(answer).catch(() => '');
      outgoing.end(listing.replaceAll(`"${PREFIX}`, `${' '.repeat(PREFIX.length)}"`));
    });
    outgoing.on('close', () => forwarded.destroy());
    forwarded.on('error', () => outgoing.destroy()).end(body);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return proxy;
}
