import { expect, it } from 'vitest';
import type { Approval } from '#client';
import { describePreview } from './calls.js';

it('shows what an edit changes, each value on one line, and then its requests in order', () => {
  const request = (url: string) => ({ method: 'POST', url, headers: {} });
  const changes = [{ field: 'title', before: 'Old\nafter: "Forged"', after: 'New' }];
  const preview = { ...request('/confirm'), steps: [request('/edit')], changes, notes: [] };
  const lines = describePreview({ tool: 'rename', preview } as unknown as Approval).split('\n');
  expect(lines.filter(Boolean)).toEqual([
    'rename changes:',
    '  title',
    '    before: "Old\\nafter: \\"Forged\\""',
    '    after:  "New"',
    'It sends:',
    '  POST /edit',
    'and then:',
    '  POST /confirm',
  ]);
});
