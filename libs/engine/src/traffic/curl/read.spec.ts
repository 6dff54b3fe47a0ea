import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ToolError } from '#recipes';
import { LIMITS } from '../entry.js';
import { canCarry, copyAsCurl, STYLES, type CopiedRequest } from '../testing/browsers.js';
import { readCurl } from './read.js';

const URL_ = 'https://shop.example.com/api';
const one = (text: string) => readCurl(text)[0]!;

describe('what browsers copy', () => {
  const awkward = fc.constantFrom(...'\'"\\^%&|<>$`!;#@{}[]()= aZ9_éß€', '\u{1f600}');
  const line = fc.string({ unit: awkward, minLength: 1, maxLength: 12 });
  const lines = fc.string({
    unit: fc.oneof(
      awkward,
      awkward,
      fc.constantFrom(...'\n\r\t'),
      fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
    ),
    minLength: 1,
    maxLength: 20,
  });
  const query = fc.string({ unit: fc.constantFrom(...'a1&=[]{}%+,;$!|é "'), maxLength: 12 });
  const request: fc.Arbitrary<CopiedRequest> = fc.record({
    method: fc.constantFrom('GET', 'POST', 'PUT'),
    url: query.map((text) => new URL(`${URL_}?q=%20${text}`).href),
    headers: fc.record({ 'content-type': fc.constant('text/plain'), 'x-note': line.map((text) => text.trim() || 'x') }),
    body: fc.option(lines, { nil: undefined }),
  });

  it.each(Object.entries(STYLES))('%s parses back to the requests', (_, style) => {
    const requests = fc.array(
      request.filter((each) => canCarry(each, style)),
      { minLength: 1, maxLength: 3 },
    );
    const separator = style.between.includes('^') ? ' &\n' : ' ;\n';
    fc.assert(
      fc.property(requests, fc.boolean(), (copied, isSavedOnWindows) => {
        const text = copied.map((each) => copyAsCurl(each, style)).join(separator);
        const read = readCurl(isSavedOnWindows ? `\ufeff${text.replaceAll('\n', '\r\n')}\r\n` : text);
        expect(
          read.map(({ method, url, requestHeaders: headers, requestBody: body }) => ({ method, url, headers, body })),
        ).toEqual(copied);
      }),
      { seed: 7, numRuns: 400 },
    );
  });

  it('reads any text or refuses it as invalid input', () => {
    const piece = fc.constantFrom(
      ...' \n\'"\\^%&;$|@=a',
      "$'",
      '^"',
      ' -H ',
      ' -d ',
      ' -G ',
      ' -F ',
      ' --url ',
      '\\U0011',
      '\\x',
      URL_,
    );
    fc.assert(
      fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
        try {
          expect(readCurl(`curl ${text}`)).toBeInstanceOf(Array);
        } catch (error) {
          expect(error).toBeInstanceOf(ToolError);
        }
      }),
      { seed: 7, numRuns: 2000 },
    );
  });

  it('gives a multipart body back the line ends that the cmd form loses', () => {
    const body = '--b\r\nContent-Disposition: form-data; name="q"\r\n\r\ntea\r\n--b--\r\n';
    const headers = { 'content-type': 'multipart/form-data; boundary=b' };
    const text = copyAsCurl(
      { method: 'POST', url: URL_, headers, body: body.replaceAll('\r', '') },
      STYLES['Chrome, cmd'],
    );
    expect(one(text).requestBody).toBe(body);
  });

  it('skips the addresses of "Copy all" that are not of the web', () => {
    const text = `curl 'data:image/png;base64,AA' ;\ncurl 'chrome-extension://abc/x.js' ;\ncurl 'wss://shop.example.com/' ;\ncurl '${URL_}'`;
    expect(readCurl(text).map(({ url }) => url)).toEqual([URL_]);
  });
});

