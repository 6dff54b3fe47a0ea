import zlib from 'node:zlib';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { accessTo, expectFailure, redirect, Reply, startEngine, startSite } from '../../runtime/testing/site.js';

async function fetchReply(reply: Reply, engine = startEngine()) {
  const site = await startSite({ '/': () => reply });
  return engine.fetch({ url: site.origin }, site.access);
}

describe('bodies', () => {
  test.each([
    ['gzip', zlib.gzipSync],
    ['br', zlib.brotliCompressSync],
    ['deflate', zlib.deflateSync],
    ['deflate', zlib.deflateRawSync],
  ])('%s is decompressed, and counts by its full size', async (coding, compress) => {
    const engine = startEngine({ limits: { responseBytes: 1000 } });
    const reply = (size: number) => new Reply(200, compress('a'.repeat(size)), { 'content-encoding': coding });
    expect((await fetchReply(reply(1000), engine)).text).toHaveLength(1000);
    await expectFailure(fetchReply(reply(1001), engine), 'limit_exceeded', 'limit of 1000 bytes');
  });

  test('an endless body ends at the limit', async () => {
    const site = await startSite({ '/': (_, response) => void response.write('a'.repeat(2000)) });
    const engine = startEngine({ limits: { responseBytes: 1000 } });
    await expectFailure(engine.fetch({ url: site.origin }, site.access), 'limit_exceeded');
  });

  test('a cut body is an outage, never a page', async () => {
    const cut = zlib.gzipSync('<li>row'.repeat(100)).subarray(0, 20);
    await expectFailure(fetchReply(new Reply(200, cut, { 'content-encoding': 'gzip' })), 'site_unavailable', 'damaged');
    const site = await startSite({
      '/': (_, response) => void response.writeHead(200, { 'content-length': 99 }).write('a', () => response.destroy()),
    });
    await expectFailure(startEngine().fetch({ url: site.origin }, site.access), 'site_unavailable', 'closed');
  });

  test.each([
    ['a header', 'café €', 'windows-1252', 'text/html; charset=ISO-8859-1', false],
    ['a meta tag', '<meta charset="shift_jis">日本語', 'shift_jis', 'text/html', false],
    ['a UTF-16 mark over a header', 'żółw', 'utf-16le', 'text/html; charset=iso-8859-1', true],
    ["XML's declaration", '<?xml version="1.0" encoding="koi8-r"?><a>я</a>', 'koi8-r', 'text/xml', false],
    ['XML that is sent as text', '<?xml version="1.0" encoding="koi8-r"?><a>я</a>', 'koi8-r', 'text/plain', false],
    [
      'no tag quoted in XML',
      '<?xml version="1.0"?><a><![CDATA[<b><meta charset=koi8-r>é]]></a>',
      'utf-8',
      'text/xml',
      false,
    ],
    ['a UTF-8 mark', '["é"]', 'utf-8', 'application/json', true],
    ['nothing, as UTF-8', 'żółw', 'utf-8', 'text/html', false],
    ['nothing, as Latin', 'café', 'windows-1252', 'text/html', false],
    ['no tag quoted in JSON', '["<meta charset=koi8-r>é"]', 'utf-8', 'text/html', false],
  ])('the encoding comes from %s', async (_, text, encoding, type, addBOM) => {
    const page = await fetchReply(new Reply(200, iconv.encode(text, encoding, { addBOM }), { 'content-type': type }));
    expect(page.text).toBe(text);
  });
});

describe('redirects', () => {
  test.each([
    [302, 'GET', ''],
    [303, 'GET', ''],
    [307, 'POST', 'a=1'],
  ])('after %i a POST is a %s', async (status, method, body) => {
    const site = await startSite({ '/': () => redirect('/end', status), '/end': () => 'end' });
    const page = await startEngine().fetch({ url: site.origin, method: 'POST', body: 'a=1' }, site.access);
    expect(page).toMatchObject({ url: `${site.origin}/end`, requestedUrl: `${site.origin}/` });
    expect(site.visits[1]).toMatchObject({ method, body });
  });

  test('they stay within the origins, and carry no credentials to another one', async () => {
    const other = await startSite({ '/': () => 'other' });
    const site = await startSite({ '/': () => redirect(`${other.origin}/?token=secret`) });
    const request = { url: site.origin, headers: { 'X-Api-Key': 'key' } };
    const engine = startEngine();
    const error = await expectFailure(engine.fetch(request, site.access), 'recipe_failed', 'outside');
    expect(error.message).not.toContain('secret');
    expect(other.visits).toEqual([]);

    const session = { cookies: [], values: {}, headers: { Authorization: 'Bearer t' } };
    await engine.fetch(request, { ...accessTo(site.origin, other.origin), session });
    expect(site.visits[1]?.headers).toMatchObject({ authorization: 'Bearer t', 'x-api-key': 'key' });
    expect(JSON.stringify(other.visits[0]?.headers)).not.toMatch(/authorization|x-api-key/);
  });

  test('ten are followed and eleven are not', async () => {
    const site = await startSite({ '/': ({ query }) => (query.n === '0' ? 'end' : redirect(`/?n=${+query.n! - 1}`)) });
    const engine = startEngine();
    expect((await engine.fetch({ url: `${site.origin}/?n=10` }, site.access)).text).toBe('end');
    await expectFailure(engine.fetch({ url: `${site.origin}/?n=11` }, site.access), 'limit_exceeded', 'redirects');
  });
});

test('cookies come from the session and from each hop, and end with the run', async () => {
  const site = await startSite({
    '/': () => new Reply(302, '', { location: '/end', 'set-cookie': ['b=2', 'c=3; Path=/elsewhere'] }),
    '/end': () => 'end',
  });
  const cookie = { name: 'a', value: '1', domain: '127.0.0.1', path: '/', expires: -1, httpOnly: true, secure: false };
  const cookies = [cookie, { ...cookie, name: 'old', expires: 5 }].map((c) => ({ ...c, sameSite: 'Lax' as const }));
  const engine = startEngine();
  await engine.fetch({ url: site.origin }, { ...site.access, session: { cookies, values: {}, headers: {} } });
  await engine.fetch({ url: `${site.origin}/end` }, site.access);
  expect(site.visits.map(({ headers }) => headers.cookie)).toEqual(['a=1', 'a=1; b=2', undefined]);
});

test.each(['127.0.0.1', 'localhost'])('%s needs permission, even with a connection kept alive', async (host) => {
  const site = await startSite({ '/': () => 'home' });
  const url = site.origin.replace('127.0.0.1', host);
  const engine = startEngine();
  for (let count = 0; count < 5; count++) await engine.fetch({ url }, accessTo(url));
  expect(new Set(site.visits.map(({ port }) => port)).size).toBeLessThanOrEqual(2);
  await expectFailure(engine.fetch({ url }, { ...accessTo(url), network: { privateOrigins: [] } }), 'forbidden');
  expect(site.visits).toHaveLength(5);
});

test('a refused connection is named', async () => {
  const site = await startSite({});
  site.close();
  await expectFailure(startEngine().fetch({ url: site.origin }, site.access), 'site_unavailable', 'connection refused');
});

test('cancelling closes the request', async () => {
  const controller = new AbortController();
  let isClosed = false;
  const site = await startSite({
    '/': (_, response) => {
      response.on('close', () => (isClosed = true));
      controller.abort();
    },
  });
  const access = { ...site.access, signal: controller.signal };
  await expectFailure(startEngine().fetch({ url: site.origin }, access), 'cancelled');
  await expect.poll(() => isClosed, { timeout: 30_000 }).toBe(true);
});
