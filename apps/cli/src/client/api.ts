import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { ApiError, Client, type Fetch } from '#client';
import { codeOf, Failure, messageOf } from '../failure.js';
import { homeOf, localUrlOf, startCommand, type Environment } from '../settings.js';
import { Home } from '../stack/home.js';
import { commandsForReadings, withNextCommand } from './next-step.js';

/** The API that the settings name, or else the home's. */
export function connect(signal?: AbortSignal, env: Environment = process.env): Client {
  const home = new Home(homeOf(env));
  const url = apiUrlOf(env);
  const key = env.TOOLDROP_API_KEY || readIfThere(home.keyFile('operator'));
  if (!key) {
    throw new Failure(
      `There is no key in ${home.path}. Start toolDrop once, or set TOOLDROP_API_KEY or TOOLDROP_HOME.`,
    );
  }
  return clientAt(url, key.trim(), signal);
}

export function clientAt(url: string, key?: string, signal?: AbortSignal): Client {
  return new Client({ url, key, signal, fetch: send });
}

export function apiUrlOf(env: Environment): string {
  const url = env.TOOLDROP_URL || (!env.TOOLDROP_PORT && readIfThere(new Home(homeOf(env)).urlFile)) || localUrlOf(env);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new Failure(`TOOLDROP_URL must be an address such as http://127.0.0.1:4747, not "${url}".`);
  }
  return url.replace(/\/+$/, '');
}

/** toolDrop was reached, and said no. */
export function isRefusal(error: unknown): error is ApiError {
  return error instanceof ApiError && error.status > 0;
}

/** The API's explanation with its code and what to do, or what to do when there was none. */
export function explain(error: ApiError): string {
  if (error.status > 0) return [withNextCommand(error, error.requestId), ...commandsForReadings(error)].join('\n');
  const url = error.detail.split(' ', 1)[0]!;
  if (codeOf(error.cause) !== 'ECONNREFUSED') return `No answer from ${url}: ${messageOf(error.cause)}`;
  return `Nothing listens at ${url}. Start toolDrop with "${startCommand}", or set TOOLDROP_URL.`;
}

/** Node's `fetch` is slow to load, refuses some ports, and gives up before a call that waits for a heal is answered. */
const send: Fetch = async (url, { body, ...options }) => {
  const { request } = await (/^https:/i.test(url) ? import('node:https') : import('node:http'));
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const sending = request(url, { ...options, agent: false }, resolve).on('error', reject);
    if (body instanceof Blob) pipeline(body.stream(), sending).catch(reject);
    else sending.end(body);
  });
  return {
    status: response.statusCode!,
    text: () => text(response),
    get body() {
      return Readable.toWeb(response) as ReadableStream<Uint8Array>;
    },
  };
};

function readIfThere(file: string): string | undefined {
  return existsSync(file) ? readFileSync(file, 'utf8').trim() : undefined;
}
