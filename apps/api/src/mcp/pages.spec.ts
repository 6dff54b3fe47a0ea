import { expect, it, onTestFinished, vi } from 'vitest';
import type { App } from '#services/access/policy';
import type { Config } from '#services/config';
import { Pages } from './pages.js';

it('lets the oldest results go, and their timers, when more than 16 million characters are kept', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const app = { id: 'reader' } as App;
  const pages = new Pages({ mcpPageSize: 1 } as Config);
  const cursors = Array.from({ length: 20 }, () => {
    const { structuredContent } = pages.first({ app, content: ['first', 'second'], size: 1_000_000 });
    return (structuredContent as { meta: { page: { next: string } } }).meta.page.next;
  });

  expect(() => pages.next(app, cursors[3]!)).toThrow('no longer kept');
  expect(pages.next(app, cursors[4]!).structuredContent).toMatchObject({ result: ['second'] });
  expect(vi.getTimerCount()).toBe(16);
});
