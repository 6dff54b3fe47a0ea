import { expect, it } from 'vitest';
import { expectFailure, Reply, startEngine, startSite } from '../../runtime/testing/site.js';

it('gives each of many large answers whole, though they take turns', async () => {
  const body = Buffer.alloc(2_100_000, 'abc');
  const site = await startSite({ '*': ({ path }) => new Reply(200, body, { connection: path.slice(1) }) });
  const engine = startEngine();
  const paths = Array.from({ length: 5 }, () => ['/close', '/keep-alive']).flat();
  const pages = await Promise.all(paths.map((path) => engine.fetch({ url: site.origin + path }, site.access)));
  expect(pages.map(({ text }) => text === String(body))).toEqual(paths.map(() => true));
});

it('keeps the order of thousands of small chunks', async () => {
  const pieces = Array.from({ length: 9000 }, (_, at) => `${at},`);
  const site = await startSite({
    '/': (_visit, response) => {
      for (const piece of pieces) response.write(piece);
      response.end();
    },
  });
  expect((await startEngine().fetch({ url: site.origin }, site.access)).text).toBe(pieces.join(''));
});

it('refuses huge headers and a flood of cookies, without asking again', async () => {
  const site = await startSite({
    '/headers': () => new Reply(200, '', { 'x-padding': 'x'.repeat(300_000) }),
    '/cookies': () => new Reply(200, '', { 'set-cookie': Array.from({ length: 3001 }, (_, at) => `c${at}=1`) }),
  });
  const engine = startEngine();
  await expectFailure(engine.fetch({ url: `${site.origin}/headers` }, site.access), 'limit_exceeded', /256 KiB/);
  await expectFailure(engine.fetch({ url: `${site.origin}/cookies` }, site.access), 'limit_exceeded', /3000 cookies/);
  expect(site.visits).toHaveLength(2);
});
