import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { type RunnableTool, Runtime, type SiteLogin, ToolError } from '#runtime';
import { readJsonFile, readSecretJsonFile } from '../client/files.js';
import { Failure, messageOf } from '../failure.js';
import { packageVersion } from '../settings.js';
import { note } from '../terminal/output.js';
import { drain, serveUntilEnd } from './stdio.js';

const LIMIT = { type: 'integer', minimum: 1, description: 'Stop after this many rows. Faster for long lists.' };
const OTHER_INPUT = 'Call with another input, which fits the inputSchema.';
const NEXT_STEPS: Partial<Record<ToolError['code'], string>> = {
  invalid_input: OTHER_INPUT,
  not_found: OTHER_INPUT,
  limit_exceeded: 'Ask for less, with a narrower input or with `limit`.',
  recipe_failed: 'Nothing heals it here: the user must heal the tool in toolDrop, and export it again.',
  ambiguous: 'Nothing corrects it here: the user must correct the tool in toolDrop, and export it again.',
  signed_out: 'Only the user can mend this: this server needs a --login that works.',
  site_unavailable: 'Call again later.',
  blocked: "Do not try to get around it. The user can try later, or ask the site's owner for access.",
  timeout: 'Call again later.',
};

/** An MCP server of exported read tools, which runs them in this process. */
export async function serveFiles(paths: string[], loginPaths: string[], signal: AbortSignal): Promise<void> {
  const logins = (await Promise.all(loginPaths.map((path) => readSecretJsonFile(path, signal)))) as SiteLogin[];
  const browserUrl = process.env.TOOLDROP_BROWSER_URL || undefined;
  const runtime = blaming('A setting or --login', () => new Runtime({ logins, browserUrl }));
  try {
    const tools = await loadTools(runtime, paths.flatMap(filesAt), signal);
    const server = new Server(
      { name: 'tooldrop', title: 'toolDrop', version: packageVersion() },
      { capabilities: { tools: {} } },
    );
    const pending = new Set<Promise<unknown>>();
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [...tools.values()].map(describe) }));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, context) => {
      const tool = tools.get(params.name);
      if (!tool) return failed(`There is no tool named "${params.name}". (unknown_tool)\nList the tools again.`);
      const answer = call(tool, params.arguments ?? {}, context.signal).finally(() => pending.delete(answer));
      pending.add(answer);
      return answer;
    });
    await serveUntilEnd(server, signal);
    await drain(() => Promise.all(pending));
    await server.close();
    process.stdin.destroy();
  } finally {
    await runtime.close();
  }
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name.endsWith('.json') && !name.startsWith('.'));
  return names.sort().map((name) => join(path, name));
}

async function loadTools(runtime: Runtime, paths: string[], signal: AbortSignal): Promise<Map<string, RunnableTool>> {
  const byName = new Map<string, RunnableTool>();
  for (const path of paths) {
    const file = await readJsonFile(path, signal);
    const { tools, leftOut } = blaming(path, () => runtime.loadAll(file));
    for (const name of leftOut) note(`${name} is left out: it changes its site, so it needs a server's approvals.`);
    for (const tool of tools) {
      if (byName.has(tool.name)) throw new Failure(`${path}: another tool is named ${tool.name} too.`);
      byName.set(tool.name, tool);
    }
  }
  if (byName.size === 0) throw new Failure('There is no read tool to serve. "tooldrop export TOOL" writes one.');
  return byName;
}

function blaming<Result>(source: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw error instanceof ToolError ? new Failure(`${source}: ${error.message}`) : error;
  }
}

/** As on the server, the option gets underscores in front where the tool has an input of its name. */
function limitNameOf({ inputSchema, outputSchema }: RunnableTool): string | undefined {
  let name = 'limit';
  while (Object.hasOwn((inputSchema.properties ?? {}) as object, name)) name = `_${name}`;
  return outputSchema.type === 'array' ? name : undefined;
}

function describe(tool: RunnableTool): Tool {
  const { name, title, summary, inputSchema, outputSchema } = tool;
  const limitName = limitNameOf(tool);
  const properties = { ...(inputSchema.properties as object), ...(limitName && { [limitName]: LIMIT }) };
  return {
    name,
    title,
    description: summary,
    inputSchema: { ...inputSchema, type: 'object', properties },
    outputSchema: {
      type: 'object',
      properties: { result: outputSchema, meta: { type: 'object' } },
      required: ['result', 'meta'],
    },
    annotations: { title, readOnlyHint: true, destructiveHint: false, openWorldHint: true },
  };
}

async function call(tool: RunnableTool, given: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
  const limitName = limitNameOf(tool);
  const input = Object.fromEntries(Object.entries(given).filter(([name]) => name !== limitName));
  const limit = (limitName && given[limitName]) ?? undefined;
  try {
    const answer = await tool.call(input, { limit: limit as number | undefined, signal });
    return { structuredContent: { ...answer }, content: [{ type: 'text', text: JSON.stringify(answer) }] };
  } catch (error) {
    if (!(error instanceof ToolError)) return failed(messageOf(error));
    return failed(`${error.message} (${error.code})\n${NEXT_STEPS[error.code] ?? 'Tell the user.'}`);
  }
}

function failed(text: string): CallToolResult {
  return { isError: true, content: [{ type: 'text', text }] };
}
