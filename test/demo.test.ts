import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { familyOf, isRunning } from '../apps/cli/src/processes/table.js';
import { scratchFolder } from '../apps/cli/src/testing/scratch.js';
import { runCli, startCli } from './support/cli.js';

const homesIn = (folder: string) => readdirSync(folder).filter((name) => name.startsWith('tooldrop-demo-'));

it("builds a tool, calls it both ways and cleans up, without touching the user's own services", async () => {
  const TMPDIR = scratchFolder();
  const cli = startCli(['demo'], { ...process.env, TMPDIR, TOOLDROP_DATABASE_URL: 'not for the demo' });
  await cli.printed('3. Its recipe');
  const family = familyOf(cli.identity);
  const { code, stdout, stderr } = await cli.ended;

  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/capture[^]*compile[^]*validate[^]*Built droplet_demo-shop_list_orders/);
  expect(stdout).toMatch(/Its recipe \(http_replay\)[^]*\/api\/orders/);
  expect(stdout).toMatch(/over REST[^]*FF-5197[^]*16 rows[^]*over MCP[^]*FF-5179[^]*8 rows/);
  expect(family.filter(isRunning)).toEqual([]);
  expect(homesIn(TMPDIR)).toEqual([]);
}, 240_000);

it('fails with the cause, and cleans up then too', async () => {
  const TMPDIR = scratchFolder();
  const { code, stderr } = await runCli(['demo'], { ...process.env, TMPDIR, TOOLDROP_TEMPORAL_BIN: '/missing' });
  expect(code).toBe(1);
  expect(stderr).toContain('TOOLDROP_TEMPORAL_BIN is "/missing"');
  expect(homesIn(TMPDIR)).toEqual([]);
});
