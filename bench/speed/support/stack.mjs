import { basename } from 'node:path';
import { request } from 'undici';
import { liveRecords } from '../../../dist/apps/cli/src/processes/records.js';

/** Sends requests with a key. A refusal is thrown, with its `code`. */
export function apiAt(url, key) {
  return async (method, path, body) => {
    const headers = { authorization: `Bearer ${key}` };
    const answer = await request(url + path, { method, headers, body: body && JSON.stringify(body) });
    const text = await answer.body.text();
    const value = text === '' ? undefined : JSON.parse(text);
    if (answer.statusCode >= 400) throw Object.assign(new Error(`${method} ${path}: ${text}`), { code: value?.code });
    return value;
  };
}

/** What a part of the benchmark may use of the running stack. */
export function accessTo(stack) {
  const api = apiAt(stack.url, stack.key);

  /** Gives the job once it has succeeded. */
  async function follow(job) {
    while (job.status === 'running') job = await api('GET', `/v1/jobs/${job.id}?wait=30`);
    if (job.status === 'succeeded') return job;
    throw new Error(`The ${job.kind} of ${job.tool} is ${job.status}: ${job.error?.detail ?? job.question?.text}`);
  }

  /** Gives the new tool's name. */
  const build = async (order) => (await follow(await api('POST', '/v1/builds', order))).tool;

  /** Gives the key of a new app. */
  async function addApp(name) {
    await api('PATCH', '/v1/settings', { mcp: true });
    return (await api('POST', '/v1/clients', { name, grants: ['droplets'] })).key;
  }

  async function restartApi() {
    const part = stack.parts.get('api');
    await part.stop();
    await part.start();
    await stack.waitUntilReady();
    access.apiPid = pidOf('api');
  }

  const pidOf = (name) => liveRecords(stack.home.records).find(({ file }) => basename(file).startsWith(`${name}.`)).pid;
  const { url, key: operatorKey, home, env } = stack;
  const access = { url, operatorKey, home, env, apiPid: pidOf('api'), pidOf, api, follow, build, addApp, restartApi };
  return access;
}
