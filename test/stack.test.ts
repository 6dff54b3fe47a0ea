import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startDemoShop } from '#demo-shop';
import { connect } from '../apps/cli/src/client/api.js';
import { liveRecords } from '../apps/cli/src/processes/records.js';
import { familyOf, isRunning } from '../apps/cli/src/processes/table.js';
import { localUrlOf, type Environment } from '../apps/cli/src/settings.js';
import { Home } from '../apps/cli/src/stack/home.js';
import { answersOk } from '../apps/cli/src/stack/ports.js';
import { temporaryEnvironment } from '../apps/cli/src/stack/temporary.js';
import { scratchFolder } from '../apps/cli/src/testing/scratch.js';
import { runCli, startCli } from './support/cli.js';
import { productToolFile } from './support/tool-file.js';

const PATIENCE = { timeout: 60_000, interval: 100 };

let home: Home;
let env: Environment;

beforeEach(async () => {
  home = new Home(scratchFolder());
  env = await temporaryEnvironment(process.env, home.path);
});

async function start() {
  const cli = startCli(['start'], env);
  await cli.printed('Press Ctrl-C');
  return cli;
}

const api = () => connect(undefined, env);
const partPid = (name: string) => liveRecords(home.records).find(({ file }) => file.includes(`/${name}.`))!.pid;

describe('a running stack', () => {
  it('says where things are, keeps its key private, and leaves no process, not even a browser', async () => {
    const shop = await startDemoShop();
    onTestFinished(() => shop.close());
    const cli = await start();
    await api().request('POST', '/v1/tools/import', productToolFile(shop.origin, 'browser_script'));
    await api().request('POST', '/v1/tools/droplet_yard_product/run', { input: { sku: 'POT-101' } });

    const uiUrl = /Temporal UI +(\S+)/.exec(cli.output.stdout)![1]!;
    expect(await answersOk(uiUrl)).toBe(true);
    // What could change a workflow does not answer where a web page would look for it.
    const flags = readFileSync(`/proc/${partPid('temporal')}/cmdline`, 'utf8');
    const httpApi = `http://127.0.0.1:${/--http-port=(\d+)/.exec(flags)![1]}/api/v1`;
    expect(/--ui-ip=([\d.]+)/.exec(flags)![1]).toMatch(/^127\.(?!0\.)/);
    expect((await fetch(`${httpApi}/namespaces`)).status).toBe(403);
    expect(cli.output.stdout).toContain(`${localUrlOf(env)}/mcp`);
    expect(cli.output.stdout).toContain(home.keyFile('operator'));
    const token = /Dashboard +\S+sign-in\/(\S+)/.exec(cli.output.stdout)![1]!;
    expect(await api().sessions.redeemLink(token)).toHaveProperty('token');
    expect(statSync(home.path).mode & 0o777).toBe(0o700);

    const second = await runCli(['start'], env);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
    expect((await api().tools.list()).items).toHaveLength(1);

    const family = familyOf(cli.identity);
    process.kill(-cli.identity.pid, 'SIGTERM');
    const { code, stdout, stderr } = await cli.ended;
    expect(code).toBe(0);
    expect(family.filter(isRunning)).toEqual([]);
    const logs = readdirSync(home.logs).map((name) => readFileSync(join(home.logs, name), 'utf8'));
    for (const key of ['operator', 'vault', 'postgres'] as const) {
      expect([stdout, stderr, ...logs].join()).not.toContain(home.key(key));
    }
  });

  it('stops cleanly while it is still starting', async () => {
    const cli = startCli(['start'], env);
    await vi.waitFor(() => partPid('temporal'), { ...PATIENCE, interval: 10 });
    const family = familyOf(cli.identity);
    process.kill(cli.identity.pid, 'SIGINT');
    await cli.ended;
    expect(family.filter(isRunning)).toEqual([]);
    expect(liveRecords(home.records)).toEqual([]);
  });
});

describe('after kill -9', () => {
  it('a part is restarted, all end with their supervisor, and the data outlasts every kind of kill', async () => {
    let cli = await start();
    await api().request('POST', '/v1/tools/import', productToolFile('https://shop.example', 'html_fetch'));
    const expectData = async () =>
      expect((await api().tools.list()).items).toMatchObject([{ name: 'droplet_yard_product' }]);

    for (const name of ['postgres', 'temporal', 'worker', 'api']) {
      process.kill(partPid(name), 'SIGKILL');
      await cli.printed(`The ${name} process is running again`);
    }
    await vi.waitFor(async () => expect(await answersOk(`${localUrlOf(env)}/readyz`)).toBe(true), PATIENCE);
    await expectData();

    let family = familyOf(cli.identity);
    process.kill(-cli.identity.pid, 'SIGKILL');
    await vi.waitFor(() => expect(family.filter(isRunning)).toEqual([]), PATIENCE);
    cli = await start();
    await expectData();

    // Frozen, the parts cannot notice that their supervisor is gone.
    family = familyOf(cli.identity);
    for (const name of ['api', 'postgres']) process.kill(partPid(name), 'SIGSTOP');
    process.kill(cli.identity.pid, 'SIGKILL');
    await cli.ended;
    cli = await start();
    expect(cli.output.stderr).toContain('Stopped what an earlier run left behind');
    await vi.waitFor(() => expect(family.filter(isRunning)).toEqual([]), PATIENCE);
    await expectData();
  });
});

describe('a start that cannot work', () => {
  it('names a busy port', async () => {
    const server = createServer().listen(Number(env.TOOLDROP_PORT), '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { code, stderr } = await runCli(['start'], env);
    expect(code).toBe(1);
    expect(stderr).toContain(`Port ${env.TOOLDROP_PORT} on 127.0.0.1 is in use`);
  });

  it('says how to install a missing program, and stops the others', async () => {
    mkdirSync(join(home.path, 'postgres/data'), { recursive: true });
    writeFileSync(join(home.path, 'postgres/data/PG_VERSION'), '99\n');
    const { code, stderr } = await runCli(['start'], { ...env, TOOLDROP_POSTGRES_BIN: '', TOOLDROP_INSTALL: 'never' });
    expect(code).toBe(1);
    expect(stderr).toMatch(/Postgres 99 was not found[^]*install postgresql[-@]99[^]*TOOLDROP_DATABASE_URL/);
    expect(liveRecords(home.records)).toEqual([]);
  });
});
