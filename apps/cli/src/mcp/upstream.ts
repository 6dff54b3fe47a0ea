import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { ApiError } from '#client';
import { isRefusal } from '../client/api.js';
import { neverConnected } from '../client/outages.js';
import { Failure, messageOf } from '../failure.js';
import { packageVersion } from '../settings.js';
import { note } from '../terminal/output.js';
import type { AppKey } from './app-key.js';

const RETRY_AFTER_MS = 1000;
/** Below the rate at which an unknown app may ask. */
const RETRY_REFUSED_AFTER_MS = 10_000;
const ANSWER_LIMIT_MS = 10_000;
const FAREWELL_LIMIT_MS = 1000;

export const CUT_OFF = 'The connection to toolDrop was lost, so it may or may not have run.';

/** The bridge's session with toolDrop. It is opened again after a restart, so the app never has to be. */
export class Upstream {
  onToolsChanged?: () => void;

  private client?: Client;
  private connecting?: Promise<Client>;
  private isChecking = false;
  private isClosed = false;
  /** The app may hold a list from before, or the empty one of a time without a session. */
  private isListStale = false;
  private lastTrouble?: string;

  constructor(
    private readonly url: URL,
    private readonly key: AppKey,
  ) {}

  connect(): Promise<Client> {
    if (this.client) return Promise.resolve(this.client);
    return (this.connecting ??= this.open().finally(() => (this.connecting = undefined)));
  }

  /** Only a request that toolDrop has not taken, because the session had ended, is sent again. */
  async use<Answer>(send: (client: Client) => Promise<Answer>): Promise<Answer> {
    const client = await this.connect();
    try {
      return await send(client);
    } catch (error) {
      if (error instanceof TypeError && !neverConnected(error.cause)) throw new Failure(CUT_OFF);
      if (!(error instanceof StreamableHTTPError && error.code === 404)) throw explained(error, this.url);
      this.drop(client);
      return send(await this.connect());
    }
  }

  /** The app has been given an empty list in place of an error. It is told to ask again once there is a session. */
  noteListMissed(): void {
    this.isListStale = true;
  }

  async keepConnected(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      const error = await this.connect().catch((thrown: unknown) => thrown);
      if (this.client && this.isListStale) this.announceList();
      const waitMs = isRefusal(error) ? RETRY_REFUSED_AFTER_MS : RETRY_AFTER_MS;
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    const transport = this.client?.transport as StreamableHTTPClientTransport | undefined;
    const ended = transport?.terminateSession().catch(() => undefined);
    await Promise.race([ended, sleep(FAREWELL_LIMIT_MS, undefined, { ref: false })]);
    await this.client?.close();
  }

  private async open(): Promise<Client> {
    const client = new Client({ name: 'tooldrop-stdio', version: packageVersion() });
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.onToolsChanged?.());
    try {
      const requestInit = { headers: { authorization: `Bearer ${await this.key.get()}` } };
      await client.connect(new StreamableHTTPClientTransport(this.url, { requestInit }), { timeout: ANSWER_LIMIT_MS });
    } catch (error) {
      if (error instanceof StreamableHTTPError && error.code === 401) this.key.forget();
      const trouble = explained(error, this.url);
      if (this.onToolsChanged && trouble.message !== this.lastTrouble) note((this.lastTrouble = trouble.message));
      this.isListStale = true;
      throw trouble;
    }
    if (this.isClosed) await client.close();
    client.onerror = () => void this.check(client);
    [this.client, this.lastTrouble] = [client, undefined];
    if (this.isListStale) this.announceList();
    return client;
  }

  private announceList(): void {
    this.isListStale = false;
    this.onToolsChanged?.();
  }

  /** The SDK reports a broken stream, but leaves its request waiting. Closing the client fails that. */
  private async check(client: Client): Promise<void> {
    if (this.isChecking || client !== this.client) return;
    this.isChecking = true;
    await client.ping({ timeout: ANSWER_LIMIT_MS }).catch(() => this.drop(client));
    this.isChecking = false;
  }

  private drop(client: Client): void {
    if (client !== this.client) return;
    [this.client, this.isListStale] = [undefined, true];
    // A moment later, so that requests which are being refused for the same reason can be sent again.
    setTimeout(() => void client.close(), RETRY_AFTER_MS).unref();
  }
}

function explained(error: unknown, { origin }: URL): Error {
  if (error instanceof TypeError) return new Failure(`toolDrop cannot be reached at ${origin}: ${messageOf(error)}.`);
  if (!(error instanceof StreamableHTTPError)) return error as Error;
  const detail = /"detail":("(?:[^"\\]|\\.)*")/.exec(error.message)?.[1];
  const code = /"code":"(\w+)"/.exec(error.message)?.[1] ?? 'not_tooldrop';
  return new ApiError(
    error.code ?? 0,
    code,
    detail ? (JSON.parse(detail) as string) : `${origin} answered ${error.code}.`,
  );
}
