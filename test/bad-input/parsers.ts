import { listOrdersBuild } from '#demo-shop';
import { parseSample, SampleError } from '#client';
import { ruleOn } from '#engine/browser/requests/write-rules';
import { documentsOf } from '#engine/page/json-documents';
import { checkDescription, operationsIn } from '#engine/compile/official/description';
import { httpStepOf, shapeOf } from '#engine/request/shape';
import { Engine } from '#engine/runtime/engine';
import { parseSentence } from '#engine/infer/sentence/sentence';
import { decodeText } from '#engine/net/bodies/charset';
import { Cookies } from '#engine/net/credentials/cookies';
import { redirected } from '#engine/net/redirects';
import { retryPause } from '#engine/net/pacing/retry';
import { importSession } from '#engine/session/imported';
import { parseTotp } from '#engine/session/totp';
import { importTraffic } from '#engine/traffic/import';
import { partsOf } from '#engine/write/parts';
import { WriteTool } from '#engine/write/write-tool';
import * as recipes from '#recipes';
import { readSources } from '#services/job-records/build-sources';
import { readOffer } from '#services/modules/offer';
import { parseDropletFile } from '#services/store/droplet-file';
import { nextRunTime, parseTiming, specOf } from '#services/watches/timing';
import { parseAddress } from '#services/webhooks/address';
import { parseJsonBody } from '../../apps/api/src/http/json-body.js';
import * as seeds from './seeds.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a mutated seed may be anything
type Read = (input: any) => unknown;
/** `refusal` is the class of its errors, if not `ToolError` or `ServiceError`. */
export type Parser = [name: string, seeds: unknown[], read: Read, refusal?: { name: string }];

const { SITE } = seeds;
const SCOPE = { site: SITE, input: { q: 'a "b"/é', n: 3, tags: ['x'] }, session: {}, loop: {}, vars: { to: '/a' } };
const JSON_PAGE = { data: { items: [{ id: 1, 'a b': [2] }, null], more: false, total: '3' } };
const engine = new Engine();

const pageOf = (text: string, headers = {}) => new recipes.Page({ url: `${SITE}/list`, text, headers });
const transform = (value: string, step: recipes.Transform) => recipes.applyTransforms(value, [step], pageOf(''));
const load = (tool: recipes.ToolDefinition) =>
  tool.authority === 'write' ? new WriteTool(tool, engine) : engine.load(tool);
const build = (more: object) => readSources({ url: SITE, task: 'List the orders', ...more });

function readPage(html: string): void {
  const page = pageOf(html);
  const link = { css: 'a', attribute: 'href', transforms: [{ op: 'url' as const }] };
  const fields = {
    price: { column: 'Price' },
    size: { label: 'Size' },
    group: { before: 'h2' },
    link,
    own: { own: true },
  };
  recipes
    .compileRows({ op: 'select', rows: 'tr', fields, total: { label: 'Total' } })(SCOPE)
    .add(page);
  recipes.formSubmission({ submit: { css: 'button', named: 'Next' } }, page);
}

function readBody(body: string): void {
  for (const type of ['multipart/form-data; boundary=b', 'application/x-www-form-urlencoded', 'application/json']) {
    const [request, headers] = [{ method: 'POST', url: `${SITE}/a` }, { 'content-type': type }];
    const answer = { sentAt: 0, status: 200, responseHeaders: {}, body: '' };
    const shape = shapeOf({ kind: 'data', ...request, requestHeaders: headers, requestBody: body, ...answer });
    if (shape) httpStepOf(shape, SITE, () => undefined);
    partsOf({ ...request, headers, body });
  }
  ruleOn({ method: 'POST', url: `${SITE}/a`, resourceType: 'XHR', body }, {}, new Set());
  importTraffic({ curl: `curl ${SITE} --data-raw '${body.replaceAll("'", '')}'` }, SITE);
}

function readTiming(order: object): void {
  const watch = { timing: parseTiming(order), position: '7' };
  specOf(watch);
  nextRunTime(watch).toISOString();
}

