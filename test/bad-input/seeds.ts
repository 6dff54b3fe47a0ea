// Valid inputs for the fuzzer to start from, each with as much of its format as fits in a few lines.
import { readFileSync } from 'node:fs';
import { copyAsCurl, STYLES } from '#engine/traffic/testing/browsers';
import { entry, harOf, SITE } from '#engine/traffic/testing/hars';
import { boardToolFile } from '../fixtures/board.js';
import { ordersToolFile } from '../fixtures/shop-tools.js';
import { productToolFile } from '../support/tool-file.js';

export { SITE };

export const MULTIPART = ['name="q"\r\n\r\nfern', 'name="file"; filename="a.txt"\r\nContent-Type: text/plain\r\n\r\nx']
  .map((part) => `--b\r\nContent-Disposition: form-data; ${part}\r\n`)
  .join('')
  .concat('--b--\r\n');
export const BODIES = [
  MULTIPART,
  'q=caf%C3%A9+au+lait&token=abcdef0123456789&page=2',
  '{"query": "query Q { a(token: \\"abcdef0123456789\\") { b } } # c", "variables": {"ids": [1, 2], "password": "x"}}',
];

const copied = {
  method: 'POST',
  url: `${SITE}/api/search?q=a%20b&key=abcdef0123456789`,
  headers: { 'content-type': 'application/json', cookie: 'sid=0123456789abcdef; theme=dark' },
  body: '{"q":"50% é & \'more\'!\n"}',
};
export const CURLS = [
  ...Object.values(STYLES).map((style) => copyAsCurl(copied, style)),
  `curl -sSL -u ann:secret -G --data-urlencode 'q=a b' -A agent ${SITE}/a | jq; curl -F 'a="b";type=x' --url ${SITE}`,
];

const answer = { cookies: [{ name: 'a', value: 'b', expires: '2031-01-01', path: '/' }], redirectURL: '/b' };
const params = [{ name: 'q', value: 'a%20b', fileName: 'a.txt' }];
export const HARS = [
  harOf(
    entry('/a?token=abcdef0123456789', { type: 'document', status: 302, response: answer }),
    entry('/b', { sent: { authorization: 'Bearer abcdef0123456789', cookie: 'a=b' }, post: BODIES[2] }),
  ),
  harOf(
    entry('/c', {
      method: 'POST',
      received: { 'content-type': 'text/html; charset=shift_jis', 'set-cookie': 'sid=0123456789abcdef; Path=/' },
      request: { postData: { mimeType: 'multipart/form-data; boundary=b', params } },
      response: { content: { encoding: 'base64', text: 'PHA+aGk8L3A+', size: 9 } },
    }),
  ),
];

export const SIGN_IN_RECORDING = {
  steps: [
    { type: 'navigate', url: `${SITE}/login` },
    { type: 'change', selectors: [['#user']], value: 'ann' },
    { type: 'change', selectors: [['aria/Password'], ['#password']], value: 'secret' },
    { type: 'keyDown', key: 'Enter' },
    { type: 'scroll', selectors: ['main'], frame: [] },
  ],
};

const page = { name: 'page', in: 'query', schema: { oneOf: [{ type: 'integer', maximum: 9 }], default: 1 } };
const list = { type: 'array', items: { allOf: [{ $ref: '#/components/schemas/a~1b' }] } };
export const DESCRIPTIONS = [
  {
    openapi: '3.1.0',
    servers: [{ url: 'https://{host}/v1', variables: { host: { default: 'shop.example.com' } } }],
    paths: {
      '/a/{id}': {
        parameters: [{ name: 'id', in: 'path', schema: { enum: ['x'] } }],
        get: { parameters: [page], responses: { 200: { content: { 'application/json': { schema: list } } } } },
      },
    },
    components: { schemas: { 'a/b': { properties: { id: {}, self: { $ref: '#/components/schemas/a~1b' } } } } },
  },
  { swagger: '2.0', host: 'shop.example.com', basePath: '/v2', schemes: ['https'], paths: { '/a': { get: {} } } },
  { routes: { '/posts/(?P<id>[\\d]+)': { endpoints: [{ methods: ['GET'], args: { id: { required: true } } }] } } },
];
export const YAML_DESCRIPTION = `openapi: 3.0.0
x-page: &page {name: page, in: query, schema: {type: integer}}
paths:
  /orders:
    get:
      summary: >-
        Lists "orders" # all
      parameters:
        - <<: *page
          description: 'From 1'
`;

export const TOOL_FILES = [
  ordersToolFile(SITE),
  productToolFile(SITE, 'browser_script'),
  productToolFile(SITE, 'html_fetch'),
  boardToolFile(SITE, 'write'),
];
const shipped = JSON.parse(readFileSync(new URL('../../droplets/demo-shop.json', import.meta.url), 'utf8'));
export const DROPLET_FILES = shipped.tools.map((tool: unknown) => ({ ...shipped, tools: [tool] })) as object[];

export const PAGE = `<!doctype html><base href="/shop/"><h2>Plants</h2><form method=post action="?x"><table>
<thead><tr><th colspan=2>Name ▲<th>Price<tbody><tr><td rowspan=2><a href="a?id=1">Fern</a><td><b>Size:</b> 3<td>$4.50
<tr><td style="display: none">x<td><select name=s><option selected>1</select></table><button name=go>Next</button></form>
<dl><dt>Total<dd>2</dl><template><p></template><svg><title>t</svg>`;
export const PAGES_WITH_JSON = [
  '<script>window.state = {"items": [{"id": 12345678901234567890, "a": "\\"}"}]};</script>',
  '<script>/* a */ window.state = JSON.parse("{\\"items\\": [1]}")</script><div data-props="{&quot;a&quot;:1}">',
  '<script type="application/json" id="data"><!-- {"items": [1.5e3, null]} --></script>',
];

export const SAMPLES = [
  'Orders\n\nid;total:number;paid\nA-1;"1.234,50 €";true\nA-2;(3,00);false\nTotal;;\n',
  'sep=,\nname, zip:string, n\n"Fern, small", 01234, 1.5E+3\n',
  '| a | b |\n|---|---|\n| 1 | x |\n',
  'name  price\nFern  $4.50\n',
  'Name: Fern\nPrice: 4\n',
  '```json\n// rows\n[{"id": 12345678901234567890, "tags": ["a"]}]\n```',
];
