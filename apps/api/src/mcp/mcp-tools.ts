import type { CallToolResult, Tool } from '@modelcontextprotocol/sdk/types.js';
import { Injectable } from '@nestjs/common';
import { isObject } from '#recipes';
import { Gate } from '#services/access/gate';
import { type App, demand, may, mayUseDroplet } from '#services/domain/policy';
import { Catalog } from '#services/catalog/catalog';
import { type DropletTool, MAX_TOOLS_LISTED } from '#services/domain/droplet';
import { splitName } from '#services/domain/names';
import { failureOf, retryAfterOf, ServiceError, traceOf } from '#services/errors';
import { log } from '#services/logging/log';
import { logTraffic } from '#services/logging/traffic-log';
import { remedyOf } from '#services/remedies';
import { connectUrlOf } from '../http/dashboard-url.js';
import { BatchTools } from './built-ins/batch-tools.js';
import type { BuiltIn, CallContext } from './built-ins/built-in.js';
import { doorwayTools, pageTool } from './built-ins/catalog-tools.js';
import { JobTools } from './built-ins/job-tools.js';
import { StoreTools } from './built-ins/store-tools.js';
import { WatchTools } from './built-ins/watch-tools.js';
import { type CallArguments, splitArguments } from './call-arguments.js';
import { describeTool } from './describe-tool.js';
import { DropletCalls } from './droplet-calls.js';
import { FileResources } from './file-resources.js';
import { nextCall } from './next-step.js';
import { Pages } from './pages.js';
import { failed } from './results.js';

/** `compact` lists only the two tools by which the others are found and run. */
export type Mode = 'full' | 'compact';

/** Every tool that MCP offers: toolDrop's own and the droplets'. */
@Injectable()
export class McpTools {
  private readonly doorways = doorwayTools({
    ofDroplets: (app) => this.catalog.toolsFor(app),
    builtIns: (app) => describe(this.others, app),
    run: (name, given, context) => this.run(name, given, context),
  });
  private readonly others: BuiltIn[];

  constructor(
    private readonly catalog: Catalog,
    private readonly calls: DropletCalls,
    private readonly gate: Gate,
    readonly files: FileResources,
    pages: Pages,
    store: StoreTools,
    jobs: JobTools,
    batches: BatchTools,
    watches: WatchTools,
  ) {
    this.others = [...store.tools, ...jobs.tools, ...batches.tools, ...watches.tools, pageTool(pages)];
  }

  list(app: App, mode: Mode): Tool[] {
    if (mode === 'compact') return describe(this.doorways, app);
    return [...describe([...this.doorways, ...this.others], app), ...this.listed(app).map(describeTool)];
  }

  /** Its members stay the same for as long as the list does, and it is much cheaper to make. */
  outline(app: App, mode: Mode): unknown[] {
    if (mode === 'compact') return [];
    return [...describe(this.others, app).map(({ description }) => description), ...this.listed(app)];
  }

  call(name: string, given: Record<string, unknown>, context: CallContext): Promise<CallToolResult> {
    return this.explaining(name, given, context, () => {
      this.gate.charge(context.app);
      const builtIn = named(this.doorways, name) ?? named(this.others, name);
      if (builtIn) return callBuiltIn(builtIn, given, context);
      const tool = this.catalog.callable(context.app, name);
      return this.calls.call(tool, splitArguments(tool, given), context);
    });
  }

  private run(name: string, given: CallArguments, context: CallContext): Promise<CallToolResult> {
    return this.explaining(name, given.input, context, () => {
      if (named(this.doorways, name)) throw new ServiceError('invalid_input', `Call ${name} directly.`);
      const builtIn = named(this.others, name);
      if (builtIn) return callBuiltIn(builtIn, given.input as Record<string, unknown>, context);
      return this.calls.call(this.catalog.callable(context.app, name), given, context);
    });
  }

  private listed(app: App): DropletTool[] {
    const counts = new Map<string, number>();
    return this.catalog.toolsFor(app).filter(({ droplet }) => {
      const count = (counts.get(droplet) ?? 0) + 1;
      counts.set(droplet, count);
      return count <= MAX_TOOLS_LISTED;
    });
  }

  /** The id of the droplet whose tool or action a call runs. */
  private dropletOf(name: string, input: unknown): string | undefined {
    if (name === 'droplet_run_action')
      return isObject(input) && typeof input.droplet === 'string' ? input.droplet : undefined;
    return name.startsWith('droplet_') && !named(this.others, name) ? splitName(name).droplet : undefined;
  }

  private async explaining(
    name: string,
    input: unknown,
    { app, requestId, origin }: CallContext,
    call: () => Promise<CallToolResult>,
  ): Promise<CallToolResult> {
    try {
      return await call();
    } catch (error) {
      const failure = failureOf(error);
      const { code, detail } = failure;
      if (code === 'internal_error') log.error({ requestId }, traceOf(error));
      logTraffic('info', { requestId, client: app.id, code, job: failure.job }, 'MCP call failed');
      if (code === 'droplet_failed') return failed(detail);
      const id = this.dropletOf(name, input);
      const droplet = id !== undefined && mayUseDroplet(app, id) ? this.catalog.findDroplet(id) : undefined;
      const sentences = [`${droplet ? `The droplet ${id}` : 'The call'} failed (${code}): ${detail}`];
      const retryAfter = retryAfterOf(failure);
      const remedy = remedyOf(failure, this.catalog.findTool(name)?.name);
      const isOnlyWaiting = retryAfter !== undefined && remedy.action === 'try_again';
      if (!isOnlyWaiting) sentences.push(nextCall(remedy));
      const connectUrl = connectUrlOf(remedy, origin);
      if (connectUrl) sentences.push(`Give them this connectUrl: ${connectUrl}`);
      for (const { field, value, correction } of failure.readings ?? []) {
        const choice = JSON.stringify({ name, ...correction });
        sentences.push(`If ${JSON.stringify(field)} is ${JSON.stringify(value)}, call correct_tool with ${choice}.`);
      }
      // A model or its user sees no headers, and only the operator's log can explain this one.
      if (code === 'internal_error') sentences.push(`The request's id is ${requestId}.`);
      if (retryAfter === undefined) return failed(sentences.join('\n'));
      return { ...failed([...sentences, `Try again in ${retryAfter} s.`].join('\n')), _meta: { retryAfter } };
    }
  }
}

export function isSameOutline(one: unknown[], other: unknown[]): boolean {
  return one.length === other.length && one.every((tool, index) => tool === other[index]);
}

function named(builtIns: BuiltIn[], name: string): BuiltIn | undefined {
  return builtIns.find(({ description }) => description.name === name);
}

function callBuiltIn(builtIn: BuiltIn, given: Record<string, unknown>, context: CallContext): Promise<CallToolResult> {
  demand(context.app, builtIn.needs);
  return builtIn.call(given, context);
}

function describe(builtIns: BuiltIn[], app: App): Tool[] {
  return builtIns
    .filter(({ needs }) => may(app, needs))
    .map(({ description: tool, addendum }) =>
      addendum ? { ...tool, description: `${tool.description} ${addendum(app)}` } : tool,
    );
}
