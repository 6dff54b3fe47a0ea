import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { importTraffic, sessionMarker, type ImportedTraffic } from '../import.js';
import { entry, importEntries, SITE } from '../testing/hars.js';

const OLD = 'a1b2c3d4e5f6a7b8old';
const NEW = 'f9e8d7c6b5a4f3e2new';
const cookiesOf = ({ session }: ImportedTraffic) => session?.cookies.map(({ name, value }) => `${name}=${value}`);
const textOf = ({ traffic }: ImportedTraffic) => JSON.stringify(traffic);

describe('cookies', () => {
  it('move to the session, and only a secret one goes from the answers', () => {
    const imported = importEntries(
      entry('/', { sent: { Cookie: `sid=${OLD}; city=Springfield` }, text: `<p>Springfield ${OLD}.` }),
    );
    expect(cookiesOf(imported)).toEqual([`sid=${OLD}`, 'city=Springfield']);
    expect(imported.session?.cookies[0]).toMatchObject({ domain: 'shop.example.com', path: '/', expires: -1 });
    expect(imported.traffic.map(({ requestHeaders, body }) => [requestHeaders, body])).toEqual([
      [{}, '<p>Springfield .'],
    ]);
  });

  it('take their latest value, from any answer', () => {
    const imported = importEntries(
      entry('/', {
        request: {
          cookies: [
            { name: 'sid', value: OLD },
            { name: 'flash', value: '1' },
          ],
        },
      }),
      entry('/a.png', { type: 'image', response: { cookies: [{ name: 'sid', value: NEW, domain: '.example.com' }] } }),
      entry('/under-way', { sent: { cookie: `sid=${OLD}` } }),
      entry('/', { received: { 'Set-Cookie': 'flash=; Expires=Thu, 01 Jan 1970 00:00:00 GMT, a=1; Path=/\nb=2' } }),
    );
    expect(cookiesOf(imported)).toEqual([`sid=${NEW}`, 'a=1', 'b=2']);
    expect(imported.session?.cookies[0]?.domain).toBe('.example.com');
    expect(textOf(imported)).not.toMatch(/cookie/i);
  });

  it('leave a marker where a request repeats one', () => {
    const imported = importEntries(entry(`/rows;jsessionid=${OLD}?p=1`, { sent: { cookie: `JSESSIONID=${OLD}` } }));
    expect(imported.traffic[0]?.url).toBe(`${SITE}/rows;jsessionid=${sessionMarker('jsessionid')}?p=1`);
    expect(imported.session?.values).toEqual({ jsessionid: OLD });
  });
});

describe('headers', () => {
  it('move to the session with their latest value', () => {
    const imported = importEntries(
      entry('/', {
        sent: { Authorization: `Bearer ${OLD}`, 'X-Api-Key': 'k1', 'X-Auth-Token': 'first', 'X-Shop': '4' },
      }),
      entry('/', { sent: { Authorization: `Bearer ${NEW}` }, received: { 'X-Auth-Token': 'second' } }),
      entry('/', { sent: { Authorization: 'Bearer null' } }),
    );
    expect(imported.session?.headers).toEqual({
      authorization: `Bearer ${NEW}`,
      'x-api-key': 'k1',
      'x-auth-token': 'second',
    });
    expect(imported.traffic.map(({ requestHeaders }) => requestHeaders)).toEqual([{ 'x-shop': '4' }, {}, {}]);
    expect(textOf(imported)).not.toContain('second');
  });

  it.each([`curl https://ann:p%40ssw0rd-1@shop.example.com/`, `curl -u ann:p@ssw0rd-1 ${SITE}`])(
    'take the password of %s',
    (curl) => {
      const { traffic, session } = importTraffic({ curl }, SITE);
      expect(session?.headers).toEqual({ authorization: `Basic ${btoa('ann:p@ssw0rd-1')}` });
      expect(traffic.map(({ url, requestHeaders }) => [url, requestHeaders])).toEqual([[`${SITE}/`, {}]]);
    },
  );
});

