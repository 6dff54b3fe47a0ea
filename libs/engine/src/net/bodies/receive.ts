import pLimit from 'p-limit';
import type { Dispatcher } from 'undici';
import { abortError } from '../cancellation.js';
import { tooLarge } from '../limits.js';

const LARGE_BYTES = 2_000_000;
const MAX_CHUNKS = 4096;
/** Bounds the memory of a whole process, however many of its calls meet an endless response. */
const largeAnswers = pLimit(4);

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
  const received = new Promise<Received>((resolve, reject) => {
    const chunks: Buffer[] = [];
    let joined = 0;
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
        if (size > maxBytes) return controller.abort(tooLarge('the response', maxBytes));
        // A chunk takes a hundred bytes of its own, even if it holds one.
        if (chunks.push(chunk) - joined === MAX_CHUNKS) joined = chunks.push(Buffer.concat(chunks.splice(joined)));
        if (size > LARGE_BYTES && size - chunk.length <= LARGE_BYTES) awaitTurn(controller, received);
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
  return received;
}

/** An answer that turns out large waits, and its sender with it, until few others are being read. */
function awaitTurn(controller: Dispatcher.DispatchController, received: Promise<unknown>): void {
  const mustWait = largeAnswers.activeCount + largeAnswers.pendingCount >= largeAnswers.concurrency;
  if (mustWait) controller.pause();
  void largeAnswers(async () => {
    if (mustWait && !controller.aborted) controller.resume();
    await received.catch(() => undefined);
  });
}
