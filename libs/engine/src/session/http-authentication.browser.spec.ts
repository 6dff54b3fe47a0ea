import { createHash } from 'node:crypto';
import { afterAll, expect, it } from 'vitest';
import { digestAnswer, digestChallengeIn } from '../net/credentials/digest.js';
import { Engine } from '../runtime/engine.js';
import { expectFailure, Reply, startSite, type Visit } from '../runtime/testing/site.js';
import { signIn } from './sign-in.js';

const engine = new Engine();
afterAll(() => engine.close());

const ACCOUNT = { username: 'ines', password: 'tide: "timber" é' };
const md5 = (...parts: unknown[]) => createHash('md5').update(parts.join(':')).digest('hex');

const SCHEMES = {
  Basic: ({ headers }: Visit) =>
    headers.authorization === `Basic ${Buffer.from(`ines:${ACCOUNT.password}`).toString('base64')}`,
  Digest: ({ method, path, headers }: Visit, nonce: number) => {
    const sent = (name: string) => new RegExp(`\\b${name}="?([^",]+)`).exec(headers.authorization ?? '')?.[1];
    const secret = md5('ines', 'Notes, mine', ACCOUNT.password);
    return sent('response') === md5(secret, nonce, sent('nc'), sent('cnonce'), 'auth', md5(method, path));
  },
};

it.each(['Basic', 'Digest'] as const)('signs in by HTTP %s, for plain requests and the browser', async (scheme) => {
  let nonce = 1;
  const site = await startSite({
    '*': (visit) =>
      SCHEMES[scheme](visit, nonce)
        ? `<p>${visit.path}</p><script>if (location.pathname === '/') fetch('/data')</script>`
        : new Reply(401, 'Who?', {
            'www-authenticate': ['Negotiate', `${scheme} realm="Notes, mine", nonce="${nonce}", qop="auth"`],
          }),
  });
  const login = { url: site.origin, ...ACCOUNT };
  await expectFailure(signIn(engine, { ...login, password: 'mistaken' }, site.access), 'signed_out', /refused/);
  expect(site.visits.filter(({ headers }) => headers.authorization)).toHaveLength(1);

  const access = { ...site.access, session: await signIn(engine, login, site.access) };
  nonce++;
  expect((await engine.fetch({ url: `${site.origin}/a`, method: 'POST' }, access)).status).toBe(200);
  const exchanges = await engine.withTab(access, async (tab) => {
    await tab.perform(
      { op: 'goto', url: '{{site}}/' },
      { site: site.origin, input: {}, session: {}, loop: {}, vars: {} },
    );
    return tab.exchanges;
  });
  expect(exchanges.map(({ status, body }) => [status, /<p>(.*?)</.exec(body)?.[1]])).toEqual([
    [200, '/'],
    [200, '/data'],
  ]);
  expect(JSON.stringify(exchanges)).not.toContain('Digest');
});

it.each([
  [['MD5'], '8ca523f5e9506fed4657c9700eebdbec'],
  [['MD5', 'SHA-256', 'SHA-1'], '753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1'],
])('answers the example of RFC 7616 with the strongest of %j', (algorithms, response) => {
  const rest =
    'realm="http-auth@example.org", qop="auth, auth-int", nonce="7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v"';
  const challenge = digestChallengeIn(algorithms.map((name) => `Digest algorithm=${name}, ${rest}`).join(', '))!;
  const asked = { method: 'GET', url: new URL('http://www.example.org/dir/index.html') };
  const login = { username: 'Mufasa', password: 'Circle of Life' };
  expect(digestAnswer(challenge, login, asked, 1, 'f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ')).toContain(response);
});
