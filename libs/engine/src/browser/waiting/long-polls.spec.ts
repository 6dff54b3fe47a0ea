import { expect, it } from 'vitest';
import type { Exchange } from '../../net/types.js';
import { LongPolls } from './long-polls.js';

function pageOf(site: string, isNamed: boolean, ...paths: string[]) {
  const polls = new LongPolls(site);
  const asked = paths.map((path) =>
    polls.pollOf({ method: 'GET', url: `https://chat.example${path}` } as Exchange, isNamed),
  );
  return { polls, asked, known: () => asked.map((poll) => polls.has(poll)) };
}

it('tells a poll from the handshake before it, in any session', () => {
  const { polls, asked } = pageOf('https://a.example', true, '/io/x71k', '/io/x71k');
  polls.noteAnswered(asked[0]!);
  polls.noteHeld(asked[1]!);
  expect(pageOf('https://a.example', true, '/io/p09z', '/io/p09z').known()).toEqual([false, true]);
  expect(pageOf('https://b.example', true, '/io/p09z', '/io/p09z').known()).toEqual([false, false]);
});

it("gives up on a request without a poll's name at the second time, unless it ever answers", () => {
  const { polls, asked, known } = pageOf('https://c.example', false, '/news');
  const after = (note: 'noteHeld' | 'noteAnswered') => (polls[note](asked[0]!), known()[0]);
  expect([after('noteHeld'), after('noteHeld'), after('noteAnswered'), after('noteHeld')]).toEqual([
    false,
    true,
    false,
    false,
  ]);
});
