import { expect, it } from 'vitest';
import { type Permit, ruleOn, type Ruling } from './write-rules.js';

const SITE = 'https://shop.test';
const SEARCH = { search: ['red lamp'] };

it.each<[request: string, body: string, permit: Permit, ruling: Ruling]>([
  ['GET /lamps?q=delete', '', {}, 'read'],
  ['GET /js/toggle.js', '', {}, 'read'],
  ['GET /lamps/7/delete', '', { isLoading: true }, 'command'],
  ['GET /trash', '', { address: `${SITE}/trash` }, 'read'],
  ['GET /graphql?query=mutation{wipe}', '', {}, 'write'],
  ['GET /db?sql=DELETE+FROM+lamps', '', {}, 'write'],
  ['PUT /search', 'q=red+lamp', SEARCH, 'write'],
  ['POST /lamps', 'q=red+lamp', {}, 'unclear'],
  ['POST /lamps', 'q=red+lamp', SEARCH, 'search'],
  ['POST /lamps', '{"filter":{"text":"red lamp"}}', SEARCH, 'search'],
  ['POST /lamps', 'q=blue', SEARCH, 'unclear'],
  ['POST /lamps', 'q=red+lamp&_method=PATCH', SEARCH, 'write'],
  ['POST /saveSearch', 'q=red+lamp', SEARCH, 'write'],
  ['POST /ajax', 'action=update_lamp&page=1', { isLoading: true }, 'write'],
  ['POST /lamps/7/like', '', { isLoading: true }, 'command'],
  ['POST /api/track', '', { isLoading: true }, 'telemetry'],
  ['POST /api/getOrder', '{"id":7}', {}, 'read'],
  ['POST /api/lamps', '{"pageSize":20}', {}, 'read'],
  ['POST /rpc', '', { isLoading: true }, 'read'],
  ['POST /graphql', '{"query":"# all\\n{ lamps { id } }"}', {}, 'read'],
  ['POST /graphql', '[{"query":"query { a }"},{"query":"mutation M { b }"}]', SEARCH, 'write'],
  ['POST /graphql', '{"operationName":"ArchiveLamp","extensions":{}}', { isLoading: true }, 'write'],
  ['POST /searched', 'state=x', { isPaging: true }, 'search'],
  ['POST /wizard', 'state=x', { isPaging: true }, 'unclear'],
])('%s with %j under %j is %s', (request, body, permit, ruling) => {
  const [method, path] = request.split(' ') as [string, string];
  const outgoing = { method, url: SITE + path, resourceType: 'Fetch', body };
  expect(ruleOn(outgoing, permit, new Set([`${SITE}/searched`]))).toBe(ruling);
});

it("holds back a script that a write's last action asks for, unless it is a file", () => {
  const writing = { typed: [], isSending: true, isKnownRead: () => false };
  const passes = (path: string) =>
    ruleOn({ method: 'GET', url: `https://site.test${path}`, resourceType: 'Script' }, { writing }, new Set()) ===
    'read';
  expect(['/go?row=4&callback=done', '/chunk.js?v=2'].map(passes)).toEqual([false, true]);
});
