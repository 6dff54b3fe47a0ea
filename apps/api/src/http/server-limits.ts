import { randomUUID } from 'node:crypto';
import { maxHeaderSize, type ServerOptions, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { type Problem, PROBLEM_TYPE } from './problem.js';

const CHECK_EVERY_MS = 1000;

type Refusal = Pick<Problem, 'status' | 'code' | 'detail'>;

interface ServerLimits {
  requestTimeout: number;
  http: ServerOptions;
  clientErrorHandler: (error: NodeJS.ErrnoException, socket: Socket) => void;
}

/** Fastify's options for requests that never reach a route: too slow, with too many headers, or not HTTP. */
export function serverLimits(arrivalLimitMs: number): ServerLimits {
  return {
    requestTimeout: arrivalLimitMs,
    http: {
      requestTimeout: arrivalLimitMs,
      headersTimeout: arrivalLimitMs,
      connectionsCheckingInterval: CHECK_EVERY_MS,
    },
    clientErrorHandler({ code }, socket) {
      if (code !== 'ECONNRESET' && socket.writable) socket.write(responseOf(refusalOf(code, arrivalLimitMs)));
      socket.destroy();
    },
  };
}

function refusalOf(cause: string | undefined, arrivalLimitMs: number): Refusal {
  if (cause === 'ERR_HTTP_REQUEST_TIMEOUT') {
    return { status: 408, code: 'timeout', detail: `The request did not arrive within ${arrivalLimitMs / 1000} s.` };
  }
  if (cause === 'HPE_HEADER_OVERFLOW') {
    const detail = `The address and headers are larger than ${maxHeaderSize} bytes.`;
    return { status: 431, code: 'limit_exceeded', detail };
  }
  return { status: 400, code: 'invalid_input', detail: 'The request is not valid HTTP.' };
}

function responseOf(refusal: Refusal): string {
  const title = STATUS_CODES[refusal.status];
  const body = JSON.stringify({ title, ...refusal, requestId: randomUUID() });
  const headers = [`Content-Type: ${PROBLEM_TYPE}`, `Content-Length: ${body.length}`, 'Connection: close'];
  return [`HTTP/1.1 ${refusal.status} ${title}`, ...headers, '', body].join('\r\n');
}
