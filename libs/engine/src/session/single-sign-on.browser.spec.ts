import { afterAll, expect, it } from 'vitest';
import { Engine } from '../runtime/engine.js';
import { accessTo, expectFailure, redirect, replay, script, startSite, toolAt } from '../runtime/testing/site.js';
import { importSession } from './imported.js';
import { NeedsPerson } from './needs-person.js';
import { signIn } from './sign-in.js';
import { SignInRoute } from './sign-in-route.js';
import { ACCOUNT, startApp, startProvider } from './testing/single-sign-on.js';

const engine = new Engine({ opensAhead: false });
afterAll(() => engine.close());

const reaching = (...sites: { origin: string }[]) => accessTo(sites[0]!.origin, ...sites.map(({ origin }) => origin));
const OWN_FORM =
  '<form method="post"><input name="user"><input type="password" name="word"><button>Sign in</button></form>';

it("goes through a provider's screens, and again without a password while the provider knows the user", async () => {
  const provider = await startProvider();
  const app = await startApp([provider]);
  const access = reaching(app, provider);
  const first = await signIn(engine, { url: app.origin, ...ACCOUNT }, access);
  expect(first.provider?.origins).toEqual([provider.origin]);
  expect(app.sessions).toContain(first.cookies.find(({ name }) => name === 'sid')?.value);

  const providerSession = {
    ...first.provider!,
    cookies: first.provider!.cookies.filter(({ name }) => name === 'known'),
  };
  const again = () => signIn(engine, { url: app.origin, provider: provider.origin }, { ...access, providerSession });
  await again();
  expect([app.sessions.size, provider.passwordsSeen()]).toEqual([2, 1]);
  provider.sessions.clear();
  expect(await expectFailure(again(), 'signed_out', /asks to sign in again/)).toBeInstanceOf(NeedsPerson);
});

it("passes the site's own form and another provider's for the provider that is named", async () => {
  const [other, provider] = [await startProvider(), await startProvider()];
  const app = await startApp([other, provider], OWN_FORM);
  const login = { url: `${app.origin}/login`, provider: provider.origin, ...ACCOUNT };
  await signIn(engine, login, reaching(app, other, provider));
  expect(app.sessions.size).toBe(1);
  expect([...app.visits, ...other.visits].filter(({ method }) => method === 'POST')).toEqual([]);
});

it('does not guess between two providers', async () => {
  const providers = [await startProvider(), await startProvider()];
  const app = await startApp(providers);
  const attempt = signIn(engine, { url: `${app.origin}/login`, ...ACCOUNT }, reaching(app, ...providers));
  await expectFailure(attempt, 'signed_out', `${providers[0]!.origin} or ${providers[1]!.origin}`);
  expect(providers.flatMap(({ visits }) => visits).filter(({ method }) => method === 'POST')).toEqual([]);
});

it('keeps a redirect from handing the password on to the site', async () => {
  const provider = await startProvider({ resendsPassword: true });
  const app = await startApp([provider]);
  await expectFailure(
    signIn(engine, { url: app.origin, ...ACCOUNT }, reaching(app, provider)),
    'signed_out',
    /given only to/,
  );
  expect(app.visits.map(({ path }) => path)).toEqual(['/']);
});

it("gives an authenticator's code to no other origin than the provider, where the site leads elsewhere", async () => {
  const provider = await startProvider();
  const other = await startSite({
    '*': () =>
      '<form method="post">Code from your app <input name="otp" autocomplete="one-time-code"><button>Verify</button></form>',
  });
  const app = await startSite({ '/': () => redirect(other.origin) });
  const { cookies } = importSession({ headers: { cookie: 'known=1' } }, provider.origin);
  const login = { url: app.origin, provider: provider.origin, ...ACCOUNT, totpSecret: 'JBSWY3DPEHPK3PXP' };
  const providerSession = { origins: [provider.origin], cookies };
  await expectFailure(signIn(engine, login, { ...reaching(app, provider, other), providerSession }), 'signed_out');
  expect(new Set(other.visits.map(({ method }) => method))).toEqual(new Set(['GET']));
});

it('says how to allow a provider on a private address', async () => {
  const provider = await startProvider();
  const app = await startApp([provider]);
  await expectFailure(
    signIn(engine, { url: app.origin, ...ACCOUNT }, app.access),
    'forbidden',
    `name ${provider.origin}`,
  );
  expect(provider.visits).toEqual([]);
});

it.each([
  [undefined, 'https://id.example', true],
  [undefined, 'http://id.example', false],
  ['https://id.example', 'https://id.example', true],
  ['https://id.example', 'https://shop.example', false],
  ['https://shop.example', 'https://id.example', false],
])('with the provider %s, gives the password to %s: %s', (provider, origin, takes) => {
  expect(new SignInRoute('https://shop.example', provider).takesPassword(origin)).toBe(takes);
});

it('takes a way out of the site for a lapse, unless only one input leads there', async () => {
  const away = 'https://id.example/enter';
  const site = await startSite({
    '/scripted': () => `<script>location.replace('${away}?client_id=shop')</script>`,
    '/items': ({ query }) => (query.q === 'open' ? [{ id: 1 }] : redirect(away)),
  });
  const access = { ...site.access, session: importSession({ headers: { cookie: 'sid=1' } }, site.origin) };
  const recipe = replay(
    { op: 'http', url: '{{site}}/items?q={{input.q}}' },
    { op: 'map', path: '$[*]', fields: { id: '$.id' } },
  );
  const call = (example: string) =>
    engine.load(toolAt(site, recipe, { examples: [{ q: example }] })).call({ q: 'a' }, access);
  await expectFailure(call('shut'), 'signed_out');
  await expectFailure(call('open'), 'recipe_failed');
  await expectFailure(
    engine.run(script({ op: 'goto', url: '{{site}}/scripted' }), { ...access, input: {} }),
    'signed_out',
  );
});

it('lets a page that keeps its token in memory fetch one from the provider', async () => {
  let isKnown = true;
  const provider = await startSite({ '*': () => (isKnown ? redirect(`${site.origin}/?token=1`) : OWN_FORM) });
  const site = await startSite({
    '/': ({ query }) => (query.token ? 'In' : `<script>location = '${provider.origin}'</script>`),
  });
  const session = {
    cookies: [],
    values: {},
    headers: {},
    provider: { origins: [provider.origin], cookies: [], isNeededByPages: true },
  };
  const access = { ...reaching(site, provider), origins: [site.origin], session, input: {} };
  const visit = () => engine.run(script({ op: 'goto', url: '{{site}}/' }), access);
  await visit();
  expect(site.visits.at(-1)?.query).toEqual({ token: '1' });
  isKnown = false;
  await expectFailure(visit(), 'signed_out');
});
