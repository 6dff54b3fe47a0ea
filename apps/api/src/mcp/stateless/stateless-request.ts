import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer, type Tool } from '@modelcontextprotocol/server';
import { declaresTasksExtension, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { isObject } from '#recipes';
import type { App } from '#services/domain/policy';
import { hangUpOf } from '../../http/route-rules.js';
import { FILE_TEMPLATE } from '../file-resources.js';
import { CAPABILITIES, INSTRUCTIONS, SERVER_INFO } from '../introduction.js';
import type { Exchange } from '../mcp-session.js';
import { isSameOutline, type McpTools, type Mode } from '../mcp-tools.js';
import { Progress } from '../progress.js';
import { JobTasks, POLL_MS, type TaskServices } from './job-tasks.js';

const BUILDS: unknown[] = ['build_tool', 'resume_build', 'correct_tool'];

/** One request of revision 2026-07-28, on the SDK's successor. The tools are the same as a session's. */
export class StatelessRequest {
  private handler?: ReturnType<typeof createMcpHandler>;
  /** Of a stream of notifications alone. */
  private offered?: unknown[];

  constructor(
    public app: App,
    private readonly mode: Mode,
    private readonly services: TaskServices & { tools: McpTools },
    private readonly events: { onListen: () => void; onEnd: () => void },
  ) {}

  get isListening(): boolean {
    return this.offered !== undefined;
  }

  async handle(request: IncomingMessage, response: ServerResponse, body: unknown, exchange: Exchange): Promise<void> {
    try {
      const hangUp = hangUpOf(response);
      this.handler = createMcpHandler(() => this.serverFor(exchange, hangUp), { legacy: 'reject' });
      if (isObject(body) && body.method === 'subscriptions/listen') {
        this.offered = this.services.tools.outline(this.app, this.mode);
        this.events.onListen();
      }
      await toNodeHandler(this.handler)(request, response, body);
    } finally {
      this.events.onEnd();
    }
  }

  /** Takes the app's present grants, and tells a listener if its tools are no longer the same. */
  update(app: App): void {
    this.app = app;
    const before = this.offered;
    if (!before) return;
    this.offered = this.services.tools.outline(app, this.mode);
    if (!isSameOutline(before, this.offered)) this.handler?.notify.toolsChanged();
  }

  /** Cancels a call too. */
  close(): void {
    this.handler?.close().catch(() => undefined);
  }

  private serverFor({ requestId, origin }: Exchange, hangUp: AbortSignal): McpServer {
    const { tools } = this.services;
    const store = new JobTasks(this.app, this.services, { hangUp, requestId, origin }, () =>
      mcp.server.getClientCapabilities(),
    );
    const tasks = new TasksExtension(store, { defaultTtlMs: null, defaultPollIntervalMs: POLL_MS });
    const mcp: McpServer = new McpServer(SERVER_INFO, {
      capabilities: CAPABILITIES,
      instructions: INSTRUCTIONS,
      extensions: [tasks],
    });
    const { server } = mcp;
    server.setRequestHandler('tools/list', () => ({ tools: tools.list(this.app, this.mode) as Tool[] }));
    server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [FILE_TEMPLATE] }));
    server.setRequestHandler('resources/read', ({ params }) => tools.files.read(this.app, params.uri));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const { name, arguments: given = {}, _meta: meta } = params;
      const progress = new Progress(meta?.progressToken, (notification) => context.mcpReq.notify(notification));
      const signal = AbortSignal.any([context.mcpReq.signal, hangUp]);
      const call = { app: this.app, signal, requestId, origin, report: progress.report };
      const result = await tools
        .call(name, given, { ...call, idempotencyKey: meta?.idempotencyKey })
        .finally(() => progress.end());
      const isBuild = !result.isError && BUILDS.includes(name === 'run_tool' ? given.name : name);
      if (!isBuild || !declaresTasksExtension(context)) return result;
      return tasks.create(context, { context: result.structuredContent });
    });
    return mcp;
  }
}
