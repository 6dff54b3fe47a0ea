import { setTimeout as sleep } from 'node:timers/promises';
import { request } from 'undici';

/** Longer than a call may run. A request that takes longer hangs. */
const ANSWER_LIMIT_MS = 75_000;
export const PATIENCE_MS = 120_000;

/** toolDrop has said that it cannot serve now, or the API is dead. That costs a retry, and breaks no promise. */
export class Refusal extends Error {}

/**
 * Gives the answer if its status is among `expect`. Throws a `Refusal` for what a fault may cause, and a plain error,
 * which fails the run, for anything else.
 */
export function callerOf(url, operatorKey, wasKilledSince) {
  async function api(method, path, body, { key = operatorKey, headers, expect = [200, 201, 202, 204] } = {}) {
    const began = Date.now();
    let status, text;
    try {
      const options = { method, body: body && JSON.stringify(body), headersTimeout: ANSWER_LIMIT_MS };
      const answer = await request(url + path, { ...options, headers: { authorization: `Bearer ${key}`, ...headers } });
      [status, text] = [answer.statusCode, await answer.body.text()];
    } catch (cause) {
      throw new (wasKilledSince(began) ? Refusal : Error)(`${method} ${path} got no answer: ${cause.message}`);
    }
    if (expect.includes(status)) return { status, body: text && JSON.parse(text) };
    throw new (status === 503 ? Refusal : Error)(`${method} ${path} answered ${status} ${text.slice(0, 400)}`);
  }
  return Object.assign(api, {
    run: (tool, input, options) => api('POST', `/v1/tools/${tool}/run`, { input }, options),
    import: async (file) => (await api('POST', '/v1/tools/import', file)).body.name,
  });
}

/** The first truthy value that `look` gives. A refusal counts as not yet. */
export async function until(what, look, limitMs = PATIENCE_MS) {
  const deadline = Date.now() + limitMs;
  while (Date.now() < deadline) {
    try {
      const found = await look();
      if (found) return found;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
    await sleep(100);
  }
  throw new Error(`After ${limitMs / 1000} s, still waiting for ${what}`);
}
