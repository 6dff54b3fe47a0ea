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
}

async function separate({ step: given, admits = () => true, session, authority = 'read' }: Case) {
  const site = await startSite({
    '/': () => '<script src="/app.js"></script>',
    '/app.js': () => `const hash = "${HASH}"`,
    '*': (visit) => (admits(visit) ? [{ id: 1 }] : new Reply(403)),
  });
  const step: HttpStep = { op: 'http', url: '{{site}}/rows', ...given };
  let kept: Record<string, string> = {};
  const context: BuildContext = {
    ...site.access,
    engine: startEngine(),
    sessions: session && sourceOf(session),
    report: () => undefined,
    keepInLogin: (values) => Promise.resolve(session ? undefined : sourceOf({ ...SIGNED_IN, values: (kept = values) })),
  };
  const sent = { url: step.url, requestHeaders: step.headers, requestBody: JSON.stringify([step.query, step.json]) };
  const request = { url: `${site.origin}/`, task: 'List.', traffic: session ? undefined : [sent as never] };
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

test('a write is never sent to find out', async () => {
  const write = (value: string) => separate({ step: { json: { k: value } }, session: SIGNED_IN, authority: 'write' });
  const [own, common] = [await write(KEY), await write(HASH)];
  expect([own.draft.candidates.length, common.draft.candidates.length]).toEqual([0, 1]);
  expect([...own.site.visits, ...common.site.visits].filter(({ path }) => path === '/rows')).toEqual([]);
});