describe("a cookie's domain and path", () => {
  const API = 'https://api.example.com';
  const scopesOf = (...entries: unknown[]) =>
    importEntries(...entries).session?.cookies.map(
      ({ name, value, domain, path }) => `${name}=${value} ${domain}${path}`,
    );
  const sending = (address: string, cookie: string) => entry(address, { sent: { cookie } });

  it('are those that the file gives, unless a browser would not have sent it', () => {
    const cookies = [
      { name: 'sid', value: '1', domain: 'shop.example.com', path: '/admin' },
      { name: 'sid', value: '2', domain: '.example.com', path: '/' },
      { name: 'wide', value: '3', domain: '.com', path: '/', secure: 'no' },
    ];
    const described = entry('/admin/rows', { request: { cookies } });
    expect(scopesOf(described)?.sort()).toEqual([
      'sid=1 shop.example.com/admin',
      'sid=2 .example.com/',
      'wide=3 shop.example.com/',
    ]);
    expect(textOf(importEntries(described))).not.toMatch(/cookie/i);
  });

  it('are otherwise told by where each value went', () => {
    expect(scopesOf(sending('/', 'sid=1; own=a'), sending(`${API}/rows`, 'sid=1; own=b'))).toEqual([
      'sid=1 .example.com/',
      'own=a shop.example.com/',
      'own=b api.example.com/',
    ]);
    expect(scopesOf(sending('/admin/rows', 'sid=1; sid=2'))).toEqual([
      'sid=2 shop.example.com/',
      'sid=1 shop.example.com/admin',
    ]);
  });

  it('are those of the answer that renews it', () => {
    const renewal = entry(`${API}/rows`, {
      received: { 'set-cookie': 'sid=2; Domain=example.com; Path=/\nown=b; Path=/v1' },
    });
    expect(scopesOf(sending('/', 'sid=1'), renewal)).toEqual(['sid=2 .example.com/', 'own=b api.example.com/v1']);
  });

  it('are those of the twin on which the file has the site', () => {
    const moved = entry('http://shop.example.com/', {
      status: 301,
      received: { location: 'https://www.shop.example.com/' },
    });
    const har = { log: { entries: [moved, sending('https://www.shop.example.com/', 'sid=1')] } };
    const { site, session } = importTraffic({ har }, 'http://shop.example.com');
    expect([site, session?.cookies[0]?.domain]).toEqual(['https://www.shop.example.com', 'www.shop.example.com']);
  });
});

describe('other hosts', () => {
  it("keep their credentials for themselves if they are the site's, and else lose them", () => {
    const sent = { cookie: `sid=${OLD}`, authorization: `Bearer ${NEW}` };
    const { traffic, session } = importEntries(
      entry('https://api.example.com/?api_key=k1', { sent, text: `["${OLD}"]` }),
      entry('https://example.org/', { sent: { cookie: 'other=1', authorization: 'Bearer other' } }),
      entry('https://mail.example.com/', { type: 'document', text: '<p>', sent: { cookie: 'mail=1' } }),
    );
    expect(session).toMatchObject({ cookies: [{ name: 'sid', domain: 'api.example.com' }] });
    expect([session?.headers, session?.values]).toEqual([{}, { api_key: 'k1', authorization: NEW }]);
    expect(traffic.map(({ url, requestHeaders, body }) => [url, requestHeaders, body])).toEqual([
      [
        `https://api.example.com/?api_key=${sessionMarker('api_key')}`,
        { authorization: `Bearer ${sessionMarker('authorization')}` },
        '[""]',
      ],
    ]);
  });

  it("get a marker for the site's own", () => {
    const sent = { authorization: `Bearer ${NEW}` };
    const { traffic, session } = importEntries(entry('/', { sent }), entry('https://api.example.com/', { sent }));
    expect(traffic[1]?.requestHeaders).toEqual({ authorization: `Bearer ${sessionMarker('authorization')}` });
    expect(session?.values).toEqual({ authorization: NEW });
  });
});