const DATES = [
  ['iso', '2031-02-03T04:05:06.789+05:30'],
  ['seconds', '1927858000'],
  ['MMM d, yyyy h:mm a', 'Sept. 3, 2031 4:05 PM'],
  ["dd.MM.yyyy 'um' HH:mm XXX", '03.02.2031 um 04:05 +01:00'],
].map(([from, text]) => ({ from, text }));

export const PARSERS: Parser[] = [
  ['cURL for bash and cmd', seeds.CURLS, (curl) => build({ curl })],
  ['HAR', seeds.HARS, (har) => build({ har })],
  ['HAR as text', seeds.HARS.map((har) => JSON.stringify(har)), (har) => build({ har })],
  ['multipart, form and JSON bodies', seeds.BODIES, readBody],
  [
    'recordings',
    [listOrdersBuild(SITE).recording, seeds.SIGN_IN_RECORDING],
    (recording) => [build({ recording }), build({ recording, authority: 'write', inputs: { status: 'open' } })],
  ],
  ["a build's sample", [listOrdersBuild(SITE).sample, { id: 1, tags: ['a'] }], (sample) => build({ sample })],
  [
    "a task's words",
    ['List the 3 newest open orders (id, "total" in €, and date) of a given customer, sorted by price.'],
    (task) => parseSentence({ task: task.slice(0, 4000) }),
  ],
  [
    'templates',
    ['{{site}}/a/{{input.q | lower | path}}?n={{ input.n | number }}&b={{brace}}#{{now.iso}}', '{{vars.to}}'],
    (text) => [
      recipes.compileJson({ text })(SCOPE),
      recipes.compileUrl(text)(SCOPE),
      recipes.compileHeader(text)(SCOPE),
    ],
  ],
  [
    'selector templates',
    ['a[title="{{input.q}}"] li:nth-child({{input.n}})', "xpath///a[.='{{input.q}}']", 'aria/{{input.q}}[role="link"]'],
    (text) => recipes.compileSelector(text)(SCOPE),
  ],
  [
    'CSS selectors',
    [
      'table > tbody tr:nth-child(2n+1):not([hidden]) td:has(a[href^="a"]), h2 ~ form :contains(Fern)',
      ':scope dt + dd',
    ],
    (css) => recipes.selectAll(css.slice(0, 2000), pageOf(seeds.PAGE).html),
  ],
  [
    'JSONPath',
    ['$.data.items[*].id', '$..items[0:2:1]["a b",\'\\u0061\'][-1]'],
    (path) => recipes.placesOf({ op: 'map', path }, pageOf(JSON.stringify(JSON_PAGE))),
  ],
  [
    '`until`',
    ['$.data.more == false && !$.data.next || $.data.items.length < 2', "$['data'].total >= 2.5 || $.a != 'x'"],
    (text) => recipes.compileUntil(text)(JSON_PAGE),
  ],
  [
    'patterns',
    ['(?i)^id:\\s*(\\d{1,5}|[a-z]+?)$'],
    (text) => recipes.compilePattern(text.slice(0, 2000)).extract('id: 12'),
  ],
  [
    'JSON from a site',
    [`)]}',\n${JSON.stringify(JSON_PAGE)}`, '[12345678901234567890, -1e3, "\\\\"]'],
    recipes.parseJson,
  ],
  [
    'JSON in a request',
    ['{"input": {"id": 9007199254740993, "a": ["\\"", -1.5e3]}}'],
    (text) => parseJsonBody(Buffer.from(text)),
    { name: 'BadRequestException' },
  ],
  ['embedded JSON', seeds.PAGES_WITH_JSON, (html) => documentsOf(pageOf(html))],
  ['HTML tables, labels and forms', [seeds.PAGE], readPage],
  [
    'numbers',
    ['-$1,234.50', '(1 234,5 €)', 'about 1.5e-3 kg', "CHF 1'000.–", '12,34,567'],
    (text) => [transform(text, { op: 'number', divideBy: 100 }), transform(text, { op: 'number', decimal: ',' })],
  ],
  [
    'dates',
    DATES,
    (date) => {
      const [from, text] = [date?.from, date?.text].map((part) => (typeof part === 'string' && part) || 'x');
      return transform(text!, { op: 'date', from: from!.slice(0, 500), to: 'iso' });
    },
  ],
  [
    'date patterns',
    DATES.map(({ from }) => from),
    (to) => transform(DATES[0]!.text!, { op: 'date', from: 'iso', to: to.slice(0, 500) }),
  ],
  [
    'Link headers',
    ['</a?page=1>; rel="prev first"; title="a, <b>", <https://shop.example.com/a?page=3>;rel=next'],
    (link) => recipes.nextAddress({ next: { header: 'link' } }, pageOf('[]', { link })),
  ],
  [
    'other headers',
    [
      'sid=a; Domain=example.com; Path=/; Max-Age=60; SameSite=None',
      'Wed, 21 Oct 2031 07:28:00 GMT',
      'text/html; charset="euc-kr"',
      '//shop.example.com/é?a#b',
    ],
    (text) => {
      new Cookies().store(SITE, text);
      retryPause(0, text);
      decodeText(Buffer.from(`<meta content='${text}' http-equiv=content-type>\xff`, 'latin1'), text);
      redirected({ method: 'GET', url: new URL(SITE), headers: {} }, 302, text);
    },
  ],
  [
    'form encodings',
    ['a=%82%A0+b&c&=%'],
    (text) => recipes.encodeForm(recipes.decodeForm(text, 'shift_jis'), 'euc-jp'),
  ],
  ['OpenAPI', seeds.DESCRIPTIONS, (json) => operationsIn(json, `${SITE}/api`, SITE, true).map((each) => each.answer())],
  ['OpenAPI in YAML', [seeds.YAML_DESCRIPTION], (text) => checkDescription(text, SITE)],
  ['samples', seeds.SAMPLES, (text) => parseSample(text), SampleError],
  ['tool files', seeds.TOOL_FILES, (file) => load(recipes.parseToolFile(file).tool)],
  ['tool files as bytes', [JSON.stringify(seeds.TOOL_FILES[0])], (text) => recipes.parseToolFile(Buffer.from(text))],
  ['droplet files', seeds.DROPLET_FILES, (file) => parseDropletFile(file).tools.map(({ tool }) => load(tool))],
  [
    "a module's offer",
    [
      {
        tools: [
          { name: 'count', title: 'Count', summary: 'Counts.', inputSchema: { properties: { a: { pattern: '^a' } } } },
        ],
        actions: [{ title: 'Tidy up', canRun: true }],
      },
    ],
    (offer) => readOffer(JSON.stringify(offer)),
  ],
  ['durations', ['1h30m', '366d'], (every) => readTiming({ every })],
  [
    'cron',
    ['*/15 9-17 1,15 jan-jun mon-fri', '0 0 29 2 *', '@daily'],
    (cron) => readTiming({ cron: cron.slice(0, 500) }),
  ],
  [
    'time zones',
    ['Europe/Berlin', 'Etc/GMT+5'],
    (zone) => readTiming({ cron: '30 2 * * *', timeZone: zone.slice(0, 100) }),
  ],
  [
    'copied sessions',
    [
      {
        cookies: [{ name: 'a', value: 'b', domain: '.example.com', sameSite: 'None' }],
        origins: [{ origin: SITE, localStorage: [] }],
      },
    ],
    (session) => new Cookies(importSession({ session, headers: { cookie: 'c=d' } }, SITE).cookies).header(SITE),
  ],
  [
    'TOTP secrets',
    ['jbsw y3dp ehpk 3pxp', 'otpauth://totp/Shop:ann?secret=JBSWY3DPEHPK3PXP&algorithm=SHA256&digits=8&period=30'],
    (text) => parseTotp(text.slice(0, 2000)).generate(),
  ],
  [
    "a receiver's address",
    ['https://hooks.example.com:8443/a?b#c', 'mailto:ada@example.com', 'https://:tk@ntfy.sh/a'],
    (url) => parseAddress({ url }, 'webhook'),
  ],
];
