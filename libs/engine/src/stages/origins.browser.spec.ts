import type { RequestListener } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { testTool } from '../heal/examine.js';
import { captureForHeal, compileHeal, validateHeal } from '../heal/stages.js';
import { startGarden } from '../heal/testing/garden.js';
import { outboundSettingsOf } from '../net/connecting/outbound-settings.js';
import { makeAuthority, startTlsSite } from '../net/testing/private-network.js';
import { Engine } from '../runtime/engine.js';
import { expectFailure, redirect, Reply, type Site, startSite } from '../runtime/testing/site.js';
import type { BuildContext, BuildRequest } from '../spec/types.js';
import { captureTask, compileCapture, validateDraft } from './stages.js';
import { change, click } from './testing/building.js';
import { bedForm, inBed, named, page, priced, searchForm, table } from './testing/nursery.js';

const authority = makeAuthority();
const identity = authority.issue('IP:127.0.0.1');
const engine = new Engine({ opensAhead: false, outbound: outboundSettingsOf({ TOOLDROP_CA_FILE: authority.file }) });
afterAll(() => engine.close().finally(() => authority.remove()));

const CORS = { 'access-control-allow-origin': '*' };
const beds = (bed?: string | null) => page(bedForm() + table(inBed(bed ?? 'Shade')));

async function startSecureSite() {
  const answer = vi.fn<RequestListener>(({ url }, response) => {
    response.setHeader('content-type', 'text/html').end(beds(new URL(url!, 'http://site').searchParams.get('bed')));
  });
  return { origin: `https://127.0.0.1:${await startTlsSite(identity, answer)}`, answer };
}

const sendingTo = (origin: string) => (visit: { path: string; query: Record<string, string> }) =>
  redirect(`${origin}${visit.path}?${new URLSearchParams(visit.query)}`.replace(/\?$/, ''), 301);

function contextFor(sites: Pick<Site, 'origin'>[], isRepair = false) {
  const privateOrigins = sites.map(({ origin }) => origin);
  const allow = (origin: string) => Promise.resolve(void privateOrigins.push(origin));
  const moving = { isRepair, allow, checkLogin: vi.fn(() => Promise.resolve()) };
  const signal = new AbortController().signal;
  return { engine, network: { privateOrigins }, signal, moving, report: () => undefined } satisfies BuildContext;
}

function requestAt({ origin }: Site, changes: Partial<BuildRequest> = {}): BuildRequest {
  const steps = [{ type: 'navigate', url: `${origin}/` }, change('#bed', 'Shade'), click('form button')];
  const example = { inputs: { bed: 'Shade' }, sample: priced(inBed('Shade').slice(0, 2)) };
  return { url: `${origin}/`, task: 'List the plants.', ...example, recording: { steps }, ...changes };
}

async function toolFor(request: BuildRequest, context: BuildContext) {
  const draft = await compileCapture(request, await captureTask(request, context), [], context);
  const verdict = await validateDraft(request, draft, context);
  if (!verdict.passed) throw new Error(verdict.explanation);
  return verdict.tool;
}

