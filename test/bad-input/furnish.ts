import { expect } from 'vitest';
import { GRANTS } from '#services/domain/policy';
import { approveApp, importTool } from '../fixtures/api.js';
import { type Board, boardLogin, boardToolFile } from '../fixtures/board.js';
import type { TestStack } from '../support/stack.js';

export type Furnished = Awaited<ReturnType<typeof furnish>>;

/**
 * Gives a stack one thing of each kind, so that generated requests reach past the 404s. What an app can own is the
 * app's, so that the operator and it both see it. `ids` go by the path segment before them.
 */
export async function furnish(stack: TestStack, board: Board) {
  const made = async (method: string, path: string, body?: object, key?: string | null) => {
    const answer = await stack.api(method, `/v1/${path}`, body, { key });
    expect(answer.status, `${path}: ${answer.body.detail}`).toBeLessThan(300);
    return answer.body;
  };
  const first = async (path: string): Promise<string> => (await made('GET', path)).items[0].id;
  const { origin } = board;

  const { key } = await approveApp(stack, ...GRANTS);
  const otherApp = await approveApp(stack, 'droplets');
  const read = await importTool(stack, boardToolFile(origin, 'read'));
  await importTool(stack, boardToolFile(origin, 'read'), '?replace=true');
  const write = await importTool(stack, boardToolFile(origin, 'write'));
  await made('PATCH', 'droplets/world-clock', { enabled: true });
  await made('POST', `tools/${read}/run`, {});
  await made('PUT', 'webhook', { url: `${origin}/notices` });
  // Makes the board a receiver that apps may name too.
  await made('POST', 'watches', { tool: read, every: '1d', webhook: `${origin}/changes` });
  const watch = await made('POST', 'watches', { tool: read, every: '1d', webhook: `${origin}/changes` }, key);
  const job = await made('POST', 'builds', { url: origin, task: 'List the messages' }, key);
  await made('DELETE', `jobs/${job.id}`);

  const ids: Record<string, string[]> = {
    tools: [read, write, read, 'droplet_world-clock_list_cities'],
    versions: ['1'],
    droplets: ['board', 'world-clock'],
    logins: [(await made('POST', 'logins', boardLogin(origin, 'ann'))).id],
    clients: [otherApp.id],
    'client-requests': [(await made('POST', 'client-requests', { name: 'Stranger' }, null)).id],
    watches: [watch.id],
    deliveries: [(await made('POST', `watches/${watch.id}/test`)).id, (await made('POST', 'webhook/test')).id],
    jobs: [job.id],
    approvals: [(await made('POST', `tools/${write}/run`, { input: { text: 'Hello' } }, key)).approval.id],
    'standing-approvals': [(await made('POST', 'standing-approvals', { tool: write, client: otherApp.id })).id],
    sites: [await first('sites')],
    receivers: [await first('receivers')],
    runs: [await first('runs')],
    audit: [await first('audit')],
  };
  return { key, ids };
}
