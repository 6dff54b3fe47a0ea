import { path, Routes } from '../connection.js';
import type {
  App,
  AppRequest,
  Approval,
  ApprovalsQuery,
  AppWithKey,
  AuditEntry,
  AuditFilter,
  AuditQuery,
  CallAnswer,
  Grant,
  Listing,
  PageQuery,
  RevokedApp,
  Rights,
  Session,
  Settings,
  SignInLink,
  StandingApproval,
  StandingOrder,
  WaitQuery,
} from '../types/index.js';

export class SettingsRoutes extends Routes {
  get(): Promise<Settings> {
    return this.api.get('/v1/settings');
  }

  change(changes: Partial<Settings>): Promise<Settings> {
    return this.api.request('PATCH', '/v1/settings', changes);
  }
}

export class AppRoutes extends Routes {
  add(app: Partial<Rights> & { name: string; grants: Grant[] }): Promise<AppWithKey> {
    return this.api.post('/v1/clients', app);
  }

  list(): Promise<Listing<App>> {
    return this.api.get('/v1/clients');
  }

  listRevoked(): Promise<Listing<RevokedApp>> {
    return this.api.get('/v1/revoked-clients');
  }

  get(id: string): Promise<App> {
    return this.api.get(path`/v1/clients/${id}`);
  }

  change(id: string, rights: Partial<Rights>): Promise<App> {
    return this.api.request('PATCH', path`/v1/clients/${id}`, rights);
  }

  replaceKey(id: string): Promise<AppWithKey> {
    return this.api.post(path`/v1/clients/${id}/key`);
  }

  /** Ends the pause that a restore began. */
  confirm(id: string): Promise<App> {
    return this.api.post(path`/v1/clients/${id}/confirm`);
  }

  revoke(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/clients/${id}`);
  }
}

export class AppRequestRoutes extends Routes {
  /** Needs no key. */
  ask(app: { name: string; grants?: Grant[]; reason?: string }): Promise<AppRequest & { token: string }> {
    return this.api.post('/v1/client-requests', app);
  }

  /** Gives the request itself for as long as the operator has not decided. */
  collectKey(id: string, token: string): Promise<AppWithKey | AppRequest> {
    return this.api.request('POST', path`/v1/client-requests/${id}/key`, undefined, {
      headers: { authorization: `Bearer ${token}` },
    });
  }

  list(query?: PageQuery & { status?: AppRequest['status'] }): Promise<Listing<AppRequest>> {
    return this.api.get('/v1/client-requests', query);
  }

  get(id: string): Promise<AppRequest> {
    return this.api.get(path`/v1/client-requests/${id}`);
  }

  /** Without `grants`, it gets only `droplets`. */
  approve(id: string, app?: Partial<Rights> & { name?: string }): Promise<AppRequest> {
    return this.api.post(path`/v1/client-requests/${id}`, { ...app, decision: 'approve' });
  }

  deny(id: string): Promise<AppRequest> {
    return this.api.post(path`/v1/client-requests/${id}`, { decision: 'deny' });
  }
}

export class ApprovalRoutes extends Routes {
  list(query?: ApprovalsQuery): Promise<Listing<Approval>> {
    return this.api.get('/v1/approvals', query);
  }

  get(id: string, query?: WaitQuery): Promise<Approval> {
    return this.api.get(path`/v1/approvals/${id}`, query);
  }

  /** Sends the call, and gives its answer. */
  approve(id: string): Promise<CallAnswer> {
    return this.api.post(path`/v1/approvals/${id}`, { decision: 'approve' });
  }

  /** The caller is told the `reason`. */
  deny(id: string, reason?: string): Promise<Approval> {
    return this.api.post(path`/v1/approvals/${id}`, { decision: 'deny', reason });
  }
}

export class StandingApprovalRoutes extends Routes {
  give(order: StandingOrder): Promise<StandingApproval> {
    return this.api.post('/v1/standing-approvals', order);
  }

  list(query?: { tool?: string }): Promise<Listing<StandingApproval>> {
    return this.api.get('/v1/standing-approvals', query);
  }

  get(id: string): Promise<StandingApproval> {
    return this.api.get(path`/v1/standing-approvals/${id}`);
  }

  revoke(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/standing-approvals/${id}`);
  }
}

export class AuditRoutes extends Routes {
  list(query?: AuditQuery): Promise<Listing<AuditEntry>> {
    return this.api.get('/v1/audit', query);
  }

  /** Every entry that fits, as the text of a file. */
  export(format: 'csv' | 'jsonl', filter?: AuditFilter): Promise<string> {
    return this.api.request('GET', '/v1/audit/export', undefined, { query: { ...filter, format }, isText: true });
  }

  get(id: string): Promise<AuditEntry> {
    return this.api.get(path`/v1/audit/${id}`);
  }
}

export class SessionRoutes extends Routes {
  /** A link that opens the dashboard once. */
  makeLink(): Promise<SignInLink> {
    return this.api.post('/v1/sign-in-links');
  }

  redeemLink(token: string): Promise<Session> {
    return this.api.request('POST', '/v1/sign-in-links/redeem', undefined, {
      headers: { authorization: `Bearer ${token}` },
    });
  }

  open(): Promise<Session> {
    return this.api.post('/v1/session');
  }

  close(): Promise<void> {
    return this.api.request('DELETE', '/v1/session');
  }
}
