// An upgrade must let running workflows go on. CONTRIBUTING.md says what to do when this fails.
import { readdirSync, readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, it } from 'vitest';
import * as workflows from '../apps/worker/src/workflows/index.js';

const FOLDER = join(import.meta.dirname, 'histories');

const saved = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.json'))
  .map((name) => ({ name, text: readFileSync(join(FOLDER, name), 'utf8') }));

it('has a history of every type of workflow, and none that tells of a machine', () => {
  const types = saved.map(
    ({ text }) => JSON.parse(text).events[0].workflowExecutionStartedEventAttributes.workflowType,
  );
  expect(new Set(types.map(({ name }) => name))).toEqual(new Set(Object.keys(workflows)));
  const telling = new RegExp(`stackTrace|file://|node_modules|"\\d+@|@${hostname()}"`);
  expect(saved.filter(({ text }) => telling.test(text)).map(({ name }) => name)).toEqual([]);
});

it('replays every saved history, and not one whose activities were others', async () => {
  Runtime.install({ logger: new DefaultLogger('ERROR'), shutdownSignals: [] });
  const build = saved.find(({ name }) => name === '0.1.0/build.json')!;
  const altered = { name: 'altered', text: build.text.replace('"compile"', '"assemble"') };
  const histories = [...saved, altered].map(({ name, text }) => ({ workflowId: name, history: JSON.parse(text) }));
  const workflowBundle = { codePath: join(import.meta.dirname, '../dist/apps/worker/workflow-bundle.js') };

  const outcomes: Record<string, string> = {};
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, histories)) {
    outcomes[workflowId] = error?.message ?? 'replayed';
  }
  expect(outcomes).toEqual({
    ...Object.fromEntries(saved.map(({ name }) => [name, 'replayed'])),
    altered: expect.stringMatching(/assemble/),
  });
});
