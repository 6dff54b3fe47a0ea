import type { Dispatcher } from 'undici';
import { abortError } from './cancellation.js';
import { tooLarge } from './limits.js';

export interface Received {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  /** As they were sent, compressed or not. */
  bytes: Buffer;
}

/** Sends a request and collects its answer. Unlike undici's `request`, it makes no stream, which a short call feels. */
export function receive(
  dispatcher: Dispatcher,
  request: Dispatcher.DispatchOptions,
  signal: AbortSignal,
  maxBytes: number,
): Promise<Received> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let status = 0;
    let headers: Received['headers'] = {};
    let underWay: Dispatcher.DispatchController | undefined;
    const abort = (): void => {
      reject(abortError(signal));
      underWay?.abort(abortError(signal));
    };
    signal.addEventListener('abort', abort);

    dispatcher.dispatch(request, {
      onRequestStart(controller) {
        underWay = controller;
        // It was given up while it waited for a connection.
        if (signal.aborted) abort();
      },
      onResponseStart(_controller, statusCode, responseHeaders) {
        status = statusCode;
        headers = responseHeaders;
      },
      onResponseData(controller, chunk) {
        size += chunk.length;
        if (size > maxBytes) controller.abort(tooLarge('the response', maxBytes));
        else chunks.push(chunk);
      },
      onResponseEnd() {
        signal.removeEventListener('abort', abort);
        resolve({ status, headers, bytes: chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks, size) });
      },
      onResponseError(_controller, error) {
        signal.removeEventListener('abort', abort);
        reject(error);
      },
    });
  });
}
