import { expect, it } from 'vitest';
import { startAddresses } from './old-ways.js';
import type { HealRequest } from './types.js';

it.each([
  [
    ['/forge/api/{{input.id}}', '/forge/issues'],
    ['https://host/', 'https://host/forge/'],
  ],
  [['/api/{{input.id}}', '/issues/all'], ['https://host/']],
])('seeks a tool that has no build and asks %j at %j', (paths, starts) => {
  const steps = paths.map((path) => ({ op: 'http', url: `{{site}}${path}` }));
  const tool = { site: 'https://host', recipe: { strategy: 'http_replay', steps } };
  expect(startAddresses({ tool } as HealRequest)).toEqual(starts);
});
