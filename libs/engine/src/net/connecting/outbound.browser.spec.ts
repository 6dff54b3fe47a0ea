import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { getDefaultAutoSelectFamilyAttemptTimeout, setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import tls from 'node:tls';
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { Engine } from '../../runtime/engine.js';
import { accessTo, expectFailure, script, startEngine, startSite } from '../../runtime/testing/site.js';
import { NoProxy } from './no-proxy.js';
import { Outbound } from './outbound.js';
import { outboundSettingsOf } from './outbound-settings.js';
import { makeAuthority, startProxy, startTlsSite } from '../testing/private-network.js';
import type { Access } from '../types.js';

// No name server is asked, and the test's proxy leads even the public address to loopback.
const ADDRESSES = vi.hoisted(() => ({ 'public.test': '93.184.216.34', 'inner.test': '127.0.0.1' }));
vi.mock('node:dns', () => ({
  lookup: (host: keyof typeof ADDRESSES, _: object, done: (error: Error | null, found?: object) => void) =>
    host in ADDRESSES
      ? done(null, [{ address: ADDRESSES[host], family: 4 }])
      : done(Object.assign(new Error('unknown'), { code: 'ENOTFOUND' })),
}));

const authority = makeAuthority();
const stranger = makeAuthority();
const NAMES = 'IP:127.0.0.1,DNS:wiki.test,DNS:public.test';
const identity = authority.issue(NAMES);
afterAll(() => [authority, stranger].forEach((each) => each.remove()));
beforeEach(() => void vi.stubEnv('NODE_EXTRA_CA_CERTS', ''));

const page: RequestListener = ({ url }, response) => {
  const html = `<p>plain</p><script>fetch('/data').then((r) => r.text()).then((t) => (document.querySelector('p').textContent = t))</script>`;
  response.writeHead(200, { 'content-type': 'text/html' }).end(url === '/data' ? 'rendered' : html);
};
const engineWith = (variables: Record<string, string>) => startEngine({ outbound: outboundSettingsOf(variables) });
const unnamed = (origin: string): Access => ({ ...accessTo(origin), network: { privateOrigins: [] } });
const fetchWith = (engine: Engine, access: Access) => engine.fetch({ url: access.site }, access);
const READ = script({ op: 'goto', url: '{{site}}/' }, { op: 'read' }, { op: 'select', fields: { text: 'p' } });
const browse = async (engine: Engine, access: Access) => (await engine.run(READ, { ...access, input: {} })).rows;

describe('a private authority', () => {
  test('is not trusted unless it is named', async () => {
    const access = accessTo(`https://127.0.0.1:${await startTlsSite(identity, page)}`);
    const engine = startEngine();
    await expectFailure(fetchWith(engine, access), 'site_unavailable', /not trusted.*TOOLDROP_CA_FILE/);
    await expectFailure(browse(engine, access), 'site_unavailable', /not trusted.*TOOLDROP_CA_FILE/);
  });

  test('vouches for its own sites alone, for plain requests and the browser', async () => {
    const engine = engineWith({ TOOLDROP_CA_FILE: authority.file });
    const access = accessTo(`https://127.0.0.1:${await startTlsSite(identity, page)}`);
    expect((await fetchWith(engine, access)).text).toContain('plain');
    expect(await browse(engine, access)).toEqual([{ text: 'rendered' }]);
    expect(await browse(engine, (await startSite({ '/': () => '<p>no TLS</p>' })).access)).toEqual([
      { text: 'no TLS' },
    ]);

    const reached = vi.fn(page);
    const impostors = { 'not trusted': stranger.issue(NAMES), 'does not match': authority.issue('DNS:other.test') };
    for (const [reason, impostor] of Object.entries(impostors)) {
      const other = accessTo(`https://127.0.0.1:${await startTlsSite(impostor, reached)}`);
      await expectFailure(fetchWith(engine, other), 'site_unavailable', reason);
      await expectFailure(browse(engine, other), 'site_unavailable', reason);
    }
    expect(reached).not.toHaveBeenCalled();
  });

  test('in NODE_EXTRA_CA_CERTS holds for the browser too', async () => {
    // Node reads the file as it starts, which is long past.
    const { createSecureContext } = tls;
    const ca = readFileSync(authority.file);
    const asAtStart = vi
      .spyOn(tls, 'createSecureContext')
      .mockImplementation((own) => createSecureContext({ ...own, ca }));
    onTestFinished(() => asAtStart.mockRestore());
    vi.stubEnv('NODE_EXTRA_CA_CERTS', authority.file);
    const engine = engineWith({});
    const at = async (site: typeof identity) => accessTo(`https://127.0.0.1:${await startTlsSite(site, page)}`);
    expect(await browse(engine, await at(identity))).toEqual([{ text: 'rendered' }]);
    await expectFailure(browse(engine, await at(stranger.issue(NAMES))), 'site_unavailable', 'not trusted');
  });

  test('names an intermediate certificate that is missing, and can supply it', async () => {
    const { intermediateFile, ...leaf } = authority.issueIndirectly(NAMES);
    const access = accessTo(`https://127.0.0.1:${await startTlsSite(leaf, page)}`);
    const lacking = engineWith({ TOOLDROP_CA_FILE: authority.file });
    await expectFailure(fetchWith(lacking, access), 'site_unavailable', 'intermediate certificate');
    await expectFailure(browse(lacking, access), 'site_unavailable', 'intermediate certificate');
    expect((await fetchWith(engineWith({ TOOLDROP_CA_FILE: intermediateFile }), access)).status).toBe(200);
  });
});

test.each([
  [250, 2000],
  [5000, 5000],
])("each of a host's addresses gets time to answer: Node's %i ms become %i", (before, after) => {
  setDefaultAutoSelectFamilyAttemptTimeout(before);
  new Outbound();
  expect(getDefaultAutoSelectFamilyAttemptTimeout()).toBe(after);
});

describe('a proxy', () => {
  test('carries plain requests and the browser, and is never asked for a private address', async () => {
    const proxy = await startProxy({ credentials: 'ada:p@ss', identity });
    const engine = engineWith({ TOOLDROP_PROXY: `https://ada:p%40ss@${proxy.host}`, TOOLDROP_CA_FILE: authority.file });
    const port = await startTlsSite(identity, page);
    const named = accessTo(`https://wiki.test:${port}`);
    expect((await fetchWith(engine, named)).status).toBe(200);
    expect(proxy.targets.splice(0)).toEqual([`wiki.test:${port}`]);
    expect((await fetchWith(engine, unnamed(`https://public.test:${port}`))).status).toBe(200);
    expect(proxy.targets.splice(0)).toEqual([`93.184.216.34:${port}`]);

    await expectFailure(fetchWith(engine, unnamed(`https://inner.test:${port}`)), 'forbidden');
    await expectFailure(browse(engine, unnamed(`https://inner.test:${port}`)), 'forbidden');
    await expectFailure(fetchWith(engine, unnamed(`https://wiki.test:${port}`)), 'site_unavailable', 'name not found');
    expect((await fetchWith(engine, accessTo(`https://127.0.0.1:${port}`))).status).toBe(200);
    expect(proxy.targets).toEqual([]);

    expect(await browse(engine, named)).toEqual([{ text: 'rendered' }]);
    expect(new Set(proxy.targets)).toEqual(new Set([`wiki.test:${port}`]));
  });

  test('can be left to resolve names, but for those that are known to be private', async () => {
    const [proxy, site] = await Promise.all([startProxy(), startSite({ '/': () => 'hello' })]);
    const { port } = new URL(site.origin);
    const settings = { TOOLDROP_PROXY_RESOLVES: 'true', TOOLDROP_NO_PROXY: '<-loopback>' };
    const engine = engineWith({ TOOLDROP_PROXY: `http://${proxy.host}`, ...settings });
    for (const host of ['inner.test', '127.0.0.1']) {
      await expectFailure(fetchWith(engine, unnamed(`http://${host}:${port}`)), 'forbidden');
    }
    expect((await fetchWith(engine, unnamed(`http://wiki.test:${port}`))).text).toBe('hello');
    expect((await fetchWith(engine, site.access)).text).toBe('hello');
    expect(proxy.targets).toEqual([`wiki.test:${port}`, `127.0.0.1:${port}`]);
  });

  test('that refuses is named, without its credentials', async () => {
    const proxy = await startProxy({ credentials: 'ada:right' });
    const engine = engineWith({ TOOLDROP_PROXY: `http://ada:hunter2@${proxy.host}` });
    const error = await expectFailure(
      fetchWith(engine, accessTo('http://wiki.test')),
      'site_unavailable',
      /proxy.*407/,
    );
    expect(error.message).not.toContain('hunter2');
  });
});

test.each([
  ['TOOLDROP_PROXY', 'socks5://ada:hunter2@proxy.test'],
  ['TOOLDROP_PROXY', 'http://ada:hunter2%@proxy.test'],
  ['TOOLDROP_PROXY', 'http://ada:1/hunter2@proxy.test'],
  ['TOOLDROP_PROXY_RESOLVES', 'perhaps'],
  ['TOOLDROP_NO_PROXY', 'http://wiki.test'],
  ['TOOLDROP_NO_PROXY', '10.0.0.0/33'],
  ['TOOLDROP_CA_FILE', import.meta.filename],
  ['TOOLDROP_CA_FILE', `${import.meta.filename}.absent`],
])('a bad %s is refused by name, without a password (%#)', (name, value) => {
  expect(() => outboundSettingsOf({ [name]: value })).toThrow(new RegExp(`^${name} (?!.*hunter2)`));
});

test("the machine's own proxy variables are not read", () => {
  expect(outboundSettingsOf({ HTTP_PROXY: 'http://proxy.test', https_proxy: 'http://proxy.test' })).toEqual({});
});

test('the list of direct hosts takes domains, ports and ranges', () => {
  const list = new NoProxy('.corp.test, Wiki.test:8080 10.0.0.0/8,fd00::/8,192.0.2.1:81');
  const direct = ['corp.test', 'a.corp.test', 'wiki.test', '10.2.3.4', '[fd00::1]', 'localhost', '127.0.0.2', '[::1]'];
  expect(direct.filter((host) => !list.has(host, 8080))).toEqual([]);
  const proxied = ['notcorp.test', 'corp.test.example', 'wiki.test', '11.0.0.1', '192.0.2.1'];
  expect(proxied.filter((host) => list.has(host, 80))).toEqual([]);
  expect([list.has('192.0.2.1', 81), new NoProxy('*').has('any.test', 80)]).toEqual([true, true]);
});
