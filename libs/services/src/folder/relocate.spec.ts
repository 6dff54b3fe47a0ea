import { describe, expect, it } from 'vitest';
import { compilePattern, type ToolDefinition } from '#recipes';
import { relocate, relocateTool } from './relocate.js';

const MOVES = [
  { from: 'http://test:3000', to: 'https://live.example/my.app' },
  { from: 'https://api.test', to: 'https://data.example/v' },
];
const BACK = MOVES.map(({ from, to }) => ({ from: to, to: from }));
const STEPS = [{ url: '{{site}}/orders/{{input.id}}' }, { url: 'https://api.test/rows' }];

describe('relocating', () => {
  it.each([
    ['url', '{{site}}/orders?a=1', '{{site}}/my.app/orders?a=1'],
    ['url', '{{site}}', '{{site}}/my.app'],
    ['url', '/users', '/my.app/users'],
    ['url', 'https://api.test/rows', 'https://data.example/v/rows'],
    ['origin', '{{site}}', '{{site}}'],
    ['Origin', 'http://test:3000', 'https://live.example'],
    ['referer', '{{site}}/', '{{site}}/my.app/'],
    ['link', 'See http://test:3000/orders/7.', 'See https://live.example/my.app/orders/7.'],
    ['next', 'http%3A%2F%2Ftest%3A3000%2Fa', 'https%3A%2F%2Flive.example%2Fmy.app%2Fa'],
    ['back', '/orders/7', '/my.app/orders/7'],
    ['reads', 'POST /lookup', 'POST /my.app/lookup'],
    ['css', 'a[href^="/users/"], form[action="/"]', 'a[href^="/my.app/users/"], form[action="/my.app/"]'],
    ['target', 'xpath///a[@href="/users"]', 'xpath///a[@href="/my.app/users"]'],
    ['response', '^/search/.+$', '^/my\\.app/search/.+$'],
    ['response', '^/rows$', '^/v/rows$'],
    ['pattern', '^https://api\\.test/(.+)', '^https://data\\.example/v/(.+)'],
  ])('moves the %s %s there and back', (key, before, after) => {
    const moved = relocate({ STEPS, [key]: before }, MOVES);
    expect(moved[key]).toBe(after);
    expect(relocate(moved, BACK)).toEqual({ STEPS, [key]: before });
  });

  it.each([
    '/',
    '/month',
    'http://test:30001/a',
    'https://api.test.org/',
    'a[href*="/users"]',
    '/page/(\\d+)$',
    '//cdn/a',
  ])('leaves %s as it is', (text) => expect(relocate({ STEPS, text }, MOVES).text).toBe(text));

  it('keeps a pattern that counts segments on its segment', () => {
    const pattern = relocate('://[^/]+(?:/[^/?#]*){1}/([^/?#]+)', MOVES);
    expect(compilePattern(pattern).extract('https://live.example/my.app/orders/7/items')).toBe('7');
  });

  it('moves each origin of a tool, also two to one host', () => {
    const tool = {
      site: 'http://test:3000',
      origins: ['http://test:3000', 'https://api.test'],
      recipe: { steps: STEPS },
    };
    const moves = [MOVES[0]!, { from: 'https://api.test', to: 'https://live.example/api' }];
    const moved = relocateTool(tool as ToolDefinition, moves);
    expect(moved).toMatchObject({ site: 'https://live.example', origins: ['https://live.example'] });
    const back = moves.map(({ from, to }) => ({ from: to, to: from }));
    expect(relocateTool(moved, back)).toEqual(tool);
    expect(relocate('{{site}}/api/rows', back)).toBe('https://api.test/rows');
  });

  it('gives a path under any prefix the same place under any other', () => {
    let seed = 7;
    const pick = <T>(list: T[]): T => list[(seed = (seed * 48_271) % 2_147_483_647) % list.length]!;
    const path = () =>
      Array.from({ length: pick([0, 1, 2, 3]) }, () => pick(['/a', '/ab', '/a.b', '/a-b', '/%C3%A9'])).join('');
    for (let round = 0; round < 300; round++) {
      const [from, to, page] = [`http://one${path()}`, `http://${pick(['one', 'two'])}${path()}`, `${path()}/x`];
      const at = (address: string) => ({
        link: address + page,
        url: address.replace(/^http:..\w+/, '{{site}}') + page,
      });
      expect(relocate(at(from), [{ from, to }])).toEqual(at(to));
    }
  });
});
