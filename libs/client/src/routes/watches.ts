import { type Connection, path, Routes } from '../connection.js';
import type {
  ChangesQuery,
  Delivery,
  DeliveryStatus,
  Listing,
  PageQuery,
  Receiver,
  ReceiverFormat,
  RunStatus,
  Watch,
  WatchEvent,
  WatchRun,
  WatchSettings,
  Webhook,
  WebhookSecret,
} from '../types/index.js';

export class WatchRoutes extends Routes {
  create(watch: WatchSettings & { tool: string }): Promise<Watch & { secret: string }> {
    return this.api.post('/v1/watches', watch);
  }

  list(query?: PageQuery & { tool?: string }): Promise<Listing<Watch>> {
    return this.api.get('/v1/watches', query);
  }

  get(id: string): Promise<Watch> {
    return this.api.get(path`/v1/watches/${id}`);
  }

  change(id: string, changes: WatchSettings): Promise<Watch> {
    return this.api.request('PATCH', path`/v1/watches/${id}`, changes);
  }

  pause(id: string): Promise<Watch> {
    return this.api.post(path`/v1/watches/${id}/pause`);
  }

  resume(id: string): Promise<Watch> {
    return this.api.post(path`/v1/watches/${id}/resume`);
  }

  runNow(id: string): Promise<Watch> {
    return this.api.post(path`/v1/watches/${id}/run`);
  }

  changes(id: string, query?: ChangesQuery): Promise<Listing<WatchEvent>> {
    return this.api.get(path`/v1/watches/${id}/changes`, query);
  }

  /** Newest first. */
  runs(id: string, query?: PageQuery & { status?: RunStatus }): Promise<Listing<WatchRun>> {
    return this.api.get(path`/v1/watches/${id}/runs`, query);
  }

  /** Its page in Temporal's UI. */
  schedule(id: string): Promise<{ url?: string }> {
    return this.api.get(path`/v1/watches/${id}/schedule`);
  }

  remove(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/watches/${id}`);
  }

  /** Its Atom document. The token is the last part of its `feedUrl`. */
  feed(token: string): Promise<string> {
    return this.api.request('GET', path`/v1/feeds/${token}`, undefined, { isText: true });
  }

  deliveries(id: string): DeliveryRoutes {
    return new DeliveryRoutes(this.api, path`/v1/watches/${id}`);
  }
}

/** The operator's webhook or the caller's own, which get notices. */
export class WebhookRoutes extends Routes {
  constructor(
    api: Connection,
    private readonly base: string,
  ) {
    super(api);
  }

  deliveries(): DeliveryRoutes {
    return new DeliveryRoutes(this.api, this.base);
  }

  set(url: string, format?: ReceiverFormat): Promise<Webhook> {
    return this.api.request('PUT', this.base, { url, format });
  }

  get(): Promise<Webhook> {
    return this.api.get(this.base);
  }

  remove(): Promise<void> {
    return this.api.request('DELETE', this.base);
  }
}

export class ReceiverRoutes extends Routes {
  list(): Promise<Listing<Receiver>> {
    return this.api.get('/v1/receivers');
  }

  remove(id: string): Promise<void> {
    return this.api.request('DELETE', path`/v1/receivers/${id}`);
  }
}

/** Those of one watch's webhook, or of one for notices. */
export class DeliveryRoutes extends Routes {
  constructor(
    api: Connection,
    private readonly owner: string,
  ) {
    super(api);
  }

  list(query?: PageQuery & { status?: DeliveryStatus }): Promise<Listing<Delivery>> {
    return this.api.get(`${this.owner}/deliveries`, query);
  }

  get(id: string): Promise<Delivery> {
    return this.api.get(this.owner + path`/deliveries/${id}`);
  }

  redeliver(id: string): Promise<Delivery> {
    return this.api.post(this.owner + path`/deliveries/${id}/redeliver`);
  }

  giveUp(id: string): Promise<Delivery> {
    return this.api.post(this.owner + path`/deliveries/${id}/give-up`);
  }

  /** Sends a test event, and waits for the receiver's answer. */
  test(): Promise<Delivery> {
    return this.api.post(`${this.owner}/test`);
  }

  rotateSecret(options: { overlapSeconds?: number } = {}): Promise<WebhookSecret> {
    return this.api.post(`${this.owner}/secret`, options);
  }
}
