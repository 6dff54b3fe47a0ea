import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { inject } from 'vitest';
import type { PartName } from '../../apps/cli/src/stack/part.js';
import { Stack } from '../../apps/cli/src/stack/stack.js';
import { temporaryEnvironment } from '../../apps/cli/src/stack/temporary.js';
import { startBalancer } from './balancer.js';
import { SHORT_LIVED } from './node-flags.js';

/** Set by `npm run test:fleet`: every stack has two APIs behind a balancer, and two workers. */
export const IS_FLEET = Boolean(process.env.TOOLDROP_TEST_FLEET);

export interface Answer {
  status: number;
  headers: Headers;
  /** Parsed when it is JSON. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests assert on its shape
  body: any;
}

export interface RequestOptions {
  /** In place of the operator's key; `null` or `''` sends none. */
  key?: string | null;
  headers?: Record<string, string>;
}

export interface TestStack {
  url: string;
  /** Of each API, past the balancer. */
  urls: string[];
  key: string;
  home: string;
  /** What its API and worker are started with. */
  env: NodeJS.ProcessEnv;
  databaseUrl: string;
  temporalAddress: string;
  /** A string is sent as it is, so that a test can send malformed JSON. */
  api(method: string, path: string, body?: unknown, options?: RequestOptions): Promise<Answer>;
  /** Starts a build and returns the job once it is no longer running. */
  build(body: unknown): Promise<Answer['body']>;
  /** Nothing restarts a part but `start`. In a fleet, both go for all APIs or all workers. */
  kill(part: PartName, signal?: NodeJS.Signals): Promise<void>;
  start(part: PartName): Promise<void>;
  /** Also removes the home. */
  stop(): Promise<void>;
}

/** Runs the built product (`npm run build`) on a new home and free ports. */
export async function startTestStack(env: Record<string, string> = {}, isFleet = IS_FLEET): Promise<TestStack> {
  const home = mkdtempSync(join(tmpdir(), 'tooldrop-test-'));
  const removeHome = () => rmSync(home, { recursive: true, force: true });
  const settings = { ...(await temporaryEnvironment(process.env, home)), TOOLDROP_MODEL: 'none', ...env };
  const options = {
    env: settings,
    report: console.error,
    isTemporary: true,
    isFleet,
    appsFolder: inject('appsFolder'),
    // A test that gives Node options of its own, such as a limit on memory, runs it as users do.
    nodeFlags: env.NODE_OPTIONS ? [] : SHORT_LIVED,
  };
  const stack = await Stack.start(options).catch((error) => {
    removeHome();
    throw error;
  });

  const partsOf = (name: PartName) => {
    const parts = [...stack.parts.values()].filter((part) => part.name.startsWith(name));
    if (parts.length === 0) throw new Error(`This stack does not run its own ${name}.`);
    return parts;
  };

  const balancer = isFleet ? await startBalancer(stack.urls) : undefined;
  const url = balancer?.url ?? stack.url;
  writeFileSync(stack.home.urlFile, url);
  const api = apiAt(url, stack.key);

  return {
    url,
    urls: stack.urls,
    key: stack.key,
    home: stack.home.path,
    env: stack.env,
    databaseUrl: stack.env.TOOLDROP_DATABASE_URL!,
    temporalAddress: stack.env.TOOLDROP_TEMPORAL_ADDRESS!,
    api,
    async build(body) {
      let job = bodyOf(await api('POST', '/v1/builds', body), 202);
      while (job.status === 'running') job = bodyOf(await api('GET', `/v1/jobs/${job.id}?wait=30`), 200);
      return job;
    },
    kill: async (name, signal = 'SIGKILL') => void (await Promise.all(partsOf(name).map((part) => part.stop(signal)))),
    async start(name) {
      await Promise.all(partsOf(name).map((part) => part.start()));
      if ([...stack.parts.values()].every((part) => part.isRunning)) await stack.waitUntilReady();
    },
    async stop() {
      balancer?.close();
      await stack.stop();
      removeHome();
    },
  };
}

export function apiAt(url: string, operatorKey: string): TestStack['api'] {
  return async (method, path, body, { key = operatorKey, headers } = {}) => {
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  };
}

function bodyOf({ status, body }: Answer, expected: number) {
  if (status !== expected) throw new Error(`Expected ${expected} but got ${status}: ${JSON.stringify(body)}`);
  return body;
}
