import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { merge } from 'rxjs';
import { Gate } from '#services/access/gate';
import type { App } from '#services/access/policy';
import { Catalog } from '#services/catalog/catalog';
import { ServiceError } from '#services/errors';
import { gauge } from '#services/metrics/metrics';
import type { OnDrain } from '#services/operation/drain';
import { McpSession } from './mcp-session.js';
import { McpTools, type Mode } from './mcp-tools.js';

export const MAX_SESSIONS_PER_APP = 64;
const MAX_SESSIONS = 2048;
const MAX_IDLE_MS = 60 * 60_000;

/** Clients rarely end their sessions, so the idlest make room for new ones. Such a client gets a 404 and starts anew. */
@Injectable()
export class McpSessions implements OnDrain, OnModuleDestroy {
  private readonly sessions = new Map<string, McpSession>();

  constructor(
    private readonly gate: Gate,
    private readonly tools: McpTools,
    catalog: Catalog,
  ) {
    merge(gate.changes, catalog.changes).subscribe(() => this.updateAll());
    gauge('mcp_sessions', 'Open MCP sessions.', () => this.sessions.size);
  }

  async open(app: App, mode: Mode): Promise<McpSession> {
    this.makeRoom(app);
    const session: McpSession = new McpSession(app, mode, this.tools, () => this.sessions.delete(session.id));
    this.sessions.set(session.id, session);
    await session.start();
    return session;
  }

  /** Another app's session is as good as absent. */
  get(app: App, id: string): McpSession {
    const session = this.sessions.get(id);
    if (session?.app.id !== app.id) throw new ServiceError('not_found', 'The MCP session has ended. Start a new one.');
    return session;
  }

  onDrain(): void {
    for (const session of this.sessions.values()) session.endNotifications();
  }

  onModuleDestroy(): void {
    for (const session of this.sessions.values()) this.end(session);
  }

  private updateAll(): void {
    for (const session of this.sessions.values()) {
      const app = this.gate.currentApp(session.app.id);
      if (app) session.update(app);
      else this.end(session);
    }
  }

  private makeRoom(app: App): void {
    for (const session of this.sessions.values()) if (session.idleMs > MAX_IDLE_MS) this.end(session);
    const own = [...this.sessions.values()].filter((session) => session.app.id === app.id);
    if (own.length >= MAX_SESSIONS_PER_APP) this.end(idlest(own));
    else if (this.sessions.size >= MAX_SESSIONS) this.end(idlest([...this.sessions.values()]));
  }

  private end(session: McpSession): void {
    this.sessions.delete(session.id);
    session.close();
  }
}

function idlest(sessions: McpSession[]): McpSession {
  return sessions.reduce((found, session) => (session.idleMs > found.idleMs ? session : found));
}
