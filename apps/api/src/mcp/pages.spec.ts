import { expect, it, onTestFinished, vi } from 'vitest';
import type { App } from '#services/domain/policy';
import { Config } from '#services/config/config';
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

it('keeps a page under 40,000 characters by default', () => {
  const config = new Config({
    TOOLDROP_API_KEY: 'key',
    TOOLDROP_VAULT_KEY: Buffer.alloc(32).toString('base64'),
    TOOLDROP_DATABASE_URL: 'postgres://db/tooldrop',
    TOOLDROP_TEMPORAL_ADDRESS: 'temporal:7233',
  });
  const rows = Array.from({ length: 5000 }, (_, id) => ({ id, name: 'Fern' }));
  const page = new Pages(config).first({ app: { id: 'reader' } as App, content: rows, size: 120_000 });
  const { length } = JSON.stringify(page.structuredContent);
  expect([length > 30_000, length < 40_000]).toEqual([true, true]);
});
