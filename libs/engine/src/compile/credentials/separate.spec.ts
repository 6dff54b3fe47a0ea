import { expect, test } from 'vitest';
import type { HttpStep, ToolDefinition } from '#recipes';
import type { Session } from '../../net/types.js';
import { replay, Reply, startEngine, startSite, toolAt, type Visit } from '../../runtime/testing/site.js';
import type { BuildContext, Draft } from '../../spec/types.js';
import { withoutCredentials } from './separate.js';

const KEY = 'q7Zk20xPa91LmB4c';
const HASH = '9f86d081884c7d659a2feaa0c55ad015';
const SIGNED_IN: Session = { cookies: [], values: {}, headers: { authorization: 'Bearer any' } };
const sourceOf = (session: Session) => ({
  current: () => Promise.resolve(session),
  renew: () => Promise.resolve(session),
});

interface Case {
  step: Partial<HttpStep>;
  admits?: (visit: Visit) => boolean;
  /** Without one, the request came in a file. */
  session?: Session;
  authority?: ToolDefinition['authority'];
  /** The start address, after the origin. */
  start?: string;
  /** Makes the front page a sign-in form, and a wrong key a missing page. */
  isClosed?: boolean;
}

async function separate({
  step: given,
  admits = () => true,
  session,
  authority = 'read',
  start = '/',
  isClosed,
}: Case) {
  const site = await startSite({
    '/': () => `<script src="/app.js"></script>${isClosed ? '<input type="password">' : ''}`,
    '/app.js': () => `const hash = "${HASH}", size = 4711`,
    '*': (visit) => (admits(visit) ? [{ id: 1 }] : new Reply(isClosed ? 404 : 403)),
  });
  const step: HttpStep = { op: 'http', url: '{{site}}/rows', ...given };
  let kept: Record<string, string> = {};
  const context: BuildContext = {
    ...site.access,
    engine: startEngine(),
    sessions: session && sourceOf(session),
    report: () => undefined,
    keepInLogin: (values, _, mayBeGiven) =>
      Promise.resolve(session && !mayBeGiven ? undefined : sourceOf({ ...SIGNED_IN, values: (kept = values) })),
  };
  const sent = { url: step.url, requestHeaders: step.headers, requestBody: JSON.stringify([step.query, step.json]) };
  const request = { url: site.origin + start, task: 'List.', traffic: session ? undefined : [sent as never] };
  const candidates = [toolAt(site, replay(step), { authority })];
  const draft = await withoutCredentials(request, { candidates, rejections: [] } as unknown as Draft, context);
  return { site, kept, draft, text: JSON.stringify(draft.candidates) };
}

test.each<[string, string, Case]>([
  ['a header', KEY, { step: { headers: { 'x-brama': `Klucz ${KEY}` } } }],
  ['a header of plain words', 'open sesame', { step: { headers: { 'x-brama': 'open sesame' } } }],
  ['a path', KEY, { step: { url: `{{site}}/feed/${KEY}/rows` } }],
  ['a text in a body', KEY, { step: { json: { query: `{ rows(k: "${KEY}", q: "x") }` } } }],
  [
    'a word that the site asks for',
    'sesame',
    { step: { query: { h: 'sesame' } }, admits: ({ query }) => query.h === 'sesame' },
  ],
])("a file's credential in %s moves to the login", async (_, value, given) => {
  const { kept, text } = await separate(given);
  expect(Object.values(kept)).toEqual([value]);
  expect(text).toContain(`{{session.${Object.keys(kept)[0]}}}`);
  expect(text).not.toContain(value);
});

test('what any visitor is given, and what the site does not ask for, stay', async () => {
  const step = { query: { hash: HASH, sort: 'newest', operation: 'getAllOpenIssuesForUser' } };
  const { kept, draft } = await separate({ step, admits: ({ query }) => query.hash === HASH });
  expect([kept, draft.candidates[0]!.recipe.steps[0]]).toMatchObject([{}, step]);
});

test('with a given login, a candidate that holds a key is given up, and one that holds an id is not', async () => {
  const step = { query: { k: KEY } };
  const isKey = await separate({ step, session: SIGNED_IN, admits: ({ query }) => query.k === KEY });
  const isStored = await separate({ step, session: { ...SIGNED_IN, values: { user: `{"k":"${KEY}"}` } } });
  for (const { draft } of [isKey, isStored]) {
    expect(draft).toMatchObject({ candidates: [], rejections: [{ reason: expect.stringContaining('login') }] });
  }
  const admits = ({ query, headers }: Visit) => query.k === KEY && headers.authorization !== undefined;
  expect((await separate({ step, session: SIGNED_IN, admits })).text).toContain(KEY);
});

test.each<[string, string, Omit<Case, 'admits'>]>([
  ['a key', KEY, { start: `/rows?k=${KEY}`, step: { query: { k: KEY } } }],
  ['a short key', 'x7Qa', { start: '/rows?k=x7Qa', step: { url: '{{site}}/rows?k=x7Qa' } }],
  ['a number in the path', '4711', { start: '/4711/rows', step: { url: '{{site}}/4711/rows' } }],
  ['a number that is sent as one', '4711', { start: '/rows#4711', step: { json: { pin: 4711 } } }],
  ['a secret link', KEY, { start: `/share/${KEY}`, step: { url: `{{site}}/share/${KEY}` }, isClosed: true }],
])('%s in the start address moves to the login that was given', async (_, value, given) => {
  const admits = ({ path, query, body }: Visit) => [path, query.k, body].join().includes(value);
  const { kept, draft, site } = await separate({ ...given, admits, session: SIGNED_IN });
  const { recipe } = draft.candidates[0]!;
  expect(Object.values(kept)).toEqual([value]);
  expect(JSON.stringify(recipe).replace(/kept_\d+/, '')).not.toContain(value);
  await startEngine().run(recipe, { ...site.access, input: {}, session: { ...SIGNED_IN, values: kept } });
  expect(site.visits.at(-1)!.body).toBe(given.step.json ? JSON.stringify(given.step.json) : '');
});

test('a year or a word in the start address stays', async () => {
  const step = { url: '{{site}}/2031/rows', query: { state: 'open' } };
  const { kept, draft } = await separate({ step, start: '/2031/rows?state=open', session: SIGNED_IN });
  expect([kept, draft.candidates[0]!.recipe.steps[0]]).toMatchObject([{}, step]);
});

test('a write is never sent to find out', async () => {
  const write = (value: string) => separate({ step: { json: { k: value } }, session: SIGNED_IN, authority: 'write' });
  const [own, common] = [await write(KEY), await write(HASH)];
  expect([own.draft.candidates.length, common.draft.candidates.length]).toEqual([0, 1]);
  expect([...own.site.visits, ...common.site.visits].filter(({ path }) => path === '/rows')).toEqual([]);
});
