import { expect, test } from 'vitest';
import type { Session, SessionSource } from '../net/types.js';
import { Reply, type Visit } from '../runtime/testing/site.js';
import { atBed, build, byBed, bySearch, click, expectEveryBed } from './testing/building.js';
import { app, bedForm, inBed, nextLink, page, pageOf, plants, searchForm, table } from './testing/nursery.js';

const stock = { '/': ({ query }: Visit) => page(bedForm() + table(inBed(query.bed))) };

test('a sample that the page does not show is named', async () => {
  const sample = [
    { name: 'Blue Cactus', price: 8.88 },
    { name: 'Red Cactus', price: 7.77 },
  ];
  await expect(build(stock, { ...byBed, sample })).rejects.toThrow('No page shows name "Blue Cactus"');
});

test('an input that the task never uses is named', async () => {
  await expect(build(stock, { ...byBed, inputs: { bed: 'Shade', colour: 'mauve' } })).rejects.toThrow(
    'the input "colour"',
  );
});

test('a step that does not replay is named', async () => {
  await expect(build(stock, { ...byBed, steps: [click('#gone')] })).rejects.toThrow(
    /does not replay at action 2 of 2.*#gone/,
  );
});

test('a search box that the site ignores makes no tool', async () => {
  await expect(build({ '/': () => page(searchForm + table(plants)) }, bySearch)).rejects.toThrow(
    'a word that cannot exist',
  );
});

test("an app's recording that would write is refused, and nothing is sent", async () => {
  const methods = [];
  const form = ({ method }: Visit) => (
    methods.push(method),
    page('<form method="post"><input id="q" name="q"><button>Go</button></form>')
  );
  await expect(build({ '/': form }, { ...bySearch, isFromApp: true })).rejects.toMatchObject({ code: 'forbidden' });
  expect(methods).toEqual(['GET']);
});

test('a recording that types a password is refused', async () => {
  await expect(build({ '/': () => page('<input id="q" type="password">') }, bySearch)).rejects.toThrow(
    'it types a password',
  );
});

test("a request that names today's date is left to the browser", async () => {
  const load = `async (bed) => (await fetch('/api?' + new URLSearchParams({ bed, day: new Date().toISOString().slice(0, 10) }))).json()`;
  const built = await build({ '/': () => app(load), '/api': ({ query }) => ({ rows: inBed(query.bed) }) }, atBed);
  expect([built.strategy, built.report.rejections[0].reason]).toEqual([
    'browser_script',
    expect.stringContaining("today's date"),
  ]);
});

/** Sessions that lapse after a few lists, on a site that never says so by a status. */
function lapsingSessions(reads: number) {
  const left = new Map<string, number>();
  const signIn = (): Session => {
    const value = `s${left.size}`;
    left.set(value, reads);
    const cookie = {
      name: 'sid',
      value,
      domain: '127.0.0.1',
      path: '/',
      expires: -1,
      httpOnly: true,
      secure: false,
      sameSite: 'Lax' as const,
    };
    return { cookies: [cookie], values: {}, headers: {} };
  };
  let current = signIn();
  const sessions: SessionSource = {
    current: async () => current,
    renew: async (stale) => (current = stale === current ? signIn() : current),
  };
  const spend = ({ headers }: Visit) => {
    const id = headers.cookie?.replace('sid=', '') ?? '';
    return (left.get(id) ?? 0) > 0 && !!left.set(id, left.get(id)! - 1);
  };
  return { sessions, spend, lapse: () => left.forEach((_, id) => left.set(id, 0)) };
}

test('a lapsed session that is shown the public rows is noticed, during the build too', async () => {
  const { sessions, spend, lapse } = lapsingSessions(25);
  const list = (visit: Visit) => {
    const isSignedIn = spend(visit);
    const rows = inBed(visit.query.bed).filter(({ id }) => isSignedIn || id < 503 || id % 2 === 0);
    const account = isSignedIn ? '<a href="/sign-out">Sign out</a>' : '<a href="/sign-in">Sign in</a>';
    return page(
      account +
        bedForm() +
        table(pageOf(rows, visit.query.page)) +
        nextLink(visit.query, Number(visit.query.page || 1) * 5 < rows.length),
    );
  };
  lapse();
  const built = await build({ '/': list }, { ...byBed, sessions });
  lapse();
  await expectEveryBed(built);
});

test('a lapsed session that is sent to the sign-in form is noticed', async () => {
  const { sessions, spend, lapse } = lapsingSessions(1000);
  const guarded = (answer: (visit: Visit) => unknown) => (visit: Visit) =>
    spend(visit) ? answer(visit) : new Reply(302, '', { location: '/sign-in' });
  const routes = {
    '/': guarded(() => app(`async (bed) => (await fetch('/api?' + new URLSearchParams({ bed }))).json()`)),
    '/api': guarded(({ query }) => ({ rows: inBed(query.bed) })),
    '/sign-in': () => page('<form><input type="password"></form>'),
  };
  const built = await build(routes, { ...atBed, sessions });
  expect(built.strategy).toBe('http_replay');
  lapse();
  await expectEveryBed(built);
});
