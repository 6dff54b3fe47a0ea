import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, expect, it } from 'vitest';
import { compileText } from '#recipes';
import { sessionTemplate } from '../request/tokens.js';
import { Engine } from '../runtime/engine.js';
import { replay, Reply, script, startSite } from '../runtime/testing/site.js';
import { importSession } from './imported.js';
import { tokensOf } from './redact.js';
import { refreshTokens } from './revisit.js';
import { signIn } from './sign-in.js';
import { withSession } from './with-session.js';

const engine = new Engine();
afterAll(() => engine.close());

it('keeps up with a cookie that works once, through calls that overlap and the browser, and keeps no other', async () => {
  let good = 'first';
  const site = await startSite({
    '/': ({ headers }) => {
      if (!headers.cookie?.includes(`id=${good}`))
        return new Reply(401, 'Out', { 'set-cookie': 'id=stranger; HttpOnly' });
      good = randomUUID();
      return new Reply(200, 'In', { 'content-type': 'text/html', 'set-cookie': [`id=${good}; HttpOnly`, 'last=fern'] });
    },
  });
  const session = importSession({ headers: { cookie: 'id=first; last=none' } }, site.origin);
  const source = { current: async () => session, renew: () => Promise.reject(new Error('It was taken for lapsed')) };
  const [plain, browser] = [replay({ op: 'http', url: '{{site}}/' }), script({ op: 'goto', url: '{{site}}/' })];
  const call = (recipe = plain) =>
    withSession(source, () => engine.run(recipe, { ...site.access, session, input: {} }));
  await call();
  await call(browser);
  await Promise.all(Array.from({ length: 8 }, () => call()));
  expect(Object.fromEntries(session.cookies.map(({ name, value }) => [name, value]))).toEqual({
    id: good,
    last: 'none',
  });
});

it('finds a token at any depth of a stored JSON value, and reads the next one from there', () => {
  const wrap = fc.constantFrom<(inner: unknown) => unknown>(
    (inner) => ({ 'a.b': inner, other: 1 }),
    (inner) => [null, inner],
    (inner) => JSON.stringify({ token: inner }),
  );
  const finds = fc.property(fc.array(wrap, { maxLength: 3 }), (wraps) => {
    const sessionWith = (token: string) => {
      const stored = JSON.stringify(wraps.reduce((inner: unknown, around) => around(inner), token));
      return { cookies: [], headers: {}, values: { 'oidc.user:https://id.example': stored } };
    };
    const part = { place: 'header', name: 'authorization', value: 'Bearer 3f9a1c77e0b24d58' } as const;
    const template = sessionTemplate(part, sessionWith('3f9a1c77e0b24d58'))!;
    const scope = { site: '', input: {}, loop: {}, vars: {}, session: sessionWith('next').values };
    expect(compileText(template)(scope)).toBe('Bearer next');
  });
  fc.assert(finds, { seed: 1 });
});

it('keeps a token from session storage, and takes the one that the page trades it for', async () => {
  const [first, second] = [randomUUID(), randomUUID()];
  const keep = (token: string, search: string) =>
    `sessionStorage.user = JSON.stringify({ access_token: '${token}', search: '${search}' })`;
  const site = await startSite({
    '/login': () => `<form onsubmit="${keep(first, '')}; this.remove(); return false">
      <input name="user"><input type="password"><button>Sign in</button></form>`,
    '/': () => `<script>if (sessionStorage.user.includes('${first}')) ${keep(second, 'fern')}</script>`,
  });
  const url = `${site.origin}/login`;
  const session = await signIn(engine, { url, username: 'ines', password: 'a-long-word' }, site.access);
  expect(tokensOf(session)).toEqual([first]);
  expect(await refreshTokens(engine, url, { ...site.access, session })).toBe(true);
  expect(JSON.parse(session.values.user!)).toEqual({ access_token: second, search: '' });
});