describe('a start address that redirects', () => {
  test("to https is the operator's site there, on a private network too", async () => {
    const secure = await startSecureSite();
    const plain = await startSite({ '*': sendingTo(secure.origin) });
    const context = contextFor([plain]);
    const tool = await toolFor(requestAt(plain), context);
    expect([tool.site, tool.origins]).toEqual([secure.origin, [secure.origin]]);
    expect(context.moving.checkLogin).toHaveBeenCalledWith(secure.origin);
    expect((await engine.load(tool).call({ bed: 'Pond' }, context)).result).toEqual(priced(inBed('Pond')));
  });

  test('opens no private origin to an app or a repair, and no other service to anyone', async () => {
    const [secure, other] = [await startSecureSite(), await startSite({ '*': () => beds() })];
    const plain = await startSite({ '*': sendingTo(secure.origin) });
    const astray = await startSite({ '*': sendingTo(other.origin) });
    const refusal = /leads to .* is a private or loopback address/;
    await expectFailure(captureTask(requestAt(plain, { isFromApp: true }), contextFor([plain])), 'forbidden', refusal);
    await expectFailure(captureTask(requestAt(plain), contextFor([plain], true)), 'forbidden', refusal);
    await expectFailure(captureTask(requestAt(astray), contextFor([astray])), 'forbidden', refusal);
    expect([secure.answer.mock.calls, other.visits]).toEqual([[], []]);
  });

  test('takes a stranger to another name, but not a session', async () => {
    const other = await startSite({ '*': ({ query }) => beds(query.bed) });
    const old = await startSite({ '*': sendingTo(other.origin) });
    const session = { cookies: [], values: {}, headers: { authorization: 'Bearer hush' } };
    const sessions = { current: () => Promise.resolve(session), renew: () => Promise.resolve(session) };
    await expect(captureTask(requestAt(old), { ...contextFor([old, other]), sessions })).rejects.toThrow();
    expect(other.visits).toEqual([]);
    const { moments } = await captureTask(requestAt(old, { recording: undefined }), contextFor([old, other]));
    expect(new URL(moments[0]!.url).origin).toBe(other.origin);
  });
});

test('a heal follows a site to https', async () => {
  const fields = { name: { column: 'Plant' }, price: { column: 'Price', transforms: [{ op: 'number' as const }] } };
  const { tool, site, state } = await startGarden(engine, ({ query }) => beds(query.bed), [
    { op: 'http', url: '{{site}}/', query: { bed: '{{input.bed}}' } },
    { op: 'select', rows: 'tbody tr', fields },
  ]);
  const secure = await startSecureSite();
  const context = contextFor([site, secure], true);
  const tested = await testTool(tool, context);
  const broken = { tool, results: tested.passed ? tested.results : [] };
  state.draw = sendingTo(secure.origin);
  const found = await captureForHeal(broken, context);
  if ('isWorking' in found) throw new Error('the tool still works');
  const verdict = await validateHeal(broken, found, await compileHeal(broken, found, [], context), context);
  expect(verdict).toMatchObject({ passed: true, tool: { site: secure.origin, origins: [secure.origin] } });
});

describe('a page with an API on another origin', () => {
  const state = { delayMs: 0 };
  /** It starts with all rows, and sends the word in a form that only a browser can make. */
  async function startShop(more = '') {
    const api = await startSite({
      '/rows': ({ query }) =>
        sleep(state.delayMs, new Reply(200, table(named([...query.w!].reverse().join(''))), CORS)),
    });
    const search = `document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      rows.innerHTML = await (await fetch('${api.origin}/rows?w=' + [...q.value].reverse().join('') + '&echo=' + q.value)).text();
    }`;
    const shop = await startSite({
      '/': () => page(`${searchForm}<div id="rows">${table(named())}</div><script>${search};${more}</script>`),
    });
    const steps = [{ type: 'navigate', url: `${shop.origin}/` }, change('#q', 'Giant'), click('form button')];
    const example = { inputs: { word: 'Giant' }, sample: priced(named('Giant').slice(0, 2)), recording: { steps } };
    return { api, shop, request: requestAt(shop, example) };
  }

  test('has that origin, waits for it however slow, and not for a third party that never answers', async () => {
    const chat = await startSite({ '*': () => undefined });
    const { api, shop, request } = await startShop(`fetch('${chat.origin}/news')`);
    const context = contextFor([shop, api, chat]);
    const tool = await toolFor(request, context);
    expect(tool).toMatchObject({
      recipe: { strategy: 'browser_script' },
      origins: [shop.origin, api.origin],
      unawaited: [chat.origin],
    });
    state.delayMs = 5500;
    // As a tool of an earlier release has it.
    const older = engine.load({ ...tool, origins: [shop.origin] });
    expect((await older.call({ word: 'Wild' }, context)).result).toEqual(priced(named('Wild')));
  }, 120_000);

  test('says so if that origin is private and not allowed', async () => {
    const { api, shop, request } = await startShop();
    const building = toolFor(request, contextFor([shop]));
    await expectFailure(building, 'forbidden', `sends its inputs to ${api.origin}`);
    expect(api.visits).toEqual([]);
  });
});
