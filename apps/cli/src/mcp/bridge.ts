import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  CallToolResultSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ListToolsResultSchema,
  McpError,
  type Progress,
  ReadResourceRequestSchema,
  ReadResourceResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../failure.js';
import { packageVersion } from '../settings.js';
import { CUT_OFF, type Upstream } from './upstream.js';

/** toolDrop and the app have their own limits. */
const CALL_LIMIT_MS = 60 * 60_000;
const INSTRUCTIONS =
  'toolDrop turns tasks on websites into typed tools. Start with find_tool. If no tool is listed, toolDrop is not ' +
  'running, or its operator has not approved this app yet.';

/** An MCP server that passes everything on to toolDrop, which makes every decision. */
export class Bridge {
  readonly server: Server;
  private readonly pending = new Set<Promise<unknown>>();

  constructor(upstream: Upstream, instructions = INSTRUCTIONS) {
    const server = (this.server = new Server(
      { name: 'tooldrop', title: 'toolDrop', version: packageVersion() },
      { capabilities: { tools: { listChanged: true }, resources: {} }, instructions },
    ));
    upstream.onToolsChanged = () => void server.sendToolListChanged().catch(() => undefined);

    // An error here would make many apps give the server up. They are told when there is something to list.
    const noTools = (): { tools: [] } => {
      upstream.noteListMissed();
      return { tools: [] };
    };
    server.setRequestHandler(ListToolsRequestSchema, (request) =>
      this.track(upstream.use((client) => client.request(request, ListToolsResultSchema)).catch(noTools)),
    );
    // Files are reached by the links in results.
    server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
    server.setRequestHandler(ReadResourceRequestSchema, (request, { signal }) =>
      this.track(upstream.use((client) => client.request(request, ReadResourceResultSchema, { signal }))),
    );
    server.setRequestHandler(CallToolRequestSchema, (request, { signal, sendNotification }) => {
      const progressToken = request.params._meta?.progressToken;
      const onprogress = (progress: Progress): void => {
        const params = { ...progress, progressToken: progressToken! };
        sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
      };
      const options = { signal, timeout: CALL_LIMIT_MS, ...(progressToken !== undefined && { onprogress }) };
      return this.track(upstream.use((client) => client.request(request, CallToolResultSchema, options)).catch(failed));
    });
  }

  /** Resolves when the requests that have arrived are answered. */
  async drained(): Promise<void> {
    await Promise.all(this.pending);
  }

  private track<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.pending.add(answer);
    return answer.finally(() => this.pending.delete(answer));
  }
}

function failed(error: unknown): CallToolResult {
  const isCutOff = error instanceof McpError && error.code === Number(ErrorCode.ConnectionClosed);
  const cause = isCutOff ? CUT_OFF : messageOf(error);
  return { isError: true, content: [{ type: 'text', text: `The call failed: ${cause}` }] };
}
