import type { MapStep, SelectStep, ToolDefinition } from '#recipes';
import type { CallOptions } from '../types.js';
import { replay, script, startEngine, startSite, toolAt } from './site.js';

export const map: MapStep = { op: 'map', path: '$[*]', fields: { id: '$.id' } };
export const api = { op: 'http', url: '{{site}}/api', query: { q: '{{input.q}}' } } as const;
export const readRows: SelectStep = { op: 'select', rows: 'li', fields: { id: { transforms: [{ op: 'number' }] } } };
export const fallback = script({ op: 'goto', url: '{{site}}/', query: api.query }, { op: 'read' }, readRows);

export async function startTool(
  answer: (q?: string) => unknown,
  changes: Partial<ToolDefinition> = {},
  page = '<li>7',
) {
  const site = await startSite({ '/api': ({ query }) => answer(query.q), '/': () => page });
  const tool = startEngine().load(toolAt(site, replay(api, map), changes));
  const call = (input: unknown, options: Partial<CallOptions> = {}) => tool.call(input, { ...site.access, ...options });
  return { site, call };
}
