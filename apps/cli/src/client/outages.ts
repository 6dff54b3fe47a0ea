import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '#client';
import { codeOf, EXIT, Failure } from '../failure.js';
import { note } from '../terminal/output.js';
import { explain } from './api.js';

const PATIENCE_MS = 120_000;
const AGAIN_AFTER_MS = 500;
/** With these no connection was made, so nothing has left. */
const NOT_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

export function neverConnected(cause: unknown): boolean {
  return NOT_CONNECTED.test(codeOf(cause) ?? '');
}

/** Repeats a read while toolDrop restarts, since the job or watch that is being followed goes on. */
export async function patiently<Answer>(read: () => Promise<Answer>, signal: AbortSignal): Promise<Answer> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let isFirst = true; ; isFirst = false) {
    try {
      return await read();
    } catch (error) {
      const isAway = error instanceof ApiError && (error.status === 0 || error.status >= 502);
      if (!isAway || performance.now() > deadline) throw error;
      if (isFirst) note(`Waiting for toolDrop: ${error.detail}`);
    }
    await sleep(AGAIN_AFTER_MS, undefined, { signal });
  }
}

/** Awaits a request that may send a write. toolDrop sends it whether or not the answer arrives here. */
export async function sending<Answer>(request: Promise<Answer>, approvalId?: string): Promise<Answer> {
  try {
    return await request;
  } catch (error) {
    const look = approvalId ? `tooldrop approvals show ${approvalId}` : 'tooldrop approvals --all';
    const advice = `The write may have been sent. See "${look}" before you repeat it.`;
    if (error instanceof ApiError && !isAnswerLost(error)) throw error;
    if (error instanceof ApiError) throw new Failure(`${explain(error)}\n${advice}`, EXIT.unknown);
    note(advice); // Ctrl-C
    throw error;
  }
}

/** A proxy in front of toolDrop answers 502 or 504 in its own words. */
function isAnswerLost({ status, code, cause }: ApiError): boolean {
  return status === 0 ? !neverConnected(cause) : code === 'not_tooldrop' && status >= 500;
}
