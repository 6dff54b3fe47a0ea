import { expect, it, vi } from 'vitest';
import { Engine } from './engine.js';
import { warmUp } from './warm-up.js';

it("reads its own two pages in one request each, without the engine's connections or queues", async () => {
  const { resources, queues } = new Engine();
  const [connect, queue] = [vi.spyOn(resources.connections, 'to'), vi.spyOn(queues, 'of')];
  const [json, html] = await warmUp(resources);
  expect(json.result).toHaveLength(20);
  expect(json.meta.requests).toBe(1);
  expect(html).toEqual(json);
  expect([connect.mock.calls, queue.mock.calls]).toEqual([[], []]);
});
