import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  isJSONRPCNotification,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { neverConnected } from '../client/outages.js';
import { CUT_OFF } from './upstream.js';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const DATA = 'data: ';

/** Passes on the requests of revision 2026-07-28. Each stands alone, so it needs no session and no translation. */
export class Relay {
  private readonly running = new Map<unknown, { cancel: AbortController; end?: Promise<void> }>();

  constructor(
    private readonly url: URL,
    private readonly key: string,
  ) {}

  /** Any other message still goes to the server that is connected to the transport. */
  intercept(transport: Transport): void {
    const toServer = transport.onmessage!;
    transport.onmessage = (message) => {
      if (isJSONRPCNotification(message) && message.method === 'notifications/cancelled') {
        this.running.get(message.params?.requestId)?.cancel.abort();
      }
      if (!isJSONRPCRequest(message) || typeof message.params?._meta?.[VERSION_KEY] !== 'string') {
        return toServer(message);
      }
      const cancel = new AbortController();
      const end = this.forward(message, transport, cancel.signal).finally(() => this.running.delete(message.id));
      this.running.set(message.id, { cancel, end: message.method === 'subscriptions/listen' ? undefined : end });
    };
  }

  /** Resolves when the requests that have arrived are answered. */
  async drained(): Promise<void> {
    await Promise.all([...this.running.values()].flatMap(({ end }) => end ?? []));
  }

  close(): void {
    for (const { cancel } of this.running.values()) cancel.abort();
  }

  private async forward(request: JSONRPCRequest, transport: Transport, signal: AbortSignal): Promise<void> {
    let cause = CUT_OFF;
    try {
      for await (const message of this.ask(request, signal)) {
        if (!('jsonrpc' in message)) cause = message.detail ?? cause;
        else if ('method' in message) await transport.send(message);
        else return await transport.send({ ...message, id: request.id });
      }
    } catch (error) {
      if (neverConnected((error as Error).cause)) cause = `toolDrop cannot be reached at ${this.url.origin}.`;
    }
    if (signal.aborted) return;
    // The app then falls back to an earlier revision, in which the bridge waits for toolDrop.
    const code = request.method === 'server/discover' ? ErrorCode.MethodNotFound : ErrorCode.InternalError;
    await transport.send({ jsonrpc: '2.0', id: request.id, error: { code, message: cause } });
  }

  /** A refusal of the key comes as a problem. */
  private async *ask(
    request: JSONRPCRequest,
    signal: AbortSignal,
  ): AsyncIterable<JSONRPCMessage | { detail?: string }> {
    const { method, params } = request;
    const name = params?.name ?? params?.uri ?? params?.taskId;
    const headers = {
      authorization: `Bearer ${this.key}`,
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      'mcp-protocol-version': params?._meta?.[VERSION_KEY] as string,
      'mcp-method': method,
      ...(typeof name === 'string' && { 'mcp-name': asHeader(name) }),
    };
    const response = await fetch(this.url, { method: 'POST', headers, body: JSON.stringify(request), signal });
    if (!response.headers.get('content-type')?.startsWith('text/event-stream')) {
      yield (await response.json()) as JSONRPCMessage;
      return;
    }
    // toolDrop writes each message on one line.
    const input = Readable.fromWeb(response.body as ReadableStream).on('error', () => undefined);
    const lines = createInterface({ input }).on('error', () => undefined);
    for await (const line of lines)
      if (line.startsWith(DATA)) yield JSON.parse(line.slice(DATA.length)) as JSONRPCMessage;
  }
}

function asHeader(name: string): string {
  return /^[\w.-]+$/.test(name) ? name : `=?base64?${Buffer.from(name).toString('base64')}?=`;
}
