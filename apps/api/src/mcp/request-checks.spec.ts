import { expect, it } from 'vitest';
import { checkAddresses, checkSize } from './request-checks.js';

const LOCAL = { host: '127.0.0.1', mcpHosts: [] };
const OPEN = { host: '0.0.0.0', mcpHosts: [] };
const NAMED = { host: '0.0.0.0', mcpHosts: ['tools.example'] };

it.each([
  [LOCAL, 'localhost:4747', undefined, true],
  [LOCAL, '[::1]:4747', 'http://127.0.0.1:3000', true],
  [LOCAL, 'localhost.example', undefined, false],
  [LOCAL, undefined, undefined, false],
  [LOCAL, 'localhost', 'null', false],
  [OPEN, 'api:4747', undefined, true],
  [OPEN, 'rebound.example', 'http://rebound.example', false],
  [NAMED, 'Tools.Example', 'https://tools.example', true],
  [NAMED, '192.0.2.1:4747', undefined, true],
  [NAMED, 'other.example', undefined, false],
])('with %j, the Host %s and the Origin %s pass: %s', (config, host, origin, passes) => {
  const check = () => checkAddresses({ host, origin }, config);
  if (passes) expect(check).not.toThrow();
  else expect(check).toThrow(expect.objectContaining({ code: 'forbidden' }));
});

it('lets only a build or an upload be large', () => {
  const check = (params: object) => () =>
    checkSize({ 'content-length': '2000000' }, { params }, (name) => name === 'droplet_notes_attach');
  expect(check({ name: 'build_tool' })).not.toThrow();
  expect(check({ name: 'resume_build' })).not.toThrow();
  expect(check({ name: 'run_tool', arguments: { name: 'build_tool' } })).not.toThrow();
  expect(check({ name: 'droplet_notes_attach' })).not.toThrow();
  expect(check({ name: 'droplet_notes_add' })).toThrow(/1 MiB/);
});
