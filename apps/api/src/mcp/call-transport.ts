import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  ErrorCode,
  isJSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';

/** Nothing but its answer will be sent about such a call. */
function isQuietCall(body: unknown): body is JSONRPCRequest {
  return isJSONRPCRequest(body) && body.method === 'tools/call' && body.params?._meta?.progressToken === undefined;
}

/**
 * The SDK's transport, which answers a call without a progress token in plain JSON. An event stream costs both ends
 * more than the rest of a call does, and the SDK's own `enableJsonResponse` would leave no call with progress.
 */
export class CallTransport extends StreamableHTTPServerTransport {
  private readonly waiting = new Map<RequestId, ServerResponse>();

  /** Goes on with a session that was initialized elsewhere. The SDK has no public way to do so. */
  resume(sessionId: string): void {
    Object.assign(this['_webStandardTransport'], { sessionId, _initialized: true });
  }

  override async handleRequest(
    request: IncomingMessage & { auth?: AuthInfo },
    response: ServerResponse,
    body?: unknown,
  ): Promise<void> {
    const isDirect = request.method === 'POST' && this.isInOrder(request.headers) && !response.closed;
    if (!isDirect || !isQuietCall(body)) return super.handleRequest(request, response, body);
    // Two answers with one id could not be told apart, and one call must not get the other's rows.
    if (this.waiting.has(body.id)) {
      const error = { code: ErrorCode.InvalidRequest, message: 'A running call of this session has the same id.' };
      return this.answer(response, { jsonrpc: '2.0', id: body.id, error });
    }
    this.waiting.set(body.id, response);
    const closed = new Promise((resolve) => response.once('close', resolve));
    this.onmessage?.(body, { authInfo: request.auth });
    await closed;
  }

  override async send(message: JSONRPCMessage, options?: { relatedRequestId?: RequestId }): Promise<void> {
    const response = 'method' in message || message.id === undefined ? undefined : this.take(message.id);
    return response ? this.answer(response, message) : super.send(message, options);
  }

  /** Ends a request that will get no answer: with a stream without events, since JSON would have to be one. */
  override closeSSEStream(id: RequestId): void {
    this.take(id)?.writeHead(200, { 'content-type': 'text/event-stream' }).end();
    super.closeSSEStream(id);
  }

  /** Any other request goes to the SDK, which says what is wrong with it. */
  private isInOrder(headers: IncomingHttpHeaders): boolean {
    const { accept = '', 'content-type': type = '', 'mcp-protocol-version': version } = headers;
    return (
      this.sessionId !== undefined &&
      headers['mcp-session-id'] === this.sessionId &&
      accept.includes('application/json') &&
      accept.includes('text/event-stream') &&
      /^application\/json(;|$)/.test(type) &&
      (version === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(String(version)))
    );
  }

  private take(id: RequestId): ServerResponse | undefined {
    const response = this.waiting.get(id);
    this.waiting.delete(id);
    return response;
  }

  private answer(response: ServerResponse, message: JSONRPCMessage): void {
    const text = JSON.stringify(message);
    const headers = { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) };
    response.writeHead(200, { ...headers, 'mcp-session-id': this.sessionId }).end(text);
  }
}
