import { describe, expect, it } from 'vitest';
import { LIMITS } from './entry.js';
import { importTraffic } from './import.js';
import { entry, harOf, importEntries, SITE } from './testing/hars.js';

const one = (...given: Parameters<typeof entry>) => importEntries(entry(...given)).traffic[0]!;

describe('reading a HAR', () => {
  it('gives the same exchange for an object and for text with a byte order mark', () => {
    const sent = { ':authority': 'shop.example.com', Accept: '*/*', 'If-None-Match': '"1"', 'Content-Length': '3' };
    const har = harOf(
      entry('/api#top', { sent, post: 'a=1', received: { ':status': '200', Link: '</2>' }, text: '[1]' }),
    );
    const exchange = {
      kind: 'data',
      method: 'POST',
      url: `${SITE}/api`,
      requestHeaders: { accept: '*/*' },
      requestBody: 'a=1',
      sentAt: Date.UTC(2030, 0, 1),
      status: 200,
      responseHeaders: { link: '</2>', 'content-type': 'application/json' },
      body: '[1]',
    };
    expect(importTraffic({ har }, SITE)).toEqual({ site: SITE, traffic: [exchange] });
    expect(importTraffic({ har: `\ufeff${JSON.stringify(har)}\r\n` }, `${SITE}/start`)).toEqual({
      site: SITE,
      traffic: [exchange],
    });
  });

  it.each([
    ['application/json', Buffer.from('\ufeff"Zoë"'), '"Zoë"'],
    ['text/html; charset=ISO-8859-1', Buffer.from('Zoë', 'latin1'), 'Zoë'],
    ['text/html', Buffer.from('<meta charset=koi8-r>\xd1', 'latin1'), '<meta charset=koi8-r>я'],
    ['application/pdf', Buffer.from('%PDF'), ''],
  ])('decodes base64 of %s', (mimeType, bytes, body) => {
    const content = { mimeType, encoding: 'base64', text: bytes.toString('base64') };
    expect(one('/', { response: { content } }).body).toBe(body);
  });

  it.each([
    ['a failed request', { status: 0 }, 0],
    ['a blocked request', { status: -1 }, 0],
    ['a body that was not saved', { response: { content: { size: 90 } } }, 0],
    ['a body that was cut', { response: { content: { size: 2e6, text: 'x'.repeat(2 ** 20) } } }, 0],
    ['a cached body', { status: 304 }, 200],
    ['no content', { status: 204, text: '' }, 204],
    ['an error', { status: 403, text: '' }, 403],
  ])('tells whether %s is an answer', (_, visit, status) => {
    expect(one('/', visit).status).toBe(status);
  });

  it('builds a body from params, encoded or not', async () => {
    const post = (value: string, mimeType?: string) =>
      one('/', { method: 'POST', request: { postData: { mimeType, params: [{ name: 'q', value }] } } });
    expect(post('a & 100%').requestBody).toBe('q=a+%26+100%25');
    expect(post('a+%26+b').requestBody).toBe('q=a+%26+b');
    const { requestBody, requestHeaders: headers } = post('a & b', 'multipart/form-data');
    expect([...(await new Response(requestBody, { headers }).formData())]).toEqual([['q', 'a & b']]);
  });

  it('sorts by time and links redirects', () => {
    const { traffic } = importEntries(
      entry('/list', { second: 3 }),
      entry('/old', { second: 1, status: 301, response: { redirectURL: '/newer#x' } }),
      entry('/list', { second: 4 }),
      entry('/newer', { second: 2, status: 302, received: { Location: 'list' } }),
    );
    expect(traffic.map(({ url, redirectedFrom, body }) => [url, redirectedFrom, body])).toEqual([
      [`${SITE}/old`, undefined, ''],
      [`${SITE}/newer`, `${SITE}/old`, ''],
      [`${SITE}/list`, `${SITE}/newer`, '{}'],
      [`${SITE}/list`, undefined, '{}'],
    ]);
  });

  it("keeps the site's pages and data alone", () => {
    const { traffic } = importEntries(
      entry('/chrome', { type: 'document' }),
      entry('/chrome-data', { type: 'fetch', received: { 'content-type': 'text/javascript' } }),
      entry('/firefox', { sent: { 'Sec-Fetch-Dest': 'iframe' } }),
      entry('/safari', { sent: { Accept: 'text/html,*/*' } }),
      entry('/fragment', { sent: { Accept: '*/*' }, text: '<li>' }),
      entry('https://api.example.com/rows', { type: 'xhr' }),
      entry('https://blog.example.com/', { type: 'document' }),
      entry('https://example.org/collect', { type: 'xhr' }),
      entry('/app', { type: 'script' }),
      entry('/logo', { sent: { 'Sec-Fetch-Dest': 'image' } }),
      entry('/icon', { type: 'fetch', received: { 'content-type': 'image/svg+xml' } }),
      entry('/style.css', { status: 0 }),
      entry('/rows', { method: 'OPTIONS' }),
      ...['data:text/plain,a', `blob:${SITE}/1`, 'moz-extension://a/b', 'wss://shop.example.com/'].map((url) =>
        entry(url),
      ),
    );
    expect(traffic.map(({ kind, url }) => `${kind} ${url.replace(SITE, '')}`)).toEqual([
      'document /chrome',
      'data /chrome-data',
      'document /firefox',
      'document /safari',
      'data /fragment',
      'data https://api.example.com/rows',
    ]);
  });

  it.each([
    ['https://a.github.io', 'https://b.github.io'],
    ['https://a.co.uk', 'https://b.co.uk'],
    ['http://192.0.2.1', 'http://198.51.2.1'],
  ])('does not take %s and %s for one site', (site, other) => {
    expect(() => importTraffic({ har: harOf(entry(`${other}/?key=hush`)) }, site)).toThrow(
      new RegExp(`no request to ${site}, only to ${other}$`),
    );
  });

  it.each([
    ['{"log":{"entries":[', 'only part of one'],
    ['curl https://shop.example.com', 'give it as curl'],
    [{ steps: [] }, 'no log.entries'],
    [null, 'no log.entries'],
    [harOf(), 'no requests'],
    [harOf(entry('/'), { request: { method: 'GET' } }), 'har.log.entries[1].request.url'],
    [harOf(entry('/a.png', { type: 'image' })), 'only images'],
  ])('refuses %j', (har, cause) => {
    expect(() => importTraffic({ har }, SITE)).toThrow(
      expect.objectContaining({ code: 'invalid_input', message: expect.stringContaining(cause) }),
    );
  });

  it('refuses what is past the limits', () => {
    const large = entry('/', { text: 'x'.repeat(LIMITS.harCharacters / 64) });
    expect(() => importEntries(...Array(64).fill(large))).toThrow('larger than 64 MiB');
    expect(() => importEntries(...Array(LIMITS.requests + 1).fill(0))).toThrow('more than 10000 requests');
  });
});
