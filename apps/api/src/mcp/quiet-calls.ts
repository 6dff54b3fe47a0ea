import type { IncomingMessage, ServerResponse } from 'node:http';
import {
  type CallToolRequestParams,
  type CallToolResult,
  ErrorCode,
  type JSONRPCResponse,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { isObject } from '#recipes';

export interface QuietCall {
  id: RequestId;
  params: CallToolRequestParams;
}

/** A well-formed call about which nothing but its answer will be sent. The SDK says what is wrong with any other. */
export function isQuietCall({ method, headers }: IncomingMessage, body: unknown): body is QuietCall {
  if (method !== 'POST' || !isObject(body) || body.method !== 'tools/call' || !isObject(body.params)) return false;
  const { accept = '', 'content-type': type = '', 'mcp-protocol-version': version } = headers;
  const { name, arguments: given = {}, _meta: meta = {}, task } = body.params;
  return (
    accept.includes('application/json') &&
    accept.includes('text/event-stream') &&
    /^application\/json(;|$)/.test(type) &&
    (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(version))) &&
    body.jsonrpc === '2.0' &&
    (typeof body.id === 'string' || Number.isSafeInteger(body.id)) &&
    typeof name === 'string' &&
    isObject(given) &&
    isObject(meta) &&
    meta.progressToken === undefined &&
    task === undefined
  );
}

/**
 * Answers a session's quiet calls in plain JSON. The SDK's event stream and its five schema checks cost more than the
 * rest of a call does, and its `enableJsonResponse` would leave no call with progress.
 */
export class QuietCalls {
  /** What cancels each. */
  private readonly running = new Map<RequestId, () => void>();

  constructor(private readonly sessionId: string) {}

  async answer(
    id: RequestId,
    response: ServerResponse,
    call: (signal: AbortSignal) => Promise<CallToolResult>,
  ): Promise<void> {
    // A cancellation could not tell two calls with one id apart.
    if (this.running.has(id)) {
      const error = { code: ErrorCode.InvalidRequest, message: 'A running call of this session has the same id.' };
      return this.send(response, { jsonrpc: '2.0', id, error });
    }
    if (response.closed) return;
    const stop = new AbortController();
    const cancel = (): void => {
      if (response.writableEnded) return;
      // It gets no answer: a stream without events, since JSON would have to be one.
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end();
      stop.abort();
    };
    response.on('close', cancel);
    this.running.set(id, cancel);
    try {
      const result = await call(stop.signal);
      if (!stop.signal.aborted) this.send(response, { jsonrpc: '2.0', id, result });
    } finally {
      this.running.delete(id);
    }
  }

  cancel(id: RequestId): void {
    this.running.get(id)?.();
  }

  cancelAll(): void {
    for (const cancel of this.running.values()) cancel();
  }

  private send(response: ServerResponse, message: JSONRPCResponse): void {
    const text = JSON.stringify(message);
    const length = Buffer.byteLength(text);
    response
      .writeHead(200, {
        'content-type': 'application/json',
        'content-length': length,
        'mcp-session-id': this.sessionId,
      })
      .end(text);
  }
}
