import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { notesOf, notesToolFile, type Portal, type PortalOptions, startPortal } from '#engine/session/testing/portal';
import { endOf, EVENTUALLY, importTool } from './fixtures/api.js';
import { readEverything } from './fixtures/leaks.js';
import { runCli } from './support/cli.js';
import { startTestStack, type TestStack } from './support/stack.js';

let stack: TestStack;

beforeAll(async () => void (stack = await startTestStack()));
afterAll(() => stack?.stop());

async function portalWith(options?: PortalOptions) {
  const portal = await startPortal(options);
  onTestFinished(portal.close);
  return portal;
}

const notesBuild = ({ origin }: Portal, name: string) => ({
  url: `${origin}/notes`,
  task: 'List my notes.',
  droplet: 'built',
  name,
  sample: notesOf('ines').slice(0, 2),
});
const rowsOf = async (tool: string) => (await stack.api('POST', `/v1/tools/${tool}/run`, {})).body.result;
const loginsFor = async ({ origin }: Portal) =>
  (await stack.api('GET', '/v1/logins')).body.items.filter(({ site }: { site: string }) => site === origin);

async function expectNowhere(secrets: string[]) {
  const placesOf = await readEverything(stack);
  expect(secrets.flatMap(placesOf)).toEqual([]);
}

it('builds and calls behind a sign-in, and keeps the password, the mailed code and the token nowhere', async () => {
  const portal = await portalWith({ code: 'mailed' });
  const { body: login } = await stack.api('POST', '/v1/logins', portal.login());
  const { id, status, question } = await stack.build({ ...notesBuild(portal, 'by_login'), login: login.id });
  expect(status).toBe('waiting');
  await stack.api('POST', `/v1/jobs/${id}/answers`, { question: question.id, answer: portal.mailedCodes[0] });
  const job = await endOf(stack, id);
  expect(job.status, job.error?.detail).toBe('succeeded');
  expect(await rowsOf(job.tool)).toEqual(notesOf('ines'));
  expect(portal.attempts).toHaveLength(1);

  // The portal's refusal repeats what was typed.
  const { body: wrong } = await stack.api('POST', '/v1/logins', { ...portal.login(), password: 'a mistaken word' });
  expect((await stack.build({ ...notesBuild(portal, 'refused'), login: wrong.id })).error.code).toBe('signed_out');
  await expectNowhere([portal.login().password, 'a mistaken word', ...portal.mailedCodes, ...portal.sessions.keys()]);
});

it('moves the cookie of a cURL command to the vault, unless the build fails', async () => {
  const portal = await portalWith();
  const curl = `curl '${portal.origin}/notes' -b 'session=${portal.issueToken('ines')}'`;
  const failed = await stack.build({ ...notesBuild(portal, 'hopeless'), curl, sample: [{ id: 'nothing like it' }] });
  expect(failed.status).toBe('failed');
  expect(await loginsFor(portal)).toEqual([]);

  const { url, task, sample } = notesBuild(portal, 'by_curl');
  const args = ['build', url, '--task', task, '--sample', JSON.stringify(sample), '--curl', '-', '--json'];
  const { code, stdout, stderr } = await runCli(args, { TOOLDROP_HOME: stack.home }, `\uFEFF${curl}\r\n`);
  expect(code, stderr).toBe(0);
  const job = JSON.parse(stdout);
  expect(await loginsFor(portal)).toMatchObject([{ id: job.login, kind: 'session' }]);
  expect(await rowsOf(job.tool)).toEqual(notesOf('ines'));
  await expectNowhere([...portal.sessions.keys()]);
});

it("moves a recording's sign-in to the vault", async () => {
  const portal = await portalWith();
  const { username, password } = portal.login();
  const steps = [
    { type: 'navigate', url: `${portal.origin}/enter` },
    { type: 'change', selectors: [['[name=user]']], value: username },
    { type: 'change', selectors: [['[type=password]']], value: password },
    { type: 'keyDown', key: 'Enter' },
  ];
  const job = await stack.build({ ...notesBuild(portal, 'by_recording'), recording: { steps } });
  expect(job.status, job.error?.detail).toBe('succeeded');
  expect(await loginsFor(portal)).toMatchObject([{ id: job.login, kind: 'password' }]);
  expect(await rowsOf(job.tool)).toEqual(notesOf('ines'));
  await expectNowhere([password, ...portal.sessions.keys()]);
});

it('would find a secret in each of those places', async () => {
  const portal = await portalWith();
  const planted = 'a planted & "telling" value';
  const file = notesToolFile(portal.origin, 'planted');
  const tool = await importTool(stack, { ...file, tool: { ...file.tool, summary: btoa(`x${planted}`) } });
  appendFileSync(join(stack.home, 'logs/api.log'), `${encodeURIComponent(planted)}\n`);
  expect((await readEverything(stack))(planted)).toEqual([`/v1/tools/${tool}/export`, 'table versions', 'api.log']);

  // A job's id is what a workflow does carry, as a payload.
  const { id } = await stack.build(notesBuild(portal, 'signed_out'));
  await expect.poll(async () => (await readEverything(stack))(`"${id}"`), EVENTUALLY).toContain('temporal');
});
