import { inspect } from 'node:util';
import { TOTP } from 'otpauth';
import { afterAll, expect, it, onTestFinished, vi } from 'vitest';
import { Engine } from '../runtime/engine.js';
import type { Session } from '../net/types.js';
import { accessTo, expectFailure, Reply, startSite } from '../runtime/testing/site.js';
import { NeedsPerson } from './needs-person.js';
import { type PasswordLogin, signIn, type SignInOptions } from './sign-in.js';
import { type Portal, type PortalOptions, startPortal } from './testing/portal.js';

const engine = new Engine({ opensAhead: false });
afterAll(() => engine.close());

async function portalWith(options?: PortalOptions) {
  const portal = await startPortal(options);
  onTestFinished(portal.close);
  return portal;
}

const attempt = (login: PasswordLogin, options: Partial<SignInOptions> = {}) =>
  signIn(engine, login, { ...accessTo(new URL(login.url).origin), ...options });
const userOf = (portal: Portal, { cookies }: Session) =>
  portal.sessions.get(cookies.find(({ name }) => name === 'session')!.value);
const FORM = '<input name="user"><input type="password" name="word"><button>Sign in</button>';
const someone = (origin: string) => ({ url: `${origin}/`, username: 'ines', password: 'a-long-word' });

it.each(['one-page', 'two-pages'] as const)('follows a link to a form (%s), and sends no other', async (form) => {
  const portal = await portalWith({ form });
  expect(userOf(portal, await attempt(portal.login()))).toBe('ines');
  expect(portal.attempts).toEqual([{ user: 'ines', word: portal.login().password, stay: 'on' }]);
  expect(portal.posts).not.toContain('POST /newsletter');
});

it('opens a dialog by its icon, and keeps local storage', async () => {
  const portal = await portalWith({ form: 'dialog' });
  expect((await attempt(portal.login())).values.token).toContain([...portal.sessions.keys()][0]);
});

it.each(['one-page', 'dialog'] as const)('tries a wrong password once (%s), and never quotes it', async (form) => {
  const portal = await portalWith({ form });
  const error = await expectFailure(attempt({ ...portal.login(), password: 'mistaken-word' }), 'signed_out', /refused/);
  expect(error).toBeInstanceOf(NeedsPerson);
  expect(inspect(error)).not.toContain('mistaken');
  expect(portal.attempts).toHaveLength(1);
});

it('sends nothing past a CAPTCHA', async () => {
  const portal = await portalWith({ hasCaptcha: true });
  await expectFailure(attempt(portal.login()), 'signed_out', /CAPTCHA.*person/);
  expect(portal.posts).toEqual([]);
});

it('tells an outage from a refusal', async () => {
  const portal = await portalWith();
  portal.isDown = true;
  await expectFailure(attempt(portal.login()), 'site_unavailable', /503/);
});

it('takes the next TOTP code when one is refused, and gives up after that', async () => {
  const code = new TOTP({ period: 3 });
  const portal = await portalWith({ code });
  vi.spyOn(portal.usedCodes, 'has').mockReturnValueOnce(true);
  expect(userOf(portal, await attempt({ ...portal.login(), totpSecret: code.toString() }))).toBe('ines');
  expect(portal.posts.splice(0)).toEqual(['POST /enter', 'POST /code', 'POST /code']);

  const totpSecret = new TOTP({ period: 3 }).toString();
  await expectFailure(attempt({ ...portal.login(), totpSecret }), 'signed_out', /refused the code/);
  expect(portal.posts).toEqual(['POST /enter', 'POST /code', 'POST /code']);
});

it('asks for a mailed code, and again after a typing mistake', async () => {
  const portal = await portalWith({ code: 'mailed' });
  const askCode = vi.fn(async () => ` ${portal.mailedCodes[0]}\n`).mockResolvedValueOnce('00000');
  expect(userOf(portal, await attempt(portal.login(), { askCode }))).toBe('ines');
  expect(askCode.mock.calls).toEqual([[expect.stringMatching(/sent a code/)], [expect.stringMatching(/refused/)]]);
});

it("types nothing in another origin's frame, and lets no form post there", async () => {
  const other = await startSite({ '*': () => `<form method="post">${FORM}</form>` });
  const site = await startSite({
    '/framed': () => `<iframe src="${other.origin}/"></iframe>`,
    '/posting': () => `<form method="post" action="${other.origin}/">${FORM}</form>`,
  });
  const access = accessTo(site.origin, other.origin);
  const at = (path: string) => attempt({ ...someone(site.origin), url: site.origin + path }, access);
  await expectFailure(at('/framed'), 'signed_out', /No sign-in form/);
  await expectFailure(at('/posting'), 'signed_out', /own origin/);
  expect(other.visits.filter(({ method }) => method !== 'GET')).toEqual([]);
});

it('prefers the sign-in to a registration, inside a shadow root too', async () => {
  const site = await startSite({
    '/': () => `<form method="post" action="/join"><input name="user"><input type="password"><button>Register</button></form>
      <div><template shadowrootmode="open"><form method="post" action="/in">${FORM}</form></template></div>`,
    '/in': () => new Reply(200, 'Hello', { 'set-cookie': 'id=1', 'content-type': 'text/html' }),
  });
  expect((await attempt(someone(site.origin))).cookies).toMatchObject([{ name: 'id' }]);
  expect(site.visits.map(({ path }) => path)).toEqual(['/', '/in']);
});

it('refuses consent before it types, when a modal dialog keeps it from the form', async () => {
  const answer = (caption: string) =>
    `<button onclick="document.cookie = 'told=${caption}'; box.close()">${caption}</button>`;
  const site = await startSite({
    '/': () => `<form method="post" action="/in">${FORM}</form>
      <dialog id="box">We use cookies. ${answer('Accept')}${answer('Decline')}</dialog><script>box.showModal()</script>`,
    '/in': () => new Reply(200, 'Hello', { 'set-cookie': 'id=1', 'content-type': 'text/html' }),
  });
  await attempt(someone(site.origin));
  expect(site.visits.at(-1)).toMatchObject({ path: '/in', headers: { cookie: 'told=Decline' } });
});

it('does not take a page without a form for a session', async () => {
  const site = await startSite({
    '/': ({ method }) => (method === 'GET' ? `<form method="post">${FORM}</form>` : 'Hm'),
  });
  await expectFailure(attempt(someone(site.origin)), 'signed_out', /no cookie or stored token/);
});

it('finds a form that has moved, from the front page', async () => {
  const site = await startSite({
    '/': () => '<a href="/account/enter">Sign in</a>',
    '/account/enter': () => `<form method="post" action="/in">${FORM}</form>`,
    '/in': () => new Reply(200, 'Hello', { 'set-cookie': 'id=1', 'content-type': 'text/html' }),
  });
  const login = { ...someone(site.origin), url: `${site.origin}/login` };
  expect((await attempt(login)).cookies).toMatchObject([{ name: 'id' }]);
});
