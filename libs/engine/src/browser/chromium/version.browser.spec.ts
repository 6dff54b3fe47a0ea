import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startEngine, startSite } from '../../runtime/testing/site.js';

test('plain requests and the browser name its real version, and nothing says that it is headless', async () => {
  const page =
    '<script>fetch("/seen?" + new URLSearchParams({ brands: JSON.stringify(navigator.userAgentData) }))</script>';
  const site = await startSite({ '*': () => page });
  const engine = startEngine();
  await engine.fetch({ url: site.origin }, site.access);
  const version = await engine.withTab(site.access, async (tab) => {
    await tab.perform({ op: 'goto', url: site.origin }, { site: '', input: {}, session: {}, loop: {}, vars: {} });
    return tab.page.context().browser()!.version();
  });
  const [major] = version.split('.');
  const [plain, ...ofBrowser] = site.visits;
  expect(plain!.headers['user-agent']).toContain(` Chrome/${major}.0.0.0 `);
  expect(ofBrowser).toHaveLength(2);
  for (const { headers } of ofBrowser) {
    expect(headers['user-agent']).toBe(plain!.headers['user-agent']);
    expect(headers['sec-ch-ua']).toBe(`"Chromium";v="${major}"`);
    expect(headers['accept-language']).toMatch(/^en-US/);
  }
  expect(JSON.stringify(site.visits)).not.toMatch(/headless/i);
});

test('plain requests ask the program for its version once, and need none', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'tooldrop-version-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = join(folder, 'chromium');
  writeFileSync(program, '#!/bin/sh\necho "$@" >> "$0.log"\necho "Chromium 140.0.7339.80 built on Debian 12.1"', {
    mode: 0o755,
  });
  const site = await startSite({ '/': () => 'Shop' });
  for (const chromiumPath of [program, program, join(folder, 'missing')]) {
    await startEngine({ chromiumPath }).fetch({ url: site.origin }, site.access);
  }
  const named = site.visits.map(({ headers }) => /Chrome\/(\d+)/.exec(headers['user-agent']!)![1]);
  expect(named).toEqual(['140', '140', expect.stringMatching(/^\d{3}$/)]);
  expect(readFileSync(`${program}.log`, 'utf8')).toBe('--version\n');
});