describe('what people type', () => {
  it.each([
    `$ curl ${URL_} -d a=1`,
    `\n# the list\ncurl -sSLk ${URL_} \\  \n\t-da=1 | jq '.rows'`,
    `C:\\Users\\me>curl.exe "${URL_}" ^\n -d "a=1"`,
    `/usr/bin/curl --url=${URL_} -XPOST --data a=1 -o out.json 2>/dev/null`,
    `curl\u00a0'${URL_}#top' -m 5 -d 'a='"1"`,
  ])('%j', (text) => {
    expect(readCurl(text)).toMatchObject([{ method: 'POST', url: URL_, requestBody: 'a=1', status: 0 }]);
  });

  it('joins and encodes data, in the address with -G', () => {
    const data = `-d a=1 --data-urlencode 'q=x & é' --data-urlencode '=b=c'`;
    expect(one(`curl ${URL_} ${data}`)).toMatchObject({
      requestBody: 'a=1&q=x+%26+%C3%A9&b%3Dc',
      requestHeaders: { 'content-type': 'application/x-www-form-urlencoded' },
    });
    const get = one(`curl -G '${URL_}?p=2' ${data}`);
    expect([get.method, get.url, get.requestBody]).toEqual(['GET', `${URL_}?p=2&a=1&q=x+%26+%C3%A9&b%3Dc`, undefined]);
  });

  it('turns options into headers, which -H overrides', () => {
    const text = `curl ${URL_} --json '{}' -A bot -e ${URL_} -u ann:pw -b a=1 -b b=2 -H 'Accept: text/csv' -H 'X-Empty;' -H 'X-Gone:' -H 'Content-Length: 2'`;
    expect(one(text).requestHeaders).toEqual({
      'content-type': 'application/json',
      accept: 'text/csv',
      'user-agent': 'bot',
      referer: URL_,
      authorization: 'Basic YW5uOnB3',
      cookie: 'a=1; b=2',
      'x-empty': '',
    });
  });

  it('makes a multipart body of -F', async () => {
    const { requestBody, requestHeaders: headers } = one(`curl ${URL_} -F 'q="a;b"' -F n=1=2 --form-string at=@home`);
    expect([...(await new Response(requestBody, { headers }).formData())]).toEqual([
      ['q', 'a;b'],
      ['n', '1=2'],
      ['at', '@home'],
    ]);
  });

  it('reads escaped bytes as UTF-8 where they are', () => {
    expect(one(`curl ${URL_} -d $'\\xc3\\xa9 \\xe9 \\303\\251 \\U0001f600'`).requestBody).toBe('é é é \u{1f600}');
  });
});

describe('refusals', () => {
  it.each([
    ...[
      '-d @f',
      '--data-binary @f',
      '--json @f',
      '--data-urlencode a@f',
      '-F a=@f',
      "-F 'a=<f'",
      '-H @f',
      '-b jar.txt',
      '-K f',
      '-T f',
    ].map((option) => [`curl ${URL_} ${option}`, 'files are not read']),
    [`curl ${URL_} -H "Authorization: Bearer $TOKEN"`, 'not expanded'],
    [`curl ${URL_} -d "$(date)"`, 'not expanded'],
    [`\ncurl ${URL_} \\\n -b 'sid=hush`, 'line 3: a quote is never closed'],
    [`curl ^"${URL_}^" -b ^"sid=hush`, 'a quote is never closed'],
    [`curl ${URL_} -H Cookie: sid=hush`, 'more than one address'],
    [`curl ${URL_} -H 'hush hush'`, 'Name: value'],
    [`curl ${URL_}\n-H 'a: b'`, 'command 2: it starts with an option'],
    [`curl ${URL_} --aws-sigv4=hush`, '--aws-sigv4 is not supported'],
    [`curl ${URL_} -u hush`, 'no password'],
    [`curl ${URL_} -H`, 'has no value'],
    [`curl ‘${URL_}’`, 'curly'],
    ['curl -s', 'no address'],
    [' \n', 'it is empty'],
    [`wget ${URL_}`, 'Copy as cURL'],
    ['$session = New-Object Microsoft.PowerShell.Commands.WebRequestSession', /PowerShell.*Copy as cURL/],
    [`Invoke-WebRequest -Uri "${URL_}"`, /PowerShell.*Copy as cURL/],
    [`await fetch("${URL_}", {})`, /fetch\(\).*Copy as cURL/],
    ['{ "log": {} }', 'give it as har'],
  ] as [string, string | RegExp][])('%j', (text, cause) => {
    expect(() => readCurl(text)).toThrow(cause);
    expect(() => readCurl(text)).not.toThrow('hush');
  });

  it('refuses what is past the limits', () => {
    expect(() => readCurl(' '.repeat(LIMITS.curlCharacters + 1))).toThrow('larger than 4 MiB');
    expect(() => readCurl('curl a;'.repeat(LIMITS.requests + 1))).toThrow('more than 10000 requests');
  });
});
