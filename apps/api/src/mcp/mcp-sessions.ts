import { randomUUID } from 'node:crypto';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { merge } from 'rxjs';
import { Gate } from '#services/access/gate';
import type { App } from '#services/domain/policy';
import { Catalog } from '#services/catalog/catalog';
import { ServiceError } from '#services/errors';
import { gauge } from '#services/metrics/metrics';
import type { OnDrain } from '#services/drain';
import { McpSession } from './mcp-session.js';
import { McpTools, type Mode } from './mcp-tools.js';

export const MAX_SESSIONS_PER_APP = 64;
const MAX_SESSIONS = 2048;
const MAX_IDLE_MS = 60 * 60_000;
const MAX_ENDED = 10_000;
/** It opens a new session by itself, and knows by the old one's end that a running call is lost. */
const BRIDGE = 'tooldrop-stdio';
const RESUMABLE_ID = /^[\da-f-]{36}\.(.+)$/;

/**
 * Clients rarely end their sessions, so the idlest make room for new ones. Many do not start anew after a 404, as they
 * should. So a session's id names its app, and any process takes up a session that it has not ended itself.
 */
@Injectable()
export class McpSessions implements OnDrain, OnModuleDestroy {
  private readonly sessions = new Map<string, McpSession>();
  private readonly ended = new Set<string>();

  constructor(
    private readonly gate: Gate,
    private readonly tools: McpTools,
    catalog: Catalog,
  ) {
    merge(gate.changes, catalog.changes).subscribe(() => this.updateAll());
    gauge('mcp_sessions', () => this.sessions.size);
  }

  async open(app: App, mode: Mode, clientName: string): Promise<McpSession> {
    const session = this.add(clientName === BRIDGE ? randomUUID() : `${randomUUID()}.${app.id}`, app, mode);
    await session.start();
    return session;
  }

  /** Another app's session is as good as absent. */
  async get(app: App, mode: Mode, id: string): Promise<McpSession> {
    const known = this.sessions.get(id);
    if (known?.app.id === app.id) return known;
    if (RESUMABLE_ID.exec(id)?.[1] !== app.id || this.ended.has(id)) {
      throw new ServiceError('not_found', 'The MCP session has ended. Start a new one.');
    }
    const session = this.add(id, app, mode);
    await session.resume();
    return session;
  }

  onDrain(): void {
    for (const session of this.sessions.values()) session.endNotifications();
  }

  onModuleDestroy(): void {
    for (const session of this.sessions.values()) this.end(session);
  }

  private add(id: string, app: App, mode: Mode): McpSession {
    this.makeRoom(app);
    const session: McpSession = new McpSession(id, app, mode, this.tools, () => this.noteEnd(session));
    this.sessions.set(id, session);
    return session;
  }

  private updateAll(): void {
    for (const session of this.sessions.values()) {
      const app = this.gate.currentApp(session.app.id);
      if (app) session.update(app);
      else this.end(session);
    }
  }

  private makeRoom(app: App): void {
    for (const session of this.sessions.values()) if (session.idleMs > MAX_IDLE_MS) this.setAside(session);
    const own = [...this.sessions.values()].filter((session) => session.app.id === app.id);
    if (own.length >= MAX_SESSIONS_PER_APP) this.end(idlest(own));
    else if (this.sessions.size >= MAX_SESSIONS) this.end(idlest([...this.sessions.values()]));
  }

  /** Frees its memory until its client is back. */
  private setAside(session: McpSession): void {
    this.sessions.delete(session.id);
    session.close();
  }

  private end(session: McpSession): void {
    this.noteEnd(session);
    session.close();
  }

  private noteEnd(session: McpSession): void {
    if (this.sessions.get(session.id) !== session) return;
    this.sessions.delete(session.id);
    this.ended.add(session.id);
    const [oldest] = this.ended;
    if (this.ended.size > MAX_ENDED) this.ended.delete(oldest!);
  }
}

function idlest(sessions: McpSession[]): McpSession {
  return sessions.reduce((found, session) => (session.idleMs > found.idleMs ? session : found));
}
