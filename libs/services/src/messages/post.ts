import type { Dispatcher } from 'undici';
import { describeConnectionError } from '#engine/net/connecting/connection-errors';
import { signedHeaders } from '../events/signing.js';
import type { Attempt, Target, WebhookEvent } from '../domain/webhook.js';

const ANSWER_LIMIT_MS = 15_000;
/** A longer answer is not read to its end: its connection is closed instead. */
const MAX_ANSWER_BYTES = 64 * 1024;

export interface Posted {
  attempt: Attempt;
  retryAfter?: string;
}

export interface Post {
  url: string;
  headers: Record<string, string>;
  /** JSON. */
  body: string;
}

export function signedPost(target: Target & { url: string }, { id, type, timestamp, data }: WebhookEvent): Post {
  const body = JSON.stringify({ type, timestamp, data });
  return { url: target.url, headers: signedHeaders(target, id, body), body };
}

/** One attempt. Every way in which it can fail is told in the result. */
export async function sendPost(dispatcher: Dispatcher, post: Post, limitMs = ANSWER_LIMIT_MS): Promise<Posted> {
  const { origin, pathname, search } = new URL(post.url);
  const { body } = post;
  const began = new Date();
  const headers = { 'content-type': 'application/json', 'user-agent': 'toolDrop', ...post.headers };
  const timing = (): Attempt => ({ at: began.toISOString(), durationMs: Date.now() - began.getTime() });
  const signal = AbortSignal.timeout(limitMs);

  try {
    const answer = await dispatcher.request({ origin, path: pathname + search, method: 'POST', headers, body, signal });
    // The status decides, so nothing waits for the body.
    answer.body.dump({ limit: MAX_ANSWER_BYTES, signal }).catch(() => undefined);
    const status = answer.statusCode;
    const [retryAfter] = [answer.headers['retry-after']].flat();
    return { attempt: { ...timing(), status, error: objectionTo(status) }, retryAfter };
  } catch (cause) {
    const error = signal.aborted ? `no answer within ${limitMs / 1000} seconds` : describeConnectionError(cause);
    return { attempt: { ...timing(), error: error.slice(0, 300) } };
  }
}

function objectionTo(status: number): string | undefined {
  if (status < 300) return undefined;
  return status < 400 ? `answered ${status}, and redirects are not followed` : `answered ${status}`;
}
