import { afterAll, beforeAll, describe, expect } from 'vitest';
import { startTestStack, type TestStack } from './stack.js';

/** Set once the tests run, so read it inside tests and hooks only. */
export let stack: TestStack;

const SHIPPED_MODULE = '/v1/droplets/world-clock';
const LISTS = ['jobs?status=running', 'jobs?status=waiting', 'watches', 'droplets', 'logins', 'clients'];

/** Runs suites, each a module that imports `stack`, on one stack. One of them runs alone with `-t '^NAME'`. */
export function shareStack(suites: Record<string, () => Promise<unknown>>, env?: Record<string, string>): void {
  let begun = 0;
  beforeAll(async () => void (stack = await startTestStack(env)));
  afterAll(() => stack?.stop());
  for (const [name, load] of Object.entries(suites)) {
    describe(name, async () => {
      beforeAll(async () => void (begun++ > 0 && (await tidyUp())));
      await load();
    });
  }
}

/** Undoes what a suite has stopped or set up. Its history stays: ended jobs, runs, approvals, the audit log and sites. */
async function tidyUp(): Promise<void> {
  for (const part of ['postgres', 'temporal', 'worker', 'api'] as const) await stack.start(part);
  await stack.api('PATCH', '/v1/settings', { mcp: false });
  await stack.api('PATCH', SHIPPED_MODULE, { enabled: false });
  for (const list of LISTS) {
    for (const { id } of (await stack.api('GET', `/v1/${list}`)).body.items) {
      const path = `/v1/${list.split('?')[0]}/${id}`;
      if (path !== SHIPPED_MODULE) expect((await stack.api('DELETE', path)).status, path).toBeOneOf([200, 204]);
    }
  }
}
