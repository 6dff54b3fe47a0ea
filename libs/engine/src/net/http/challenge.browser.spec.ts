import { afterAll, describe, expect, test, vi } from 'vitest';
import type { Step } from '#recipes';
import { Engine } from '../../runtime/engine.js';
import { expectFailure, replay, Reply, script, startSite, toolAt } from '../../runtime/testing/site.js';
import { NeedsPerson } from '../../session/needs-person.js';
import { signIn } from '../../session/sign-in.js';
import { withSession } from '../../session/with-session.js';
import { build, click } from '../../stages/testing/building.js';
import { WriteTool } from '../../write/write-tool.js';
import { challengeIn } from './challenge.js';

const engine = new Engine();
afterAll(() => engine.close());

const challenge = (status: number, headers: Record<string, string>) =>
  new Reply(status, '<h1>One moment</h1><script src="/solver.js"></script>', {
    'content-type': 'text/html',
    ...headers,
  });
const CLOUDFLARE = challenge(403, { 'cf-mitigated': 'challenge' });
const AWS = challenge(202, { 'x-amzn-waf-action': 'challenge' });
const READ: Step[] = [{ op: 'goto', url: '{{site}}/' }, { op: 'read' }, { op: 'select', fields: { title: 'h1' } }];
const pathsOf = ({ visits }: { visits: { path: string }[] }) => visits.map(({ path }) => path);

test.each([
  [200, { server: 'cloudflare', 'cf-ray': '1' }],
  [403, { server: 'cloudflare', 'x-datadome': 'protected' }],
  [200, { 'x-dd-b': '1' }],
  [202, {}],
])('%i with %j is no challenge', (status, headers: Record<string, string>) => {
  expect(challengeIn(status, (name) => headers[name])).toBeUndefined();
});

describe('a plain request', () => {
  test.each([
    ['Cloudflare', CLOUDFLARE],
    ['AWS WAF', AWS],
    ['AWS WAF', challenge(405, { 'x-amzn-waf-action': 'captcha' })],
    ['Vercel', challenge(429, { 'x-vercel-mitigated': 'challenge' })],
    ['DataDome', challenge(403, { 'x-dd-b': '1' })],
  ])('that %s challenges is the last: no retry, fallback or sign-in follows', async (filter, answer) => {
    const site = await startSite({ '*': () => answer });
    const recipe = replay({ op: 'http', url: '{{site}}/api?key=k3y' }, { op: 'map', fields: { id: 'id' } });
    const tool = engine.load(toolAt(site, recipe, { fallback: script(...READ), examples: [{ q: 'a' }] }));
    const sessions = { current: async () => ({ cookies: [], values: {}, headers: {} }), renew: vi.fn() };
    const call = withSession(sessions, (session) => tool.call({ q: 'b' }, { ...site.access, session }));
    expect((await expectFailure(call, 'blocked', filter)).message).not.toContain('k3y');
    expect(pathsOf(site)).toEqual(['/api']);
    expect(sessions.renew).not.toHaveBeenCalled();
  });

  test('that writes has not reached the site, though its status is 202', async () => {
    const site = await startSite({ '/save': () => AWS });
    const recipe = replay({ op: 'http', method: 'POST', url: '{{site}}/save', form: { text: '{{input.q}}' } });
    const tool = new WriteTool(toolAt(site, recipe, { authority: 'write', outputSchema: { type: 'object' } }), engine);
    await expectFailure(tool.send({ q: 'Note' }, site.access), 'blocked', 'did not reach');
    expect(pathsOf(site)).toEqual(['/save']);
  });
});

describe('the browser', () => {
  const run = (site: Awaited<ReturnType<typeof startSite>>) =>
    engine.run(script(...READ), { ...site.access, input: {} });

  test.each([CLOUDFLARE, AWS])('does not run a challenge with status $status', async (answer) => {
    const site = await startSite({ '/': () => answer });
    await expectFailure(run(site), 'blocked');
    expect(pathsOf(site)).toEqual(['/']);
  });

  test('gives no rows of a page whose data is challenged', async () => {
    const site = await startSite({ '/': () => '<h1>Old</h1><script>fetch("/api")</script>', '/api': () => AWS });
    await expectFailure(run(site), 'blocked', '/api');
  });

  test("reads a page whose frame, or whose request to another's origin, is challenged", async () => {
    const other = await startSite({ '*': () => CLOUDFLARE });
    const page = `<h1>Shop</h1><iframe src="/ad"></iframe><script>fetch("${other.origin}/count")</script>`;
    const site = await startSite({ '/': () => page, '/ad': () => CLOUDFLARE });
    site.access.network.privateOrigins = [site.origin, other.origin];
    expect((await run(site)).rows).toEqual([{ title: 'Shop' }]);
    expect(pathsOf(other)).toEqual(['/count']);
  });
});

test.each(['/', '/session'])('a sign-in that is challenged at %s does not stop its login', async (path) => {
  const form =
    '<form method="post" action="/session"><input name="user"><input type="password" name="word"><button>Sign in</button></form>';
  const site = await startSite({ '/': () => form, [path]: () => CLOUDFLARE });
  const login = { url: `${site.origin}/`, username: 'ines', password: 'a-long-word' };
  expect(await expectFailure(signIn(engine, login, site.access), 'blocked')).not.toBeInstanceOf(NeedsPerson);
  expect(pathsOf(site).filter((each) => each === path)).toHaveLength(1);
});

describe('a build is blocked', () => {
  const sample = [{ name: 'Fern' }, { name: 'Moss' }];
  const front = () => '<h1>Nursery</h1><a href="/plants">Plants</a>';

  test('at its start', () => expectFailure(build({ '/': () => AWS }, { sample }), 'blocked'));

  test.each([
    ['its recording', [click('a')]],
    ['its search', undefined],
  ])('on the way of %s', (_, steps) =>
    expectFailure(build({ '/': front, '/plants': () => CLOUDFLARE }, { sample, steps }), 'blocked', '/plants'),
  );

  test('after its capture', async () => {
    let served = 0;
    const list = '<ul><li>Fern</li><li>Moss</li><li>Reed</li></ul>';
    const routes = { '/': front, '/plants': () => (served++ === 0 ? list : CLOUDFLARE) };
    await expectFailure(build(routes, { sample, steps: [click('a')] }), 'blocked', '/plants');
  });
});

test('a build that is signed in goes on where only strangers are challenged', async () => {
  const list = '<ul><li>Fern</li><li>Moss</li><li>Reed</li></ul>';
  const session = { cookies: [], values: {}, headers: { 'x-token': 'a-long-t0k3n' } };
  const { expectRows, site } = await build(
    { '/': ({ headers }) => (headers['x-token'] ? list : CLOUDFLARE) },
    { sample: [{ name: 'Fern' }, { name: 'Moss' }], sessions: { current: async () => session, renew: vi.fn() } },
  );
  await expectRows({}, [{ name: 'Fern' }, { name: 'Moss' }, { name: 'Reed' }]);
  expect(site.visits.some(({ headers }) => !headers['x-token'])).toBe(true);
});
