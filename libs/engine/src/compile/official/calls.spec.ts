import { expect, test } from 'vitest';
import type { JsonObject } from '#recipes';
import type { Binding } from '../../request/binding.js';
import { taskOf } from '../../spec/task.js';
import { asText } from '../../values/text.js';
import { planCalls } from './calls.js';
import { operationsIn } from './description.js';

const SITE = 'https://forge.example';

function get(path: string, ...query: JsonObject[]): JsonObject {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({ name: name!, in: 'path' }));
  return { [path]: { get: { parameters: [...inPath, ...query.map((each) => ({ in: 'query', ...each }))] } } };
}

function plan(paths: JsonObject, page: string, inputs: JsonObject, changes: Partial<Binding> = {}): string[] {
  const task = taskOf({ url: SITE, task: 'List the tickets of a project.', inputs, sample: [{ title: 'A' }] });
  const bindings = Object.entries(inputs).map(([input, value]): Binding => {
    return { input, placeholder: `input.${input}`, sent: asText(value), alternatives: [], ...changes };
  });
  const operations = operationsIn({ swagger: '2.0', paths }, SITE, SITE);
  return planCalls(operations, { task, bindings, returns: 'list' }, SITE + page).map(({ url }) =>
    url.slice(SITE.length),
  );
}

test("the task's words choose the operation, and the page's address fills what the inputs do not", () => {
  const paths = {
    ...get('/projects/{team}/{project}/releases'),
    ...get('/projects/{team}/{project}/tickets', { name: 'sort' }, { name: 'page' }, { name: 'limit', maximum: 50 }),
  };
  expect(plan(paths, '/north/bridge/tickets?sort=new&tab=2', { project: 'bridge' })[0]).toBe(
    '/projects/north/bridge/tickets?sort=new&page=1&limit=50',
  );
});

test('an input goes only where its type fits, as an id or as its label', () => {
  const lookup = { op: 'lookup', input: 'label', as: 'label', choices: { bug: '16' } } as const;
  const paths = get('/tickets', { name: 'label_id', type: 'integer' }, { name: 'label', enum: ['bug'] });
  expect(plan(paths, '/tickets?l=16', { label: 'bug' }, { lookup, sent: '16' })).toEqual([
    '/tickets?label=bug',
    '/tickets?label_id=16',
  ]);
});

test('an operation that changes something by GET is never called', () => {
  const paths = { ...get('/tickets/{project}/delete'), ...get('/logout') };
  expect(plan(paths, '/bridge', { project: 'bridge' })).toEqual([]);
  expect(plan(paths, '/', {})).toEqual([]);
});

test('the path under which a proxy serves both the pages and the API fills no parameter', () => {
  const task = taskOf({ url: SITE, task: 'List the tickets.', sample: [{ title: 'A' }] });
  const description = { swagger: '2.0', basePath: '/forge/api', paths: get('/projects/{team}/{project}/tickets') };
  const subject = { task, bindings: [], returns: 'list' as const };
  const [first] = planCalls(operationsIn(description, SITE, SITE), subject, `${SITE}/forge/north/bridge/tickets`);
  expect(first?.url).toBe(`${SITE}/forge/api/projects/north/bridge/tickets`);
});
