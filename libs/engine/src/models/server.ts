import { z } from 'zod';
import { ToolError } from '#recipes';
import { readBody } from '../net/bodies/body.js';
import { throwIfAborted } from '../net/cancellation.js';
import { redactor } from '../session/redact.js';
import { ModelFault, type ModelSettings } from './types.js';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const MAX_QUOTE_LENGTH = 200;

/** Looking a model up runs nothing, so a server that takes longer is stuck. */
const FIND_LIMIT_MS = 5000;

const errorReply = z.object({ error: z.union([z.string(), z.object({ message: z.string() })]) });

/** A count of tokens, which some servers leave out. */
export const tokenCount = z.int().nonnegative().catch(0);

/** The server answered, with an error. */
export class Refusal extends ModelFault {
  constructor(
    readonly status: number,
    detail: string,
  ) {
    super('faulty', detail);
  }
}

/** Sends a model server its requests: with the key, a time limit and a size limit, and to no other address. */
export class ModelServer {
  constructor(private readonly settings: ModelSettings) {}

  fetcher(signal: AbortSignal, purpose: 'find' | 'complete'): typeof fetch {
    const { key, limitMs: ownLimitMs } = this.settings;
    const limitMs = purpose === 'find' ? Math.min(FIND_LIMIT_MS, ownLimitMs) : ownLimitMs;
    return async (url, request) => {
      const headers = new Headers(request?.headers);
      if (key) headers.set('authorization', `Bearer ${key}`);
      const { status, body } = await send(url, { ...request, headers }, limitMs, signal);
      if (status !== 200) throw this.refusal(status, body);
      return new Response(body);
    };
  }

  private refusal(status: number, body: string): Refusal {
    // Such a reply may quote a part of the key.
    if (status === 401 || status === 403)
      return new Refusal(status, `its server answers ${status}; check TOOLDROP_MODEL_KEY`);
    const error = errorReply.safeParse(parseJson(body)).data?.error;
    const message = redactor([this.settings.key])(typeof error === 'object' ? error.message : (error ?? ''));
    return new Refusal(status, `its server answers ${status}${message && `: ${message.slice(0, MAX_QUOTE_LENGTH)}`}`);
  }
}

async function send(
  url: Parameters<typeof fetch>[0],
  request: RequestInit,
  limitMs: number,
  signal: AbortSignal,
): Promise<{ status: number; body: string }> {
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), limitMs);
  try {
    const limited = AbortSignal.any([signal, timeUp.signal]);
    const { status, body } = await fetch(url, { ...request, redirect: 'manual', signal: limited });
    const bytes = body && (await readBody(body as unknown as AsyncIterable<Buffer>, MAX_REPLY_BYTES));
    return { status, body: bytes?.toString() ?? '' };
  } catch (error) {
    throwIfAborted(signal);
    if (timeUp.signal.aborted) throw new ModelFault('slow', `its server did not answer within ${limitMs / 1000} s`);
    if (error instanceof ToolError) throw new ModelFault('faulty', "its server's reply is too large");
    throw new ModelFault('unreachable', 'its server cannot be reached');
  } finally {
    clearTimeout(timer);
  }
}

/** What a server sent, if it has the shape that its protocol promises. */
export async function readReply<T>(shape: z.ZodType<T>, reply: Promise<unknown>): Promise<T> {
  const value = await reply.catch((error: unknown) => {
    if (!(error instanceof SyntaxError)) throw error;
  });
  const { success, data } = shape.safeParse(value);
  if (!success) throw new ModelFault('faulty', "its server's reply is not what the protocol says");
  return data;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
