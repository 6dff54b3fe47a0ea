import { isInitializeRequest, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { merge } from 'rxjs';
import { isObject } from '#recipes';
import { Gate } from '#services/access/gate';
import type { App } from '#services/domain/policy';
import { Catalog } from '#services/catalog/catalog';
import type { OnDrain } from '#services/drain';
import { JobsController } from '../../jobs/jobs.controller.js';
import { JobTools } from '../built-ins/job-tools.js';
import { MAX_SESSIONS_PER_APP } from '../mcp-sessions.js';
import { McpTools, type Mode } from '../mcp-tools.js';
import type { StatelessRequest } from './stateless-request.js';

/** Whether it claims a revision after 2025-11-25, in which each request stands alone. The SDK checks the claim. */
export function isStateless({ method, headers, body }: FastifyRequest): boolean {
  if (method !== 'POST' || headers['mcp-session-id'] !== undefined || isInitializeRequest(body)) return false;
  const meta = isObject(body) && isObject(body.params) && isObject(body.params._meta) ? body.params._meta : {};
  const version = meta['io.modelcontextprotocol/protocolVersion'] ?? headers['mcp-protocol-version'];
  return version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(version as string);
}

/** The requests of revision 2026-07-28 that are under way. They end, as sessions do, when their app is shut out. */
@Injectable()
export class StatelessRequests implements OnDrain {
  private readonly requests = new Set<StatelessRequest>();

  constructor(
    private readonly gate: Gate,
    private readonly tools: McpTools,
    private readonly jobTools: JobTools,
    private readonly jobs: JobsController,
    catalog: Catalog,
  ) {
    merge(gate.changes, catalog.changes).subscribe(() => this.updateAll());
  }

  async open(app: App, mode: Mode): Promise<StatelessRequest> {
    // Loaded at the first request, to keep a second SDK out of the start.
    const { StatelessRequest } = await import('./stateless-request.js');
    const { gate, tools, jobTools, jobs } = this;
    const request = new StatelessRequest(
      app,
      mode,
      { gate, tools, jobTools, jobs },
      {
        onListen: () => this.makeRoom(app),
        onEnd: () => this.requests.delete(request),
      },
    );
    this.requests.add(request);
    return request;
  }

  onDrain(): void {
    for (const request of this.requests) if (request.isListening) request.close();
  }

  private makeRoom({ id }: App): void {
    const streams = [...this.requests].filter(({ app, isListening }) => isListening && app.id === id);
    for (const oldest of streams.slice(0, -MAX_SESSIONS_PER_APP)) oldest.close();
  }

  private updateAll(): void {
    for (const request of this.requests) {
      const app = this.gate.currentApp(request.app.id);
      if (app) request.update(app);
      else request.close();
    }
  }
}
