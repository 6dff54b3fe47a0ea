import { basename } from 'node:path';
import { request } from 'undici';
import { liveRecords } from '../../../dist/apps/cli/src/processes/records.js';

/** What a part of the benchmark may use of the running stack. */
export function accessTo(stack) {
  async function api(method, path, body) {
    const headers = { authorization: `Bearer ${stack.key}` };
    const answer = await request(stack.url + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await answer.body.text();
    if (answer.statusCode >= 400) throw new Error(`${method} ${path}: ${text}`);
    return text === '' ? undefined : JSON.parse(text);
  }

  /** Gives the new tool's name. */
  async function build(order) {
    let job = await api('POST', '/v1/builds', order);
    while (job.status === 'running') job = await api('GET', `/v1/jobs/${job.id}?wait=30`);
    if (job.status === 'succeeded') return job.tool;
    throw new Error(`The build of ${order.name} is ${job.status}: ${job.error?.detail ?? job.question?.text}`);
  }

  /** Gives the key of a new app. */
  async function addApp(name) {
    await api('PATCH', '/v1/settings', { mcp: true });
    return (await api('POST', '/v1/clients', { name, grants: ['droplets'] })).key;
  }

  const pidOf = (name) => liveRecords(stack.home.records).find(({ file }) => basename(file).startsWith(`${name}.`)).pid;
  const { url, key: operatorKey, home, env } = stack;
  return { url, operatorKey, home, env, apiPid: pidOf('api'), pidOf, api, build, addApp };
}
