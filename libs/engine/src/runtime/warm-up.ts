import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Step, ToolDefinition } from '#recipes';
import { Connections } from '../net/http/connections.js';
import type { Resources } from './run.js';
import { Tool } from './tool.js';
import type { CallResult } from './types.js';

/** By then Node has compiled the functions of a call. More would only optimize them for pages that no site has. */
const ROUNDS = 10;
/** On a busy machine, a quick start matters more. */
const ENOUGH_MS = 1000;
const GIVEN_UP_MS = 10_000;

const ROWS = Array.from({ length: 20 }, (_, at) => ({ name: `Item ${at}`, price: at + 0.5 }));
const CELLS = ROWS.map(({ name, price }) => `<tr><td><a href="/item">${name}</a></td><td>$${price}</td></tr>`);
const SOURCES: Record<string, { type: string; text: string; step: Step }> = {
  json: {
    type: 'application/json',
    text: JSON.stringify({ items: ROWS, isEmpty: false }),
    step: { op: 'map', path: '$.items[*]', fields: { name: '$.name', price: '$.price' } },
  },
  html: {
    type: 'text/html',
    text: `<!doctype html><html><body><a href="/">Home</a><table class="items"><thead><tr><th>Name</th><th>Price</th></tr>
      </thead><tbody>${CELLS.join('\n')}</tbody></table></body></html>`,
    step: {
      op: 'select',
      rows: 'table.items > tbody > tr',
      fields: { name: { css: 'a' }, price: { column: 'Price', transforms: [{ op: 'number', units: ['$'] }] } },
    },
  },
};

function definitionOf(site: string, path: string, step: Step): ToolDefinition {
  const row = { type: 'object', properties: { name: { type: 'string' }, price: { type: ['number', 'null'] } } };
  const request: Step = { op: 'http', url: `{{site}}/${path}`, query: { q: '{{input.query}}' } };
  return {
    title: 'Warm up',
    summary: 'Reads a list.',
    authority: 'read',
    site,
    origins: [site],
    inputSchema: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    outputSchema: { type: 'array', items: row },
    recipe: { strategy: 'html_fetch', steps: [request, { op: 'expect', complete: true, usual: [] }, step] },
    examples: [],
    checks: { fields: { name: { filled: true, shapes: ['a 9'] }, price: { filled: true } } },
  };
}

/**
 * Runs the code of a call before the first caller waits for it, on pages that this process serves to itself. No site
 * is asked, and nothing is shared with real calls but the code. Gives the last answers.
 */
export async function warmUp(resources: Resources): Promise<CallResult[]> {
  const server = createServer(({ url = '' }, response) => {
    const { type, text } = SOURCES[url.startsWith('/json') ? 'json' : 'html']!;
    response.setHeader('content-type', `${type}; charset=utf-8`).end(text);
  });
  const connections = new Connections();
  try {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const tools = Object.entries(SOURCES).map(
      ([path, { step }]) => new Tool(definitionOf(site, path, step), { ...resources, connections }),
    );
    const options = { network: { privateOrigins: [site] }, signal: AbortSignal.timeout(GIVEN_UP_MS) };
    const endsAt = performance.now() + ENOUGH_MS;
    const answers: CallResult[] = [];
    for (let round = 0; round < ROUNDS && performance.now() < endsAt; round++) {
      for (const [at, tool] of tools.entries()) answers[at] = await tool.call({ query: 'item' }, options);
    }
    return answers;
  } finally {
    await connections.close();
    server.close();
  }
}