describe('fields', () => {
  it.each([
    ['q=k1&api_key=%s&p=1', 'api_key', 'k1'],
    ['{"id":12345678901234567890, "auth": {"accessToken": "%s"}}', 'accesstoken', 'k1'],
    ['--b\r\nContent-Disposition: form-data; name="token"\r\n\r\n%s\r\n--b--', 'token', OLD],
    ['variables=%7B%22jwt%22%3A%22%s%22%7D', 'jwt', OLD],
  ])('leave a marker in %j', (body, name, value) => {
    const { traffic, session } = importEntries(entry('/', { post: body.replace('%s', value) }));
    expect(traffic[0]?.requestBody).toBe(body.replace('%s', sessionMarker(name)));
    expect(session?.values).toEqual({ [name]: value });
  });

  it('stay when they belong to a page or a list', () => {
    const url = `${SITE}/?key=name&session_id=42&pageToken=${NEW}&token=${OLD}&has_password=true`;
    const sent = { 'x-csrf-token': `${NEW}1`, 'x-xsrf-token': `${NEW}2` };
    const post = `authenticity_token=${NEW}3&_token=${NEW}4`;
    const { traffic, session } = importEntries(
      entry('/', { text: `<input name=token value=${OLD}>` }),
      entry(url, { sent: { ...sent, cookie: `XSRF-TOKEN=${NEW}2` }, post }),
    );
    expect(traffic).toMatchObject([
      { body: expect.stringContaining(OLD) },
      { url, requestHeaders: sent, requestBody: post },
    ]);
    expect(session).toMatchObject({ values: {}, headers: {} });
  });

  it('go in every spelling', () => {
    const secret = fc
      .string({ unit: fc.constantFrom(...'aZ9+/= &"%~é'), maxLength: 10 })
      .map((tail) => `hush${tail}hush`);
    fc.assert(
      fc.property(secret, (value) => {
        const address = `/rows?access_token=${encodeURIComponent(value)}`;
        const json = JSON.stringify({ echo: value });
        const imported = importEntries(
          entry(address, { status: 302, received: { location: `/next?back=${encodeURIComponent(address)}` } }),
          entry('/next', { sent: { referer: SITE + address }, post: json, text: json.replaceAll('/', '\\/') }),
          entry('/form', { post: new URLSearchParams({ echo: value }).toString() }),
        );
        expect(textOf(imported)).not.toContain('hush');
        expect(imported.session?.values).toEqual({ access_token: value });
        expect(imported.traffic[1]).toMatchObject({
          requestBody: `{"echo":"${sessionMarker('access_token')}"}`,
          body: '{"echo":""}',
        });
      }),
      { seed: 7 },
    );
  });
});

describe('a sign-in', () => {
  it.each([
    'user%5Bname%5D=ann&user%5Bpassword%5D=hush-hush',
    'log=ann&pwd=hush-hush',
    'ctl00%24txtPassword=hush-hush',
    '{"variables":{"input":{"password":"hush-hush"}}}',
    '{"query":"mutation { signIn(password: \\"hush-hush\\") }"}',
    '--b\r\nContent-Disposition: form-data; name="pass"\r\n\r\nhush-hush\r\n--b--',
    '<login><password>hush-hush</password></login>',
  ])('is dropped, and its cookie kept: %j', (post) => {
    const imported = importEntries(
      entry('/login', { post, status: 302, received: { location: '/home', 'set-cookie': `sid=${NEW}` } }),
      entry('/home', { text: '<p>hush-hush' }),
    );
    expect(imported.traffic.map(({ url, redirectedFrom }) => [url, redirectedFrom])).toEqual([
      [`${SITE}/home`, undefined],
    ]);
    expect(cookiesOf(imported)).toEqual([`sid=${NEW}`]);
    expect(JSON.stringify(imported)).not.toContain('hush');
  });

  it('makes a credential of the token that it hands out', () => {
    const { traffic, session } = importEntries(
      entry('/login', { post: 'password=x', text: `{"token":"${NEW}"}` }),
      entry(`/u/${NEW}/rows`),
    );
    expect(traffic[0]?.url).toBe(`${SITE}/u/${sessionMarker('token')}/rows`);
    expect(session?.values).toEqual({ token: NEW });
  });

  it('is not enough', () => {
    expect(() => importTraffic({ curl: `curl ${SITE} -d password=x` }, SITE)).toThrow('only a sign-in');
  });
});
