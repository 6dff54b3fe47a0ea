import { expect, it } from 'vitest';
import type { Tool, Watch } from '#client';
import { changesTo, readSettings, rulesOf } from './watch-form.js';

const TOOL = {
  inputSchema: { properties: { status: { type: 'string' } } },
  outputSchema: { type: 'array', items: { properties: { id: { type: 'string' }, total: { type: 'number' } } } },
} as unknown as Tool;
const WATCH = {
  every: '90s',
  input: { status: 'open' },
  key: ['id'],
  ignore: [],
  only: ['created'],
  where: [
    { field: 'total', is: 'below', value: 20 },
    { field: 'id', is: 'equal', value: '007', ignoreCase: true },
    { field: 'id', is: 'filled' },
  ],
} as unknown as Watch;

function formOf(fields: Record<string, string>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries({ 'input:status': 'open', ...fields })) form.set(name, value);
  return form;
}

it('changes nothing of a watch whose form is saved untouched', () => {
  expect(changesTo(WATCH, readSettings(TOOL, formOf({ every: '90s' }), rulesOf(WATCH)))).toEqual({});
});

it('sends what was changed or cleared', () => {
  const settings = readSettings(TOOL, formOf({ cron: '0 9 * * *' }), { ...rulesOf(WATCH), where: [] });
  const changes = { cron: '0 9 * * *', timeZone: 'UTC', where: [], webhook: '' };
  expect(changesTo({ ...WATCH, webhook: 'https://a.example/' }, settings)).toEqual(changes);
});

it('refuses to report nothing', () => {
  expect(() => readSettings(TOOL, formOf({}), { ...rulesOf(), only: [] })).toThrow(/at least one/);
});
