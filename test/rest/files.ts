import { createHash, randomBytes } from 'node:crypto';
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { replay, Reply, startSite, toolAt } from '#engine/runtime/testing/site';
import { FILE_INPUT, FILE_RESULT } from '#recipes';
import { rulesOf } from '#services/retention/rules';
import { approveApp, expectProblem, importTool } from '../fixtures/api.js';
import { tablesHolding } from '../fixtures/leaks.js';
import { connectMcp } from '../fixtures/mcp.js';
import { runCli } from '../support/cli.js';
import type { TestStack } from '../support/stack.js';

const SECRET = 'words-of-a-private-file';
const PAGE = `<!doctype html><script>alert(1)</script>${SECRET}${randomBytes(600_000).toString('hex')}`;
const FACTS = { name: 'page.html', size: PAGE.length, sha256: createHash('sha256').update(PAGE).digest('hex') };

export function files(stackOf: () => TestStack): void {
  const api: TestStack['api'] = (...request) => stackOf().api(...request);
  const get = (url: string, { key } = { key: stackOf().key }) =>
    fetch(stackOf().url + url, { headers: { authorization: `Bearer ${key}` } });

  async function setUp() {
    const headers = { 'content-type': 'text/html', 'content-disposition': 'attachment; filename="../../page.html"' };
    const site = await startSite({ '/get': () => new Reply(200, PAGE, headers), '/put': () => new Reply(201, '{}') });
    const droplet = `files-${new URL(site.origin).port}`;
    const add = (name: string, tool: object) => importTool(stackOf(), { format: 1, droplet, name, tool });
    const sending = { multipart: { doc: '{{input.file}}' }, write: { uploads: [{ input: 'file', field: 'doc' }] } };
    const inputSchema = { type: 'object', properties: { file: FILE_INPUT } };
    return {
      arrived: () =>
        site.visits.filter(({ path }) => path === '/put').map(({ body }) => body.includes(`\r\n\r\n${PAGE}\r\n--`)),
      down: await add(
        'down',
        toolAt(site, replay({ op: 'http', url: '/get', download: {} }), { outputSchema: FILE_RESULT }),
      ),
      up: await add(
        'up',
        toolAt(site, replay({ op: 'http', url: '/put', ...sending }), {
          authority: 'write',
          inputSchema,
          outputSchema: { type: 'object' },
        }),
      ),
    };
  }

  it("is its caller's alone, sealed, never a page, and gone after its lifetime", async () => {
    const { down } = await setUp();
    const apps = [await approveApp(stackOf(), 'droplets'), await approveApp(stackOf(), 'droplets')];
    const answers = await Promise.all(apps.map((app) => api('POST', `/v1/tools/${down}/run`, { maxAge: 60 }, app)));
    const [own, other] = answers.map(({ body }) => body.result);
    expect(own).toMatchObject(FACTS);
    const served = await get(own.url, apps[0]);
    expect(await served.text()).toBe(PAGE);
    expect(Object.fromEntries(served.headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': expect.stringMatching(/^attachment; filename="?page.html/),
      'content-security-policy': expect.stringContaining('sandbox'),
    });
    expect((await get(other.url, apps[0])).status).toBe(404);
    expect(await tablesHolding(stackOf().databaseUrl, SECRET)).toEqual([]);

    const database = new pg.Client(stackOf().databaseUrl);
    await database.connect();
    onTestFinished(() => database.end());
    await database.query('UPDATE files SET is_private = true, user_id = gen_random_uuid()');
    expect((await get(own.url)).status).toBe(404);
    await database.query('UPDATE files SET expires_at = now()');
    expect((await get(own.url, apps[0])).status).toBe(404);
    await database.query(rulesOf({} as never).find(({ records }) => records === 'files')!.statement);
    expect((await database.query('SELECT FROM file_pieces')).rowCount).toBe(0);
  });

  it('is a link over MCP, which can be read and uploaded', async () => {
    const { down, up, arrived } = await setUp();
    const [app, stranger] = [await approveApp(stackOf(), 'droplets'), await approveApp(stackOf(), 'droplets')];
    const client = await connectMcp(stackOf().url, app);
    const { content, structuredContent } = await client.callTool({ name: down });
    const link = (content as { uri: string }[])[1]!;
    expect(link).toMatchObject({ type: 'resource_link', name: FACTS.name, size: FACTS.size });
    expect((await client.readResource({ uri: link.uri })).contents).toMatchObject([{ text: PAGE }]);

    const input = { file: (structuredContent as { result: object }).result };
    expectProblem(await api('POST', `/v1/tools/${up}/run`, { input }, stranger), 404, 'not_found');
    const { approval } = (await api('POST', `/v1/tools/${up}/run`, { input }, app)).body;
    expect((await api('POST', `/v1/approvals/${approval.id}`, { decision: 'approve' })).status).toBe(200);
    expect(arrived()).toEqual([true]);
  });

  it('may come as base64 past the usual size of a call, and stays out of its approval', async () => {
    const { up } = await setUp();
    const input = { file: { name: FACTS.name, base64: btoa(PAGE) } };
    const ask = async () => (await api('POST', `/v1/tools/${up}/run`, { input })).body.approval;
    const approval = await ask();
    expect(approval.input).toEqual({ file: { ...FACTS, mediaType: 'text/html' } });
    expect((await ask()).id).toBe(approval.id);
  });

  it('is saved and picked on the command line, and replaces no file by the name that a site gives', async () => {
    const { down, up, arrived } = await setUp();
    const folder = mkdtempSync(join(stackOf().home, 'files-'));
    writeFileSync(join(folder, FACTS.name), 'mine');
    const env = { ...process.env, TOOLDROP_URL: stackOf().url, TOOLDROP_API_KEY: stackOf().key };
    const path = join(folder, 'page (1).html');
    expect(await runCli(['run', down, '--output', folder], env)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(path),
    });
    expect(readFileSync(path, 'utf8')).toBe(PAGE);
    const sent = await runCli(['run', up, '--input', `file=${path}`, '--approve'], env);
    expect(sent).toMatchObject({ code: 0, stderr: expect.stringContaining(FACTS.sha256) });
    expect(arrived()).toEqual([true]);
  });
}
