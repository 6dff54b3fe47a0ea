import type { IncomingMessage, ServerResponse } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import {
  type CallToolRequestParams,
  CallToolRequestSchema,
  type CallToolResult,
  CancelledNotificationSchema,
  LATEST_PROTOCOL_VERSION,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { App } from '#services/domain/policy';
import { hangUpOf } from '../http/route-rules.js';
import type { CallContext } from './built-ins/built-in.js';
import { FILE_TEMPLATE } from './file-resources.js';
import { CAPABILITIES, INSTRUCTIONS, SERVER_INFO } from './introduction.js';
import { isSameOutline, type McpTools, type Mode } from './mcp-tools.js';
import { Progress } from './progress.js';
import { isQuietCall, QuietCalls } from './quiet-calls.js';

/** Shared, since each server would otherwise make its own. */
const jsonSchemaValidator = new AjvJsonSchemaValidator();

const INITIALIZE = {
  jsonrpc: '2.0',
  id: 'resume',
  method: 'initialize',
  params: { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo: SERVER_INFO },
};

/** What a handler needs to know of its HTTP request. */
export interface Exchange {
  requestId: string;
  origin: string;
}

/** One app's connection. */
export class McpSession {
  private readonly transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => this.id });
  private readonly server = new Server(SERVER_INFO, {
    capabilities: CAPABILITIES,
    instructions: INSTRUCTIONS,
    jsonSchemaValidator,
  });
  private readonly quietCalls: QuietCalls;
  private resuming?: Promise<unknown>;
  private offered: unknown[];
  private openRequests = 0;
  private lastUsedAt = performance.now();

  constructor(
    readonly id: string,
    public app: App,
    private readonly mode: Mode,
    private readonly tools: McpTools,
    onClose: () => void,
  ) {
    this.offered = tools.outline(app, mode);
    this.quietCalls = new QuietCalls(id);
    this.server.onclose = () => {
      this.quietCalls.cancelAll();
      onClose();
    };
    this.server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.list(this.app, mode) }));
    // Files are reached by the links in results.
    this.server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
    this.server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [FILE_TEMPLATE] }));
    this.server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => tools.files.read(this.app, params.uri));
    this.server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
      const { signal, authInfo, requestId } = extra;
      // A cancelled request gets no answer, which would leave its stream open.
      signal.addEventListener('abort', () => this.transport.closeSSEStream(requestId));
      // Streams cannot be resumed, so an answer to a closed one would reach nobody.
      const { exchange, hangUp } = authInfo?.extra as { exchange: Exchange; hangUp: AbortSignal };
      const progress = new Progress(params._meta?.progressToken, extra.sendNotification);
      try {
        return await this.call(params, exchange, AbortSignal.any([signal, hangUp]), progress.report);
      } finally {
        progress.end();
      }
    });
    // The server hears each message after this listener.
    this.transport.onmessage = (message) => {
      const id = CancelledNotificationSchema.safeParse(message).data?.params.requestId;
      if (id !== undefined) this.quietCalls.cancel(id);
    };
  }

  /** Zero while a request or a stream is open. */
  get idleMs(): number {
    return this.openRequests > 0 ? 0 : performance.now() - this.lastUsedAt;
  }

  start(): Promise<void> {
    return this.server.connect(this.transport);
  }

  /** Starts with an `initialize` of its own, since the client has sent its one to another process. */
  resume(): Promise<unknown> {
    const headers = { accept: 'application/json, text/event-stream', 'content-type': 'application/json' };
    const request = new Request('http://localhost/mcp', { method: 'POST', headers });
    return (this.resuming = this.start()
      .then(() => this.transport.handleRequest(request, { parsedBody: INITIALIZE }))
      .then((answer) => answer.text()));
  }

  async handle(request: IncomingMessage, response: ServerResponse, body: unknown, exchange: Exchange): Promise<void> {
    this.openRequests++;
    try {
      if (isQuietCall(request, body)) {
        return await this.quietCalls.answer(body.id, response, (signal) => this.call(body.params, exchange, signal));
      }
      // `authInfo` is the SDK's one way to hand something of an HTTP request to a handler.
      const authInfo = {
        token: '',
        clientId: this.app.id,
        scopes: [],
        extra: { exchange, hangUp: hangUpOf(response) },
      };
      const answer = async (asked: Request): Promise<Response> => {
        await this.resuming;
        return this.transport.handleRequest(asked, { authInfo, parsedBody: body });
      };
      await getRequestListener(answer, { overrideGlobalObjects: false })(request, response);
      if (this.transport.sessionId === undefined) this.close(); // `initialize` was refused
    } finally {
      this.openRequests--;
      this.lastUsedAt = performance.now();
    }
  }

  /** Takes the app's present grants, and tells it if its tools are no longer the same. */
  update(app: App): void {
    const before = this.offered;
    this.app = app;
    this.offered = this.tools.outline(app, this.mode);
    if (isSameOutline(before, this.offered)) return;
    this.server.sendToolListChanged().catch(() => undefined);
  }

  /** Ends the stream of notifications, and leaves those of calls open. */
  endNotifications(): void {
    this.transport.closeStandaloneSSEStream();
  }

  /** Cancels its calls too. */
  close(): void {
    this.server.close().catch(() => undefined);
  }

  private call(
    { name, arguments: given = {}, _meta: meta }: CallToolRequestParams,
    { requestId, origin }: Exchange,
    signal: AbortSignal,
    report: CallContext['report'] = () => undefined,
  ): Promise<CallToolResult> {
    const context = { app: this.app, signal, requestId, origin, report, idempotencyKey: meta?.idempotencyKey };
    return this.tools.call(name, given, context);
  }
}
